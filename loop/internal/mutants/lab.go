package mutants

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/result"
)

// Check is one check of a layer.
type Check struct {
	// Cases pass on the files as they are.
	Cases []result.Case
	// Covers reports whether its tests could reach a file.
	Covers func(file string) bool
	// Startup is what one run of its runner costs, beside the tests.
	Startup time.Duration
	// Go is nil unless its tests can be built and run without the runner.
	Go *GoSetup
}

// Lab judges mutants in one workspace.
type Lab struct {
	Root   *os.Root
	Env    []string
	Checks []Check
	// Files are all that may be judged.
	Files []*File
	// Run runs cases on the workspace as it is, with the check's own runner. With stop it ends at the first failure.
	Run func(ctx context.Context, cases []result.Case, limit time.Duration, stop bool) (result.Gate, error)
	// Wanted, if set, picks the tests that are still of interest, and then all of those run, past the first failure.
	Wanted func(result.Case) bool
	// ReachTime is about how long a runner may spend on finding out what its tests reach.
	ReachTime time.Duration
	Progress  func(text string)

	sources []source
	writes  int
}

// source finds the benches of one check that could reach a file, nearest first.
type source interface {
	benches(ctx context.Context, file *File) ([]*bench, error)
	close()
}

// bench is some tests, with what they reach of one file and a way to run them on its mutants.
type bench struct {
	groups  [][]result.Case
	reach   reach
	startup time.Duration
	// prepare returns how many mutants may be tried at once.
	prepare func(ctx context.Context) (workers int)
	try     func(ctx context.Context, mutant *Mutant, cases []result.Case) (Verdict, error)
}

// Close removes what the lab built.
func (l *Lab) Close() {
	for _, s := range l.sources {
		s.close()
	}
}

func (l *Lab) benches(ctx context.Context, file *File) (all []*bench, err error) {
	for _, check := range l.Checks[len(l.sources):] {
		general := &runnerSource{lab: l, check: check}
		if l.sources = append(l.sources, general); check.Go != nil {
			l.sources[len(l.sources)-1] = newGoSource(l, check, general)
		}
	}
	for i, check := range l.Checks {
		if check.Covers(file.Path) && len(check.Cases) > 0 {
			found, err := l.sources[i].benches(ctx, file)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return all, ctx.Err()
}

// ErrUnsteady means that the tests of a file do not pass when they are run again unchanged.
var ErrUnsteady = errors.New("its tests do not pass when they are run again")

// Measure finds out what the tests reach of a file.
func (l *Lab) Measure(ctx context.Context, file *File) error {
	benches, err := l.benches(ctx, file)
	if err != nil {
		return err
	}
	var reaches []reach
	for _, b := range benches {
		reaches = append(reaches, b.reach)
		for _, c := range slices.Concat(b.groups...) {
			file.Witnesses = append(file.Witnesses, c.Declared.File)
		}
	}
	file.Dark, file.Measured, file.Witnesses = darkIn(file, reaches), true, slices.Compact(slices.Sorted(slices.Values(file.Witnesses)))
	if len(benches) == 0 {
		for _, function := range file.functions {
			file.Dark = append(file.Dark, mutate.Stretch{Start: function.Start, End: function.End})
		}
	}
	return nil
}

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
	prepared := false
	for i, mutant := range mutants {
		cases := l.reaching(b, mutant)
		if !verdicts[i].Fate.Missed() || len(cases) == 0 {
			continue
		}
		if !prepared {
			workers := 1
			if prepared = true; b.prepare != nil {
				workers = b.prepare(ctx)
			}
			tries.SetLimit(workers)
		}
		tries.Go(func() error {
			ran, cut := verdicts[i].Tests+len(cases), [][]result.Case{cases}
			if l.Wanted == nil {
				cut = tiers(cases, b.startup)
			}
			for _, tier := range cut {
				verdict, err := b.try(ctx, mutant, tier)
				if verdicts[i] = verdict; err != nil || verdict.Fate != Survived {
					return err
				}
			}
			verdicts[i].Tests = ran
			return nil
		})
	}
	// A run that the end of the time cut short says nothing about its mutant.
	return errors.Join(tries.Wait(), ctx.Err())
}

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
