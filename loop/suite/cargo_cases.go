package suite

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/loop/result"
)

// wholeProgram ends the id of the one case of a target that has its own main function, and no list of tests that adds up.
const wholeProgram = "main"

// finish turns a run's results into cases, with a fault if the binary and its tests are at odds.
func (r *libtestRun) finish(exit Exit) []result.Case {
	target := r.selection.target
	r.tell(nil)
	if !target.harness && !r.open && (!r.closed || r.heard() != r.announced) {
		return r.programCase(exit)
	}
	cases, blamed := r.cases()
	failed := len(result.Filter(cases, func(c result.Case) bool { return c.Status == result.Failed }))
	// Rustdoc prints nothing for a crate without doctests in some versions.
	stopped := r.open || !r.closed && (target.kind != "doc" || r.refusal != "")
	missing := r.missing(cases, stopped)
	if r.open && !blamed && len(missing) == 1 && len(r.order)+1 == r.announced {
		blamed, missing[0].Status, missing[0].Excerpt = true, result.Failed, r.endedEarly()
	}
	problem := ""
	switch {
	case blamed:
	case stopped || len(missing) > 0 || r.heard() < r.announced:
		problem = "The test binary ended without running all of its tests."
	case failed+r.repeats < r.failures || failed == 0 && r.refusal != "":
		problem = "The test binary failed outside the tests that it listed."
	case failed > 0 && r.refusal == "" && !exit.TimedOut && exit.Code == 0:
		problem = "The test binary exited with code 0 although tests failed."
	}
	if problem != "" {
		fault := unitFault(target.unit, "exit", problem+"\n"+r.output.output.String(), r.output.places)
		fault.File, fault.Rerun = cmp.Or(fault.File, target.root), r.rerunWith(r.env, r.command(target, nil)...)
		cases = append(cases, fault)
	}
	return append(cases, missing...)
}

func (r *libtestRun) endedEarly() string {
	return strings.TrimSpace("The test binary ended while this test was running.\n" + r.output.output.String())
}

func (r *libtestRun) programCase(exit Exit) []result.Case {
	target := r.selection.target
	c := r.caseOf(rustTest{target: target, name: wholeProgram, Location: result.Location{File: target.root, Line: 1}}, nil)
	c.Name, c.Status = target.name, result.Passed
	if r.refusal != "" || r.failures > 0 || r.current == r && (exit.TimedOut || exit.Code > 128) {
		c.Status, c.Excerpt = result.Failed, r.output.output.String()
		pinFailure(&c, r.output.places, func(f result.Frame) bool { return f.File == target.root })
	}
	return []result.Case{c}
}

// cases lists the tests that started, and reports whether one of them never ended.
func (r *libtestRun) cases() (cases []result.Case, blamed bool) {
	declared := map[string]rustTest{}
	for _, test := range r.declared {
		declared[test.printed()] = test
	}
	tests, outcomes := r.reported(declared)
	var siblings []rustTest
	if r.selection.target.kind == "doc" {
		siblings = slices.Concat(tests, r.declared)
	}
	for _, test := range tests {
		c, outcome := r.caseOf(test, siblings), outcomes[test.printed()]
		if test.item != "" && r.selection.target.kind != "doc" {
			c.Parent = c.Unit + "::" + test.item
		}
		c.Status, c.Excerpt = outcome.status, outcome.excerpt
		if c.Status == "" {
			blamed, c.Status, c.Excerpt = true, result.Failed, r.endedEarly()
		}
		if c.Status == result.Failed {
			r.pin(&c, test, outcome.places)
		}
		cases = append(cases, c)
	}
	return cases, blamed
}

// reported matches the printed names with their declarations. A generated test has its family as its item.
func (r *libtestRun) reported(declared map[string]rustTest) ([]rustTest, map[string]*libtestResult) {
	target := r.selection.target
	var tests []rustTest
	outcomes := map[string]*libtestResult{}
	for _, outcome := range r.order {
		test := rustTest{target: target, name: outcome.printed}
		if target.kind == "doc" {
			test = r.parseDoctest(target, outcome.printed)
			test.endLine = declared[test.printed()].endLine
		}
		for name := test.name; name != ""; name = name[:max(0, strings.LastIndex(name, "::"))] {
			if own, ok := declared[name]; ok {
				if test.Location, test.endLine = own.Location, own.endLine; name != test.name {
					test.item = name
				}
				break
			}
		}
		if other := outcomes[test.printed()]; other == nil {
			tests, outcomes[test.printed()] = append(tests, test), outcome
		} else if outcome.status != result.Passed {
			outcomes[test.printed()] = outcome
		}
	}
	if target.kind == "doc" {
		nameDoctests(tests)
	}
	return tests, outcomes
}

func (r *libtestRun) pin(c *result.Case, test rustTest, places []result.Frame) {
	if len(places) > 0 && test.File == "" {
		c.Location = places[len(places)-1].Location // The outermost frame is the test's.
	}
	inTest := func(f result.Frame) bool { return f.File == test.File && test.Line <= f.Line && f.Line <= test.endLine }
	if r.selection.target.kind == "doc" && strings.Contains(c.Excerpt, "panicked at") {
		// The line that a doctest's panic names counts code that rustdoc added, so it is no guide.
		places = slices.DeleteFunc(places, inTest)
	}
	pinFailure(c, places, inTest)
	c.Frames = slices.DeleteFunc(c.Frames, func(f result.Frame) bool { return f.Location == test.Location })
}

// missing lists the tests that should have run and did not.
func (r *libtestRun) missing(ran []result.Case, stopped bool) []result.Case {
	seen := map[string]bool{}
	for _, c := range ran {
		seen[c.ID], seen[c.Parent] = true, true
	}
	// A wrapper may filter the tests, and so may flags such as --ignored.
	certain := !r.wrapped && !slices.Contains(r.testFlags, "--ignored") && !slices.Contains(r.testFlags, "--exclude-should-panic")
	filters, named := r.selection.filters(), map[string]bool{}
	for _, filter := range filters {
		named[filter] = true
	}
	exact := len(filters) > 0 && filters[0] == "--exact" && !named["--skip"]
	var missing []result.Case
	for _, test := range r.declared {
		id := test.id()
		if !seen[id] && (stopped || certain && !test.uncertain) && (named[test.name] && exact || !exact && libtestSelects(filters, test.printed())) {
			seen[id], missing = true, append(missing, r.caseOf(test, r.declared))
		}
	}
	for _, c := range r.selection.asked {
		if stopped && !seen[c.ID] && !c.Fault {
			seen[c.ID], missing = true, append(missing, keptFromRunning(c))
		}
	}
	return missing
}
