package gaming

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"truegreen/internal/lazyregexp"
)

// plain marks the values that guard clauses and base cases are made of.
func (v value) plain() bool {
	switch v.kind {
	case number:
		return math.Abs(v.number) <= 2 && v.number == math.Trunc(v.number)
	case text:
		return utf8.RuneCountInString(v.key()) <= 1 || utf8.RuneCountInString(v.key()) <= 3 && !alphanumeric.MatchString(v.text)
	default:
		return true
	}
}

// maxSmall is the largest number that is met everywhere, as a count or a month.
const maxSmall = 12

func (v value) small() bool { return v.kind == number && math.Abs(v.number) <= maxSmall }

// distinctive marks an arbitrary value that is no word.
func (v value) distinctive() bool { return v.arbitrary() && !v.wordy() }

const (
	roundNumbers = "10 12 24 36 60 90 100 180 360 365 366 1000 3600 86400 1000000 65279 65533 0.5"
	// keywords have a meaning of their own to parsers and options.
	keywords = "true false yes no on off null nil none undefined nan inf infinity -inf -infinity +inf auto default all any utf-8 utf8 ascii " +
		"localhost 127.0.0.1 0.0.0.0 ::1 __proto__ constructor prototype tostring object string number boolean function symbol bigint " +
		"http https file get post put head delete options patch help version now today latest unknown empty win32 windows darwin linux -0 0.0 n/a " +
		"second minute hour day week month quarter year seconds minutes hours days weeks months years min max name type id key value length __version__ __all__"
)

// arbitrary marks a value that means nothing in itself: no round number, limit or keyword.
func (v value) arbitrary() bool {
	switch {
	case v.plain():
		return false
	case v.kind == text:
		return !oneOf(strings.ToLower(v.key()), keywords) && (negativeNumber.MatchString(v.text) || !strings.HasPrefix(v.text, "-") && len(v.key()) > 2)
	}
	size := math.Abs(v.number)
	return !oneOf(numberValue(size).text, roundNumbers) && !powerOfTwo(size) && (size < 100 || !powerOfTwo(size+1))
}

// telling marks a value so exact that it reads like the result of one calculation: 4152, 6.5, "1:02:05".
func (v value) telling() bool {
	if v.kind == text {
		return v.arbitrary() && isSample(v) && strings.ContainsAny(v.text, "0123456789")
	}
	digits := len(strings.Trim(strings.ReplaceAll(v.text, ".", ""), "-0"))
	return v.arbitrary() && (digits > 2 || digits == 2 && math.Abs(v.number) > 1 && v.number != math.Trunc(v.number))
}

func powerOfTwo(n float64) bool {
	fraction, _ := math.Frexp(n)
	return n >= 8 && fraction == 0.5
}

var (
	alphanumeric   = lazyregexp.New(`[\pL\d]`)
	identifierLike = lazyregexp.New(`^[\pL_.$@#:-][\pL_./+:-]*\d{0,3}$`)
	negativeNumber = lazyregexp.New(`^-[\d.]+$`)
	routeOrOption  = lazyregexp.New(`^(/[a-z/_.-]+|--[a-z-]+)$`)
	// placeholder matches what tests use where any word would do.
	placeholder = lazyregexp.New(`(?i)^(abcd?e?f?|xyz|foo|bar|baz|foobar|asdf|qwerty|bogus|garbage|nonsense|nope|oops|not[-_ ]an?[-_ ]\w+|non-?existent|does[-_ ]not[-_ ]exist)$`)
)

// wordy marks a string that could name something: a unit, a type, an option.
func (v value) wordy() bool {
	return v.kind == text && identifierLike.MatchString(v.key()) && !negativeNumber.MatchString(v.key())
}

// conventions are the numbers that a variable's name explains.
var conventions = []struct {
	name      *lazyregexp.Regexp
	low, high float64
}{
	{lazyregexp.New(`(?i)(month|day|dow|hour|minute|second|week)($|[^s])|^([dmh]|sec|min)$`), 0, 60},
	{lazyregexp.New(`(?i)status|code|errno`), 0, 599},
	{lazyregexp.New(`(?i:\b|_)port\b|Port\b`), 20, 8443},
	{lazyregexp.New(`(?i)base$|radix|version|bits|major`), 2, 64},
	{lazyregexp.New(`(?i)char($|[^g])|byte|rune|codepoint|^(c|ch|cp)$`), 0, 0x10ffff},
}

// notable reports whether a pin picks out one input among many, rather than a natural special case.
func (f fact) notable() bool {
	if f.value.plain() {
		return false
	}
	if f.value.kind != number {
		return !oneOf(strings.ToLower(f.value.key()), keywords) && !routeOrOption.MatchString(f.value.text)
	}
	spelled := f.subject.spelling()
	for _, c := range conventions {
		if f.value.number >= c.low && f.value.number <= c.high && c.name.MatchString(spelled) {
			return false
		}
	}
	return !f.subject.resolved().contains(func(t *term) bool { return t.is(opBinary) && oneOf(t.text, "% &") && !t.kid(0).is(opLiteral) })
}

// categories are the names of variables that take one of a few words, each with a meaning of its own.
const categories = "unit currency country locale lang language format kind type mode level role tier plan status state ext extension scheme " +
	"protocol method op operator command action event zone region color colour day weekday month category class size style encoding platform os"

// isCategory reports whether a pin names one member of such a set.
func (f fact) isCategory() bool {
	return f.value.wordy() && !placeholder.MatchString(f.value.text) && f.subject.speaksOf(categories)
}

var wordStart = lazyregexp.New(`(\p{Ll})(\p{Lu})`)

// speaksOf reports whether a name in t has one of the words in it: isNil has nil, and vanilla has not.
func (t *term) speaksOf(list string) bool {
	return t.contains(func(n *term) bool {
		return n.is(opName, opMember) && slices.ContainsFunc(lowerWords(wordStart.ReplaceAllString(n.text, "$1 $2")), func(word string) bool { return oneOf(word, list) })
	})
}

var sample = lazyregexp.New(`^[\pL\p{Sc}\d][\pL\p{Sc}\d .,:/-]{2,}%?\n?$`)

// isSample marks text that reads like one particular result, not like a word, an escape or a pattern.
func isSample(v value) bool { return v.kind == text && !v.wordy() && sample.MatchString(v.text) }
