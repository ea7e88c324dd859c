package loop

import (
	"context"
	"slices"

	"truegreen/loop/internal/sampling"
	"truegreen/loop/result"
)

// How often a surprising result is sampled again before it counts.
const (
	usualSamples = 2
	flakySamples = 5
)

func (b *bench) samplesFor(cases []result.Case) int {
	if slices.ContainsFunc(cases, func(c result.Case) bool { return b.flakes[c.ID] }) {
		return flakySamples
	}
	return usualSamples
}

// untilPassing reruns cases on a commit, at most the given times, and returns those that passed in some run.
func (b *bench) untilPassing(ctx context.Context, commit string, cases []result.Case, times int, choose func([]result.Case) selection) ([]result.Case, error) {
	var passed []result.Case
	for ; times > 0 && len(cases) > 0; times-- {
		gate, err := b.judge(ctx, commit, choose(cases))
		if err != nil {
			return nil, err
		}
		passed = append(passed, gate.Passing(cases)...)
		cases = result.Without(cases, passed)
	}
	return passed, nil
}

// confirmBreaks samples again, on both trees, the cases that seem to have
// broken. It returns the gate with flakes marked, and corrects the comparison
// where the base turns out to be no better.
func (b *bench) confirmBreaks(ctx context.Context, commit string, gate result.Gate, cmp *result.Comparison) (result.Gate, error) {
	gate, err := b.settleChange(ctx, commit, gate, cmp)
	if err != nil {
		return gate, err
	}
	broke := result.Without(cmp.Against(gate).Broke, sampling.Scenarios(gate))
	if len(broke) == 0 || slices.ContainsFunc(broke, func(c result.Case) bool { return c.Fault }) {
		return gate, nil
	}
	onBase := cmp.Base.ByID()
	suspects := result.Filter(broke, func(c result.Case) bool { return onBase[c.ID].Status.Green() })
	if len(suspects) == 0 {
		return gate, nil
	}
	b.step("Sampling %s again, on both trees", result.Plural(len(result.Own(suspects)), "case that broke", "cases that broke"))
	times := b.samplesFor(suspects)
	passAlone, err := b.untilPassing(ctx, commit, suspects, times, selectCases)
	if err != nil {
		return gate, err
	}
	// Passing alone is not enough: the change may have made a case depend on the ones before it.
	flaky, err := b.untilPassing(ctx, commit, passAlone, times, selectChecks)
	if err != nil {
		return gate, err
	}
	confirmed, err := b.untilPassing(ctx, b.base, result.Without(suspects, passAlone), 1, selectCases)
	if err != nil {
		return gate, err
	}
	unsure := result.Without(suspects, slices.Concat(flaky, confirmed))
	confirmed, err = b.untilPassing(ctx, b.base, unsure, times, selectChecks)
	if err != nil {
		return gate, err
	}
	if own := result.Own(flaky); len(own) > 0 {
		b.note("Sampled again, and flaky: %s failed once after the change, then passed within %d more runs.", result.Names(own), times)
	}
	b.blameBase(result.Without(unsure, confirmed), gate, cmp, times)
	return gate.Marked(flaky, result.Flaky), nil
}

// blameBase takes in that some cases no longer pass on the base either.
func (b *bench) blameBase(cases []result.Case, gate result.Gate, cmp *result.Comparison, times int) {
	if len(cases) == 0 {
		return
	}
	b.note("Sampled again, and not the change's doing: %s passed in 0 of %d more runs on the base.", result.Names(cases), times)
	reported := gate.ByID()
	for _, c := range cases {
		if now, ok := reported[c.ID]; ok {
			cmp.Base = cmp.Base.Marked([]result.Case{c}, now.Status)
		} else {
			cmp.Exempt = append(cmp.Exempt, c.ID)
		}
	}
}
