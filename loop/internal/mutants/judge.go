package mutants

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"truegreen/loop/result"
)

// batch is how many mutants go through a quick bench before any of them is reported.
const batch = 16

// Judge tries mutants of one file in order, and hands each verdict to judged, until that returns false.
func (l *Lab) Judge(ctx context.Context, mutants []*Mutant, judged func(*Mutant, Verdict) bool) error {
	if len(mutants) == 0 {
		return nil
	}
	benches, err := l.benches(ctx, mutants[0].File)
	if err != nil {
		return err
	}
	size := 1
	if len(benches) > 0 && benches[0].prepare != nil {
		size = batch
	}
	for some := range slices.Chunk(mutants, size) {
		verdicts := slices.Repeat([]Verdict{{Fate: Unreached}}, len(some))
		for _, b := range benches {
			if err := l.judgeOn(ctx, b, some, verdicts); err != nil {
				return err
			}
		}
		for i, mutant := range some {
			if !judged(mutant, verdicts[i]) {
				return nil
			}
		}
	}
	return nil
}

// judgeOn gives a bench the mutants that are missed so far.
func (l *Lab) judgeOn(ctx context.Context, b *bench, mutants []*Mutant, verdicts []Verdict) error {
	var tries errgroup.Group
	prepare := sync.OnceFunc(func() { // A bench that reaches none of them builds nothing.
		workers := 1
		if b.prepare != nil {
			workers = b.prepare(ctx)
		}
		tries.SetLimit(workers)
	})
	for i, mutant := range mutants {
		cases := l.reaching(b, mutant)
		if !verdicts[i].Fate.Missed() || len(cases) == 0 {
			continue
		}
		prepare()
		tries.Go(func() (err error) {
			ranBefore := verdicts[i].Tests
			if verdicts[i], err = l.tryInTiers(ctx, b, mutant, cases); verdicts[i].Fate == Survived {
				verdicts[i].Tests = ranBefore + len(cases)
			}
			return err
		})
	}
	// A run that the end of the time cut short says nothing about its mutant.
	return errors.Join(tries.Wait(), ctx.Err())
}

// tryInTiers spares the slow tests where a quick one tells, unless all failures are wanted.
func (l *Lab) tryInTiers(ctx context.Context, b *bench, mutant *Mutant, cases []result.Case) (verdict Verdict, err error) {
	if l.Wanted != nil {
		return b.try(ctx, mutant, cases)
	}
	for _, tier := range tiers(cases, b.startup) {
		if verdict, err = b.try(ctx, mutant, tier); err != nil || verdict.Fate != Survived {
			break
		}
	}
	return verdict, err
}

// reaching returns a bench's tests that may run a mutant's code.
func (l *Lab) reaching(b *bench, mutant *Mutant) (cases []result.Case) {
	groups, known := b.reach.at(mutant.File, mutant.Offset)
	for i, group := range b.groups {
		if !known || slices.Contains(groups, i) {
			cases = append(cases, group...)
		}
	}
	if l.Wanted != nil {
		return result.Filter(cases, l.Wanted)
	}
	return cases
}

// expects reports whether a mutant is likely to be tried, and so worth building ahead.
func (l *Lab) expects(mutant *Mutant) bool {
	if l.Wanted != nil {
		return mutant.Fate != Killed
	}
	return mutant.Fate == Unjudged && !mutant.Spare
}
