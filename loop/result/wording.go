package result

import (
	"fmt"
	"slices"
	"strings"
)

// Tally counts cases by status. A test that failed only through a subtest is not counted again.
type Tally struct {
	Passed  int `json:"passed,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Flaky   int `json:"flaky,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	NotRun  int `json:"not_run,omitempty"`
}

// Count tallies cases.
func Count(cases []Case) Tally {
	var tally Tally
	for _, c := range cases {
		tally.Add(c)
	}
	return tally
}

// Add counts one more case.
func (t *Tally) Add(c Case) {
	switch {
	case c.Inherited:
	case c.Status == Passed:
		t.Passed++
	case c.Status == Failed:
		t.Failed++
	case c.Status == Flaky:
		t.Flaky++
	case c.Status == Skipped:
		t.Skipped++
	default:
		t.NotRun++
	}
}

func (t Tally) String() string {
	var parts []string
	for _, part := range []struct {
		count int
		label string
	}{{t.Failed, "failed"}, {t.NotRun, "not run"}, {t.Passed, "passed"}, {t.Flaky, "flaky"}, {t.Skipped, "skipped"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.label))
		}
	}
	if parts == nil {
		return "no cases"
	}
	return strings.Join(parts, ", ")
}

// Own leaves out the cases that failed only because a subtest did.
func Own(cases []Case) []Case {
	return Filter(cases, func(c Case) bool { return !c.Inherited })
}

// Names lists the first few cases by name.
func Names(cases []Case) string {
	const shown, longest = 3, 80
	// A failure says more than the cases that it kept from running.
	held := func(c Case) bool { return c.Status == NotRun }
	cases = append(slices.DeleteFunc(slices.Clone(cases), held), Filter(cases, held)...)
	var names []string
	for _, c := range cases[:min(shown, len(cases))] {
		if c.Fault && !strings.Contains(c.Name, c.Unit) {
			c.Name = c.Unit + " " + c.Name
		}
		if letters := []rune(c.Name); len(letters) > longest {
			c.Name = string(letters[:longest]) + "…"
		}
		names = append(names, c.Name)
	}
	if len(cases) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(cases)-shown)
	}
	return strings.Join(names, ", ")
}

// Plural puts a count before the form that fits it.
func Plural(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

// Harm counts and names cases that broke: "1 case broke (TestTax)".
func Harm(broke []Case) string {
	if len(Own(broke)) == 0 {
		return Names(broke) + " broke"
	}
	return clause(broke, "case broke", "cases broke")
}

// clause counts and names cases; it is empty for none.
func clause(cases []Case, one, many string) string {
	if cases = Own(cases); len(cases) == 0 {
		return ""
	}
	return fmt.Sprintf("%s (%s)", Plural(len(cases), one, many), Names(cases))
}

func sentence(clauses ...string) string {
	return strings.Join(slices.DeleteFunc(clauses, func(c string) bool { return c == "" }), "; ")
}

func quoted(text string) string { return `"` + text + `"` }

func unfinishedClause(gate Gate) string {
	if check, unfinished := gate.Unfinished(); unfinished {
		return check.Problem()
	}
	return ""
}

func flakyClause(gates ...Gate) string {
	var flaky []Case
	seen := map[string]bool{}
	for _, gate := range gates {
		for _, c := range Own(gate.where(func(c Case) bool { return c.Status == Flaky })) {
			if !seen[c.ID] {
				flaky, seen[c.ID] = append(flaky, c), true
			}
		}
	}
	if flaky == nil {
		return ""
	}
	return "flaky: " + Names(flaky)
}

func findingsClause(findings []Finding) string {
	if len(findings) == 0 {
		return ""
	}
	return Plural(len(findings), "finding", "findings") + " in the change"
}
