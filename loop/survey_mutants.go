package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// enoughSurvivors is as many as a loop looks for before its first round.
const enoughSurvivors = 20

// primary leaves out the mutants that say little beside another.
func primary(all []*mutants.Mutant) []*mutants.Mutant {
	return slices.DeleteFunc(slices.Clone(all), func(m *mutants.Mutant) bool { return m.Spare })
}

// findMissed finds the mutants that the tests do not notice, and the code that they do not reach.
func (s *survey) findMissed(ctx context.Context) error {
	at, err := s.workplace.checkOut(ctx, s.base)
	if err != nil {
		return err
	}
	s.openFiles(at)
	if s.cache, err = s.openCache(ctx); err != nil || len(s.files) == 0 {
		return err
	}
	lab, closeLab, err := s.openLab(at, s.evidence.Base, s.evidence.Base.Cases())
	if err != nil {
		return err
	}
	defer closeLab()
	s.step("Trying small faults on the tests, for at most %s", s.plan.budget)
	limited, cancel := context.WithTimeout(ctx, s.plan.budget)
	defer cancel()
	for _, file := range s.files {
		s.cached += s.cache.Load(file)
		s.addMissed(ctx, file)
	}
	defer s.keepVerdicts()
	// What is unreached costs little to find, so that comes first for as many files as a third of the time allows.
	early := time.Now().Add(s.plan.budget / 3)
	for pass, work := range []func(ctx, limited context.Context, lab *mutants.Lab, file *mutants.File) error{s.measureFile, s.judgeFile} {
		for _, file := range s.files {
			if pass == 0 && time.Now().After(early) {
				break
			}
			switch err := work(ctx, limited, lab, file); {
			case errors.Is(err, mutants.ErrUnsteady):
				s.note("Some files were left out, because their tests pass in a whole gate and not when they are run again.")
			case ctx.Err() == nil && limited.Err() != nil:
				return s.outOfTime()
			case err != nil:
				return err
			}
		}
		s.publish()
	}
	return nil
}

func (s *survey) measureFile(ctx, limited context.Context, lab *mutants.Lab, file *mutants.File) error {
	if file.Measured {
		return nil
	}
	err := lab.Measure(limited, file)
	s.addDark(ctx, file)
	return err
}

func (s *survey) outOfTime() error {
	if s.judged+s.cached+len(s.gaps) == 0 && s.start.Kind != journal.Survey {
		return fmt.Errorf("no mutant could be judged in %s; give a longer --mutation-budget, or narrow the run with --file", s.plan.budget)
	}
	s.note("The mutation budget of %s is spent. The next run goes on from here, and --mutation-budget allows more.", s.plan.budget)
	return nil
}

func (s *survey) hasEnough() bool {
	survivors := slices.DeleteFunc(slices.Clone(s.gaps), func(g *gap) bool { return g.Kind != result.Survivor })
	return s.start.Kind != journal.Survey && len(survivors) >= enoughSurvivors
}

func (s *survey) judgeFile(ctx, limited context.Context, lab *mutants.Lab, file *mutants.File) error {
	open := slices.DeleteFunc(primary(file.Mutants), func(m *mutants.Mutant) bool { return m.Fate != mutants.Unjudged })
	if len(open) == 0 || s.hasEnough() {
		return nil
	}
	if err := s.measureFile(ctx, limited, lab, file); err != nil {
		return err
	}
	slices.SortStableFunc(open, func(a, b *mutants.Mutant) int { return cmp.Compare(s.weigh(ctx, b), s.weigh(ctx, a)) })
	var told time.Time
	return lab.Judge(limited, open, func(mutant *mutants.Mutant, verdict mutants.Verdict) bool {
		mutant.Verdict = verdict
		if s.judged++; verdict.Fate == mutants.Survived {
			s.addSurvivor(ctx, mutant)
			// Each record holds the whole list, so they grow rarer as it grows.
			if time.Since(s.published) > time.Duration(len(s.gaps))*100*time.Millisecond {
				s.publish()
			}
		}
		if time.Since(told) > time.Second {
			told = time.Now()
			s.detail(place{}, fmt.Sprintf("%s: %d of %d mutants judged, %s", file.Path, s.judged+s.cached, s.mutantCount(), result.Plural(len(s.gaps), "candidate", "candidates")))
		}
		return !s.hasEnough()
	})
}
