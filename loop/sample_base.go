package loop

import (
	"context"
	"slices"

	"truegreen/loop/result"
)

// dropFlakes reruns the base's failures, and marks what passes now as flaky.
func (b *bench) dropFlakes(ctx context.Context, base result.Gate, failures []result.Case) (result.Gate, error) {
	_, failures = b.splitScenarios(failures)
	for _, check := range base.Checks {
		if check.State != result.Completed { // A run that was cut short proves nothing by passing later.
			failures = result.Without(failures, check.Cases)
		}
	}
	if len(failures) == 0 {
		return base, nil
	}
	b.step("Rerunning %s, to tell flakes from failures", result.Plural(len(result.Own(failures)), "case", "cases"))
	rerun, err := b.rerunOnBase(ctx, failures)
	if err != nil {
		return base, err
	}
	passAlone := rerun.Passing(failures)
	if base, err = b.absorbAlone(ctx, base, rerun, passAlone); err != nil {
		return base, err
	}
	doubtful := result.Filter(result.Without(failures, passAlone), func(c result.Case) bool {
		return b.flakes[c.ID] && c.Status == result.Failed
	})
	passed, err := b.untilPassing(ctx, b.base, doubtful, flakySamples, selectCases)
	base = base.Marked(passed, result.Flaky)
	for _, c := range base.Cases() {
		b.flakes[c.ID] = b.flakes[c.ID] || c.Status == result.Flaky
	}
	return base, err
}

// rerunOnBase runs failures alone. A check that then runs none of them, as with a
// script or an old runner that refuses a filter, is run whole from here on.
func (b *bench) rerunOnBase(ctx context.Context, failures []result.Case) (result.Gate, error) {
	rerun, err := b.measure(ctx, b.base, selectCases(failures))
	if err != nil {
		return rerun, err
	}
	_, again := rerun.Blocked()
	for _, check := range rerun.Checks {
		asked := slices.ContainsFunc(failures, func(c result.Case) bool { return c.Check == check.Name && !c.Fault && c.Status == result.Failed })
		if asked && !slices.ContainsFunc(check.Cases, func(c result.Case) bool { return !c.Fault && c.Status != result.NotRun }) {
			b.indivisible, again = append(b.indivisible, check.Name), true
			b.note("%s ran no case when it was asked for a few, so it was run whole each time. See %s", check.Name, check.Log)
		}
	}
	if again {
		return b.judge(ctx, b.base, selectCases(failures))
	}
	return rerun, nil
}

// absorbAlone takes a rerun into the base's gate. Passing alone does not make a
// case a flake if it keeps failing among the others, as when they share state.
func (b *bench) absorbAlone(ctx context.Context, base, rerun result.Gate, passAlone []result.Case) (result.Gate, error) {
	suspects := result.Filter(passAlone, func(c result.Case) bool { return c.Status == result.Failed && !b.check(c.Check).Plain() })
	flaky, err := b.untilPassing(ctx, b.base, suspects, b.samplesFor(suspects), selectChecks)
	entangled := result.Without(suspects, flaky)
	return base.Absorb(rerun.Marked(entangled, result.Failed)).Changed(entangled, func(c *result.Case) { c.Entangled = true }), err
}
