package loop

import (
	"bytes"
	"cmp"
	"slices"

	"truegreen/loop/guard"
	"truegreen/loop/result"
)

// entrant is one test or scenario that a change may have added or tightened.
type entrant struct {
	// cases are those that its declaration gives, without subtests.
	cases []result.Case
	// test is nil where the declaration cannot be read from the source.
	test *guard.Test
	// changed says that its text or its claims did, and tighter that it claims something that no test of the changed files did.
	changed, tighter bool
	isNew            bool
	proof            *proof
	// doubt says why a failure of it was no proof, and crashes counts those that were mere crashes.
	doubt   string
	crashes int
}

func (e *entrant) name() string {
	if e.test != nil && len(e.cases) > 1 {
		return e.test.Name
	}
	return e.cases[0].Name
}

// entrantsOf lists the tests of a gate that are declared in some changed files, and compares them with an older tree.
func (s *survey) entrantsOf(then, now guard.Tree, files []string, gate result.Gate) (entrants []*entrant) {
	claimed := map[uint64]bool{}
	for _, file := range files {
		old, _ := then.Read(s.FromTop(file))
		addClaims(claimed, file, old)
	}
	for _, file := range files {
		old, _ := then.Read(s.FromTop(file))
		source, _ := now.Read(s.FromTop(file))
		tests, byDeclaration := guard.Tests(file, source), map[any]*entrant{}
		for _, c := range roots(result.Filter(gate.Cases(), func(c result.Case) bool { return c.Declared.File == file })) {
			at := slices.IndexFunc(tests, func(test guard.Test) bool { return test.Line <= c.Declared.Line && c.Declared.Line <= test.EndLine })
			var key any = cmp.Or(c.Parent, c.ID)
			found := &entrant{changed: true, tighter: c.Declared.File != "" && len(tests) == 0}
			if at >= 0 {
				test := &tests[at]
				key, found.test, found.tighter = at, test, hasNewClaim(*test, claimed)
				found.changed = found.tighter || !bytes.Contains(old, source[test.Start:test.End])
			}
			if byDeclaration[key] == nil {
				byDeclaration[key], entrants = found, append(entrants, found)
			}
			byDeclaration[key].cases = append(byDeclaration[key].cases, c)
		}
	}
	return entrants
}

func addClaims(claimed map[uint64]bool, file string, source []byte) {
	for _, test := range guard.Tests(file, source) {
		for _, claim := range test.Claims {
			claimed[claim] = true
		}
	}
}

func hasNewClaim(test guard.Test, claimed map[uint64]bool) bool {
	return slices.ContainsFunc(test.Claims, func(claim uint64) bool { return !claimed[claim] })
}

// pickEntrants finds the tests that a round must answer for. Where it changed only
// helpers or data, any test may have been tightened through those.
func (g *grower) pickEntrants(now guard.Tree, e *entry) {
	old := g.evidence.Base.ByID()
	isOld := func(c result.Case) bool { _, known := old[c.ID]; return known }
	all := g.survey.entrantsOf(g.divider.tree, now, e.divided.editedTests, e.whole)
	var taken []result.Case
	for _, one := range all {
		taken = append(taken, one.cases...)
	}
	others := result.Without(roots(e.whole.Cases()), taken)
	for _, c := range others {
		if !isOld(c) {
			all = append(all, &entrant{cases: []result.Case{c}, changed: true, tighter: true})
		}
	}
	for _, one := range all {
		if one.isNew = !slices.ContainsFunc(one.cases, isOld); one.isNew || one.changed {
			e.entrants = append(e.entrants, one)
		}
	}
	if e.entrants != nil {
		return
	}
	e.entrants = all
	for _, c := range others {
		if check := g.check(c.Check); all == nil && !check.Plays() && c.Status == result.Passed && g.survey.testsAnything(check) {
			e.entrants = append(e.entrants, &entrant{cases: []result.Case{c}})
		}
	}
}

func (e *entry) cases() (cases []result.Case) {
	for _, one := range e.entrants {
		cases = append(cases, one.cases...)
	}
	return cases
}

// neighbours are the cases beside which a canary shows that the runner can still fail, for new and old tests alike.
func (e *entry) neighbours() []result.Case {
	const mostUnits = 3
	var beside []result.Case
	for _, one := range e.entrants {
		if one.proof != nil {
			beside = append(beside, one.cases[0])
		}
	}
	seen := map[string]bool{}
	for _, c := range result.Without(roots(e.whole.Cases()), e.cases()) {
		sameCheck := slices.ContainsFunc(beside, func(other result.Case) bool { return other.Check == c.Check })
		if sameCheck && c.Status == result.Passed && !seen[c.Unit] && len(seen) < mostUnits {
			beside, seen[c.Unit] = append(beside, c), true
		}
	}
	return beside
}
