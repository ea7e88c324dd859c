package loop

import (
	"context"
	"slices"

	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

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

// retry reruns the failures of each check as often as it allows. It never retries a run that was cut short.
func (r *run) retry(ctx context.Context, at place, layer layers.Layer, gate result.Gate) (result.Gate, error) {
	for attempt := 1; ; attempt++ {
		var again []result.Case
		for _, measured := range gate.Checks {
			i := slices.IndexFunc(layer.Checks, func(check layers.Check) bool { return check.Name == measured.Name })
			cutShort := slices.ContainsFunc(measured.Cases, func(c result.Case) bool { return c.Fault || c.Status == result.NotRun })
			if layer.Checks[i].Retries >= attempt && at.repeat.Times < 2 && measured.State == result.Completed && !cutShort {
				again = append(again, result.Filter(measured.Cases, func(c result.Case) bool { return c.Status == result.Failed })...)
			}
		}
		if again == nil {
			return gate, nil
		}
		r.step("Retrying %s", result.Plural(len(result.Own(again)), "failure", "failures"))
		rerun, err := r.gate(ctx, at, layer, selectCases(again))
		if err != nil {
			return gate, err
		}
		gate = gate.Absorb(rerun)
	}
}
