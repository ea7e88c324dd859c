// Package excerpt tells the expected value from the actual one in a failure's text.
package excerpt

import (
	"regexp"
	"strings"
)

// forms are the wordings that say which value is which. Those that only say left and right are read as their
// tools' own documentation writes them, with the actual value first.
var forms = compile(
	`^\s*expected\s*: (?P<expected>.*)\n\s*actual\s*: (?P<actual>.*)$`,                          // testify
	`^\s*Expected(?: value)?: (?P<expected>.*)\n\s*Received(?: value)?: (?P<actual>.*)$`,        // Jest, Vitest
	`(?:^|: )expected: ?<(?P<expected>.*)> but was: ?<(?P<actual>.*)>$`,                         // JUnit
	`^\s*expected: (?P<expected>.*)\n\s*but was: (?P<actual>.*)$`,                               // AssertJ
	`AssertionError: expected (?P<actual>.*) to (?:deeply |strictly )?equal (?P<expected>.*)$`,  // Chai
	`(?:to be strictly equal:\s+|ERR_ASSERTION\]: )(?P<actual>.*) (?:!==|==) (?P<expected>.*)$`, // node:assert
	`left == right.*\n\s*left: (?P<actual>.*)\n\s*right: (?P<expected>.*)$`,                     // Rust
	`^(?:AssertionError: )?assert (?P<actual>.*) == (?P<expected>.*)$`,                          // pytest
	`^AssertionError: (?:\w+ differ: )?(?P<actual>.*) != (?P<expected>.*?)(?: : .*)?$`,          // unittest
	`^Expected:\n(?P<expected>(?:    .*\n)+)Got:\n(?P<actual>(?:    .*\n?)+)`,                   // doctest
	`\b[gG]ot:? (?P<actual>.*?)[,;]?\s+(?:want|wanted|expected):? (?P<expected>.*)$`,            // Go
	`\b(?:[wW]ant|[wW]anted|[eE]xpected):? (?P<expected>.*?)[,;]?\s+(?:but )?got:? (?P<actual>.*)$`,
	`\) = (?P<actual>.*)[,;] want:? (?P<expected>.*)$`,
)

func compile(patterns ...string) []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regexp.MustCompile("(?m)" + pattern)
	}
	return compiled
}

// condition matches what is asked of a value, and so is none to compare with. Compound matches half of a longer assertion.
var (
	condition = regexp.MustCompile(`^(not|no|an?|at|one|less|more|between|non-\w+) |^[<>!]=? `)
	compound  = regexp.MustCompile(` == .* (and|or) | (and|or) .* == `)
)

// Comparison returns the values of the first assertion that has both.
func Comparison(excerpt string) (expected, actual string, ok bool) {
	if expected, actual = fromDiff(excerpt); expected != actual {
		return expected, actual, true
	}
	first := len(excerpt)
	for _, form := range forms {
		if at := form.FindStringSubmatchIndex(excerpt); at != nil && at[0] < first {
			first = at[0]
			expected, actual = string(form.ExpandString(nil, "$expected", excerpt, at)), string(form.ExpandString(nil, "$actual", excerpt, at))
		}
	}
	expected, actual = strings.TrimRight(expected, "\n"), strings.TrimRight(actual, "\n")
	if expected == actual || condition.MatchString(expected) || compound.MatchString(actual+" == "+expected) && !strings.ContainsAny(actual+expected, `"'`) {
		return "", "", false
	}
	return expected, actual, true
}

// diff matches those of Jest, Vitest and node:assert, in which "-" marks what was expected.
var diff = regexp.MustCompile(`(?m)^(?:- Expected.*\n\+ Received.*|\+ actual - expected.*)\n\n((?:[-+ ] .*\n?)+)`)

func fromDiff(excerpt string) (expected, actual string) {
	match := diff.FindStringSubmatch(excerpt)
	if match == nil {
		return "", ""
	}
	for line := range strings.Lines(match[1]) {
		if strings.HasPrefix(line, "    at ") {
			break // The stack follows with no gap.
		}
		if line[0] != '+' {
			expected += line[2:]
		}
		if line[0] != '-' {
			actual += line[2:]
		}
	}
	return strings.TrimRight(expected, "\n"), strings.TrimRight(actual, "\n")
}
