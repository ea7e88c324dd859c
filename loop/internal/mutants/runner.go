package mutants

import (
	"context"
	"errors"
	"time"

	"truegreen/loop/result"
)

// runnerSource goes through a check's own runner, with the mutant in the workspace's file.
type runnerSource struct {
	lab   *Lab
	check Check

	groups [][]result.Case
	// reaches lacks the files whose reach is unknown.
	reaches  map[*File]reach
	unsteady bool
}

func (*runnerSource) close() {}

func (s *runnerSource) benches(ctx context.Context, file *File) ([]*bench, error) {
	if s.groups == nil {
		if err := s.measure(ctx); err != nil {
			s.groups = nil
			return nil, err
		}
	}
	if s.unsteady {
		return nil, ErrUnsteady
	}
	return []*bench{{groups: s.groups, reach: s.reaches[file], startup: s.check.Startup, try: s.try}}, nil
}

func (s *runnerSource) try(ctx context.Context, mutant *Mutant, cases []result.Case) (verdict Verdict, err error) {
	restore, err := s.lab.write(map[*File][]byte{mutant.File: mutant.Source()})
	if err == nil {
		verdict, err = s.run(ctx, cases, Limit(s.check.Startup+duration(cases)), s.lab.Wanted == nil)
	}
	return verdict, errors.Join(err, restore())
}

// Limit is how long a run with a mutant may take, where it would take so long without.
func Limit(usual time.Duration) time.Duration { return 5*time.Second + 4*usual }

func (s *runnerSource) run(ctx context.Context, cases []result.Case, limit time.Duration, stop bool) (Verdict, error) {
	gate, err := s.lab.Run(ctx, cases, limit, stop)
	return VerdictOf(gate), errors.Join(err, ctx.Err())
}

// VerdictOf reads a gate on a mutant.
func VerdictOf(gate result.Gate) Verdict {
	check, unfinished := gate.Unfinished()
	failed := result.Filter(gate.Cases(), func(c result.Case) bool { return c.Status == result.Failed && !c.Fault })
	switch {
	case unfinished && check.State == result.TimedOut:
		return Verdict{Fate: Endless}
	case len(failed) > 0:
		return Verdict{Fate: Killed, By: result.IDs(failed)}
	case gate.Green():
		return Verdict{Fate: Survived}
	}
	return Verdict{Fate: Unbuildable}
}
