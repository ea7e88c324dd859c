package loop

import (
	"slices"
	"strings"

	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// selection says what to run of each check, by name. A nil one is the whole layer.
type selection map[string]part

// part is what to run of one check. The zero part is all of it.
type part struct {
	files []string
	cases []result.Case
	// share, in place of those, is one shard's part.
	share *suite.Share
}

// selectCases selects just those cases. A fault of a whole check, or a case that fails only among the others, selects its check.
func selectCases(cases []result.Case) selection {
	selected := selection{}
	for _, c := range cases {
		selected[c.Check] = part{cases: append(selected[c.Check].cases, c)}
	}
	for _, c := range cases {
		if c.Fault && c.Unit == "" || c.Entangled {
			selected[c.Check] = part{}
		}
	}
	return selected
}

// selectChecks selects the whole of each check that one of the cases belongs to.
func selectChecks(cases []result.Case) selection {
	selected := selection{}
	for _, c := range cases {
		selected[c.Check] = part{}
	}
	return selected
}

func (p part) whole() bool { return len(p.files)+len(p.cases) == 0 }

// pick keeps the cases that were asked for, since a runner may run more. It
// also keeps what could have kept them from running: faults and failed parents.
func (p part) pick(reported []result.Case) []result.Case {
	if p.whole() {
		return reported
	}
	asked, parents, wholeUnits := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, c := range p.cases {
		parents[c.Parent], wholeUnits[c.Unit] = true, wholeUnits[c.Unit] || c.Fault
		asked[c.ID] = true
	}
	return result.Filter(reported, func(c result.Case) bool {
		return asked[c.ID] || descends(c, asked) || wholeUnits[c.Unit] || slices.Contains(p.files, c.Declared.File) ||
			c.Fault || parents[c.ID] && c.Status == result.Failed && !c.Inherited
	})
}

// descends reports whether a case is a subtest or a parameter set of one with the given ids.
func descends(c result.Case, ids map[string]bool) bool {
	if c.Parent == "" {
		return false
	}
	for id := c.ID; len(id) > len(c.Parent); id = id[:max(0, strings.LastIndexByte(id, '/'))] {
		if id != c.ID && ids[id] {
			return true
		}
	}
	return ids[c.Parent]
}

// ownFaults drops the faults of units that hold none of the part's cases.
func (p part) ownFaults(cases []result.Case) []result.Case {
	units := map[string]bool{"": true}
	for _, c := range slices.Concat(p.cases, result.Filter(cases, func(c result.Case) bool { return !c.Fault })) {
		units[c.Unit] = true
	}
	nothingElse := !slices.ContainsFunc(cases, func(c result.Case) bool { return !c.Fault })
	return result.Filter(cases, func(c result.Case) bool {
		return !c.Fault || p.whole() || nothingElse || units[c.Unit] || slices.Contains(p.files, c.File)
	})
}

// roots leaves out the subtests that run with their parents.
func roots(cases []result.Case) []result.Case {
	ids := map[string]bool{}
	for _, c := range cases {
		ids[c.ID] = true
	}
	return result.Filter(cases, func(c result.Case) bool { return !c.Fault && !descends(c, ids) })
}
