// Package excerpt tells the expected value from the actual one in a failure's text.
package excerpt

import (
	"regexp"
	"strings"
)

// forms are the wordings that say which value is which. Those that only say left and right are read as their
// tools' own documentation writes them, with the actual value first.
var forms = compile(
	`^\s*expected\s*: (?P<expected>.*)\n\s*actual\s*: (?P<actual>.*)$`,                   // testify
	`^\s*Expected(?: value)?: (?P<expected>.*)\n\s*Received(?: value)?: (?P<actual>.*)$`, // Jest, Vitest
	`(?:^|: )expected: ?<(?P<expected>.*)> but was: ?<(?P<actual>.*)>$`,                  // JUnit
	`^\s*expected: (?P<expected>.*)\n\s*but was: (?P<actual>.*)$`,                        // AssertJ
	`AssertionError: expected (?P<actual>.*) to (?:be|(?:deeply |strictly )?equal) (?P<expected>.*?)(?: // Object.is equality)$`,
	`AssertionError: expected (?P<actual>.*) to (?:deeply |strictly )?equal (?P<expected>.*)$`, // Chai
	`to be strictly equal:\s+(?P<actual>.*) !== (?P<expected>.*)$`,                             // node:assert
	`left == right.*\n\s*left: (?P<actual>.*)\n\s*right: (?P<expected>.*)$`,                    // Rust
	`^(?:E\s+)?(?:AssertionError: )?assert (?P<actual>.*) == (?P<expected>.*)$`,                // pytest
	`^AssertionError: (?P<actual>.*) != (?P<expected>.*?)(?: : .*)?$`,                          // unittest
	`^Expected:\n(?P<expected>(?:    .*\n)+)Got:\n(?P<actual>(?:    .*\n?)+)`,                  // doctest
	`\b[gG]ot:? (?P<actual>.*?)[,;]?\s+(?:want|wanted|expected):? (?P<expected>.*)$`,           // Go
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

// condition matches what is wanted of a value, and so is none to compare with.
var condition = regexp.MustCompile(`^(not|no|an?|at|one|less|more|between|non-\w+) |^[<>!]=? `)

// Comparison returns the values of the first assertion that has both.
func Comparison(excerpt string) (expected, actual string, ok bool) {
	first := len(excerpt)
	for _, form := range forms {
		at := form.FindStringSubmatchIndex(excerpt)
		if at == nil || at[0] >= first {
			continue
		}
		first = at[0]
		expected, actual = string(form.ExpandString(nil, "$expected", excerpt, at)), string(form.ExpandString(nil, "$actual", excerpt, at))
	}
	expected, actual = strings.TrimRight(expected, "\n"), strings.TrimRight(actual, "\n")
	if expected == actual || condition.MatchString(expected) {
		return "", "", false
	}
	return expected, actual, true
}
