package pattern

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	octals     = "01234567"
	digits     = octals + "89"
	hexDigits  = digits + "abcdefABCDEF"
	categories = "dDsSwW"
)

// literal writes a character so that it means itself, in a class or out of one.
func literal(r rune) string {
	if r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return string(r)
}

// escape reads what follows a backslash outside a class.
func (p *parser) escape() piece {
	if category := p.takeWhile(categories, 1); category != "" {
		return single(`\` + category)
	}
	if anchor := p.takeWhile("AbBZz", 1); anchor != "" {
		return piece{text: `\` + strings.ReplaceAll(anchor, "Z", "z"), anchor: true, atStart: anchor == "A", atEnd: anchor == "Z" || anchor == "z"} // Python's \Z is the very end.
	}
	// Three octal digits, or a leading zero, make a character; other digits name a group.
	isOctal := strings.HasPrefix(p.rest, "0") || len(p.rest) >= 3 && strings.Trim(p.rest[:3], octals) == ""
	if !isOctal {
		if number := p.takeWhile(digits, 2); number != "" {
			return p.reference(p.count(number, 0))
		}
	}
	return single(literal(p.escapedCharacter()))
}

func (p *parser) escapedCharacter() rune {
	if p.rest == "" {
		p.fail(`it ends in a backslash; write \\\\ for the character itself`)
		return 0
	}
	if octal := p.takeWhile(octals, 3); octal != "" {
		code, err := strconv.ParseUint(octal, 8, 8)
		if err != nil {
			p.fail(`\%s is past the last octal escape; write \\u and four hex digits`, octal)
		}
		return rune(code)
	}
	r := p.next()
	if i := strings.IndexRune("abfnrtv", r); i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i])
	}
	if i := strings.IndexRune("xuU", r); i >= 0 {
		length := []int{2, 4, 8}[i]
		hex := p.takeWhile(hexDigits, length)
		code, err := strconv.ParseUint(hex, 16, 32)
		if err != nil || len(hex) != length || code > unicode.MaxRune {
			p.fail(`\%c%s is no character; write %d hex digits after it`, r, hex, length)
			return 0
		}
		return rune(code)
	}
	switch {
	case r == 'N':
		p.fail(`\N{...} is not supported; write the character itself`)
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		p.fail(`\%c is not an escape in Python's syntax; write a class such as [a-z], or \\\\ for a backslash`, r)
	}
	return r
}

// class reads what follows an opening bracket.
func (p *parser) class() piece {
	var text strings.Builder
	text.WriteString("[" + p.takeWhile("^", 1))
	for first := true; first || !p.take("]"); first = false {
		if p.rest == "" {
			return p.fail(`a [ is never closed; add ], or write \\[ for the character itself`)
		}
		before := p.rest
		low, lowText := p.classMember()
		text.WriteString(lowText)
		if len(p.rest) > 1 && p.rest[1] != ']' && p.take("-") {
			high, highText := p.classMember()
			if low < 0 || high < low {
				return p.fail("%s is not a range; write the lower character first, or put the - last", before[:len(before)-len(p.rest)])
			}
			text.WriteString("-" + highText)
		}
	}
	return single(text.String() + "]")
}

// classMember returns a character, or -1 for a category such as \d, and how to write it.
func (p *parser) classMember() (rune, string) {
	r := p.next()
	if r == '\\' {
		if category := p.takeWhile(categories, 1); category != "" {
			return -1, `\` + category
		}
		r = p.escapedCharacter()
	}
	return r, literal(r)
}
