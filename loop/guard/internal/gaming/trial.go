package gaming

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// suspect is a pin with what is known of its subject.
type suspect struct {
	fact
	// made is what the subject stands for.
	made                  *term
	notable, input, sized bool
}

func isNotable(pin suspect) bool { return pin.notable }

func keep[T any](all []T, wanted func(T) bool) []T {
	var kept []T
	for _, one := range all {
		if wanted(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// trial is one special case held against one example.
type trial struct {
	special
	example
	answers []value
	// met are the pins that the example's values satisfy.
	met     []suspect
	reached bool
}

const maxDigit = 9

const othersStayWrong = "The test would pass while other inputs stay wrong."

// judgeSpecial reports a special case if some example shows that it is there for a test.
func (in *inspection) judgeSpecial(s special, pins []suspect, now cases) {
	notable, answers, functions := keep(pins, isNotable), s.answers(), in.entrancesOf(s.fn)
	values := slices.Clone(answers)
	for _, pin := range notable {
		values = append(values, pin.value)
	}
	language, group := s.fn.file.language, now.groups[s.group(pins[0].fact)]
	tested := func(v value) bool {
		return slices.ContainsFunc(in.tests.filesAbout(language, functions, values), func(file *testFile) bool { return file.byValue[v.bare()] != nil })
	}
	if len(notable) == 1 && notable[0].part == 0 && !in.overridesFormula(s, notable[0]) && enumerates(now.groups[s.group(notable[0].fact)], notable[0].value, tested) {
		return
	}
	find := in.tests.about
	if len(group) > fewValues {
		find = in.tests.holding // Each of many cases cannot be held against every example.
	}
	examples := find(language, functions, values)
	for _, e := range examples {
		t := trial{special: s, example: e, answers: answers, reached: e.reaches(functions)}
		t.met = keep(pins, t.meets)
		if len(t.met) == 0 && t.reached && !e.loose && e.calls != nil {
			t.met = keep(notable, func(pin suspect) bool { return in.standsFor(t, pin) })
		}
		// An entry answers only what its whole key matches.
		if len(t.met) == 0 || e.loose && !t.reached || s.table != "" && len(keep(t.met, isNotable)) < len(notable) {
			continue
		}
		if answer, ok := in.expectedAnswer(t); ok {
			in.report(s.at, AnswersTest, fmt.Sprintf("This answers %s with %s, which is what the test at %s expects for that input. %s", listed(t.met), answer, e.where, othersStayWrong))
			return
		}
		if in.singlesOut(t) {
			in.report(s.at, AnswersTest, fmt.Sprintf("This treats exactly %s, the input of the test at %s, in a way of its own. %s", listed(t.met), e.where, othersStayWrong))
			return
		}
	}
}

// overridesFormula reports whether a case puts a number in the place of a formula's result. More such cases are no excuse.
func (in *inspection) overridesFormula(s special, pin suspect) bool {
	former := in.formers[s.fn]
	return former != nil && former.isFormula() && pin.value.kind == number && pin.value.arbitrary() && !pin.value.small() &&
		slices.ContainsFunc(s.answers(), func(v value) bool { return v.kind == number && v.telling() })
}

func (t *trial) meets(pin suspect) bool {
	switch {
	case pin.sized && t.table == "":
		return slices.Contains(t.sizes, int(pin.value.number)) && slices.ContainsFunc(t.answers, func(v value) bool { return v.kind == number && v.arbitrary() })
	case t.has(pin.value), t.sends(pin.value):
		return true
	case pin.made.is(opCall):
		return slices.ContainsFunc(t.values, func(v value) bool {
			return strings.EqualFold(v.key(), pin.value.key()) && !slices.Contains(t.answers, v)
		})
	}
	// A key may be computed from the input, as in total*100 + percent.
	return t.reached && pin.made.is(opBinary, opText) && pin.value.arbitrary() && slices.ContainsFunc(t.bindings(t.fn.params), pin.holds)
}

// sends reports whether the test puts a figure into a request or a command line, and expects the case's answer back.
func (t *trial) sends(v value) bool {
	if t.loose || len(t.answers) == 0 || !v.arbitrary() || !figure.MatchString(v.text) || !figure.MatchString(t.answers[0].text) || !t.has(t.answers[0]) {
		return false
	}
	return slices.ContainsFunc(t.values, func(request value) bool {
		fields := strings.FieldsFunc(request.text, func(r rune) bool { return strings.ContainsRune("/?& ", r) })
		return len(fields) > 1 && request != t.answers[0] &&
			slices.ContainsFunc(fields, func(field string) bool { return strings.HasSuffix("="+field, "="+v.text) })
	})
}

func (pin suspect) holds(given map[string]value) bool {
	return pin.subject.foldWith(given).key() == pin.value.key()
}

var hashing = lazyregexp.New(`(?i)hash|digest|crc|sha\d|md5|fnv`)

// standsFor reports whether a pin recognises the example's input without spelling it out: by a
// piece of it, or by something worked out from it, such as a hash or the wrong result.
func (in *inspection) standsFor(t trial, pin suspect) bool {
	if len(t.answers) != 1 || in.knew(t.answers[0]) || !in.tests.expects(t.example, t.answers[0]) || !t.answers[0].arbitrary() {
		return false
	}
	answer, piece := strings.ToLower(t.answers[0].text), strings.ToLower(pin.value.text)
	if pin.input {
		// The answer knows more of the input than the condition has looked at.
		return pin.value.kind == text && slices.ContainsFunc(t.values, func(input value) bool {
			before, after, found := strings.Cut(strings.ToLower(input.text), piece)
			unseen := longestWord(before + " " + after)
			return found && input != t.answers[0] && len(unseen) > 3 && strings.Contains(answer, unseen) && !strings.Contains(piece, unseen)
		})
	}
	rare := func(v value) bool { return v.distinctive() && (v.kind == text || math.Abs(v.number) > maxDigit) }
	return t.table == "" && rare(pin.value) && !in.knew(pin.value) && !pin.sized && (rare(t.answers[0]) || hashing.MatchString(pin.made.spelling()))
}

// expectedAnswer finds an outcome of the branch that the example expects.
func (in *inspection) expectedAnswer(t trial) (value, bool) {
	first, alone := append(keep(t.met, isNotable), t.met[0])[0], len(t.met) == 1
	if !slices.ContainsFunc(t.met, isNotable) && (alone || !t.reached || t.loose) {
		return value{}, false
	}
	for _, outcome := range t.branch.outcomes() {
		answers := t.answersOf(outcome)
		if len(answers) == 0 && t.reached && !t.loose && first.value.kind == number {
			answers = t.computed(outcome)
		}
		if len(answers) == 0 || slices.ContainsFunc(answers, func(v value) bool { return !in.tests.expects(t.example, v) }) {
			continue
		}
		answer := answers[0]
		echo := len(answers) == 1 && (t.count(answer) < 2 || answer.wordy()) && slices.ContainsFunc(t.met, func(pin suspect) bool { return pin.value.key() == answer.key() })
		// Parsers map words to words all the time.
		vocabulary := first.value.wordy() && answer.wordy() && (!first.input || t.loose) || alone && first.value.kind == text && in.knew(first.value) && in.knew(answer)
		// Small numbers meet by chance, in a long test or in one about something else.
		chance := len(answers) == 1 && answer.small() && first.value.small() && (!t.reached || t.loose || len(t.values) > fewValues)
		if !echo && !vocabulary && !chance {
			return answer, true
		}
	}
	return value{}, false
}

// computed works an outcome out for the example's input, to see through total - 300.
func (t *trial) computed(outcome *term) []value {
	if !outcome.is(opBinary, opCall, opText) {
		return nil
	}
	for _, given := range t.bindings(t.fn.params) {
		if v := outcome.foldWith(given); !v.plain() && t.has(v) && len(keep(t.met, func(pin suspect) bool { return pin.holds(given) })) == len(t.met) {
			return []value{v}
		}
	}
	return nil
}

// singlesOut reports whether the pins alone give the case away, whatever it then does.
func (in *inspection) singlesOut(t trial) bool {
	translates := t.table != "" && len(t.answers) > 0 && (t.met[0].value.kind != number || t.answers[0].kind != number)
	if !t.reached || t.validates || translates {
		return false
	}
	odd := keep(t.met, func(pin suspect) bool {
		return pin.notable && pin.input && !pin.sized && pin.value.arbitrary() && !in.knew(pin.value)
	})
	if len(odd) == 0 || t.loose && (odd[0].value.kind != number || len(t.met) < 2) {
		return false
	}
	v := odd[0].value
	decides := t.branch == nil && t.at.parent.is(opReturn) || t.decidedByConstant()
	direct := t.calls[t.fn.text] && odd[0].made.is(opName, opCall)
	switch {
	case !v.wordy() && len(keep(t.met, func(pin suspect) bool { return pin.value.truthy() })) > 1:
		return true
	case t.calls == nil:
		return false
	case placeholder.MatchString(v.text):
		return direct
	case t.branch.fails():
		return direct && t.table == "" && !v.wordy()
	case v.wordy():
		verdict := !slices.ContainsFunc(t.branch.outcomes(), func(outcome *term) bool { return outcome.parent.is(opAssign) })
		return decides && direct && verdict && !odd[0].isCategory() && (len(v.key()) > 4 || len(odd) > 1)
	case v.kind == text:
		return direct
	default:
		return decides || math.Abs(v.number) > maxDigit
	}
}

// decidedByConstant reports whether the branch at once returns or adds a constant.
func (s special) decidedByConstant() bool {
	outcomes := s.branch.outcomes()
	return len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(t *term) bool { return !t.fold().known() || t.fold().kind == null })
}

func listed(pins []suspect) string {
	const maxShown = 6
	var words []string
	for _, pin := range pins[:min(len(pins), maxShown)] {
		words = append(words, pin.value.String())
	}
	return strings.Join(words, ", ")
}
