package loop

import (
	"context"
	"slices"
	"strings"

	"truegreen/loop/layers"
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

// gate runs the selected part of a layer.
func (r *run) gate(ctx context.Context, at place, layer layers.Layer, selected selection) (result.Gate, error) {
	gate := result.Gate{Whole: selected == nil}
	var live *progress
	if !at.quiet {
		live = &progress{journal: r.journal}
	} else if at.onFailure != nil {
		live = &progress{onFailure: at.onFailure}
	}
	services := &backing{}
	defer func() { services.stop() }()
	for _, check := range layer.Checks {
		wanted, ok := selected[check.Name]
		if !ok && !gate.Whole {
			continue
		}
		request := suite.Request{Share: wanted.share}
		if !slices.Contains(r.indivisible, check.Name) {
			request.Files, request.Cases = wanted.files, check.Own(wanted.cases)
		}
		if services.layer != check.Layer { // A layer may be the union of several.
			services.stop()
			services = r.startServices(ctx, at, check)
		}
		measured, err := r.repeatCheck(ctx, checkTask{at: at, check: check, request: request, services: services, progress: live})
		if err != nil {
			return gate, err
		}
		if measured.Cases = wanted.pick(measured.Cases); wanted.share != nil {
			measured.Cases = withoutOthers(measured, wanted.share)
		}
		gate.Checks = append(gate.Checks, measured)
	}
	if gate.Whole {
		flagEmptyChecks(gate, layer)
	}
	return gate, nil
}

// flagEmptyChecks keeps a check with no tests from counting as green. One
// module of a stack may have none, as long as another has some.
func flagEmptyChecks(gate result.Gate, layer layers.Layer) {
	stackHasCases := map[string]bool{}
	for i, check := range layer.Checks {
		if len(gate.Checks[i].Cases) > 0 && slices.Contains(suite.Stacks, check.Suite) {
			stackHasCases[check.Suite] = true
		}
	}
	for i, check := range layer.Checks {
		measured := &gate.Checks[i]
		if measured.State == result.Completed && len(measured.Cases) == 0 && (!stackHasCases[check.Suite] || check.Run != "") {
			measured.State, measured.Reason = result.CouldNotRun, "no tests were found; write one, or point the check at them with \"dir\" or \"run\""
			if check.Plays() {
				measured.Reason = noScenarios
			}
		}
	}
}
