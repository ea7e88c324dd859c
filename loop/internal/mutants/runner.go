package mutants

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

const maxRunnerGroups = 32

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

// measure probes in groups or, where the tests depend on each other, all at once. Failing that, reach is unknown.
func (s *runnerSource) measure(ctx context.Context) error {
	cases := s.check.Cases
	most := min(max(int(s.lab.ReachTime/s.check.Startup), 2), maxRunnerGroups)
	attempts := [][][]result.Case{group(cases, most, s.check.Startup), {cases}}
	for _, s.groups = range slices.CompactFunc(attempts, func(a, b [][]result.Case) bool { return len(a) == len(b) }) {
		if done, err := s.probe(ctx); done || err != nil {
			return err
		}
	}
	verdict, err := s.run(ctx, cases, 0, true)
	s.unsteady = verdict.Fate != Survived
	return err
}

func (s *runnerSource) probe(ctx context.Context) (done bool, err error) {
	scratch, err := os.MkdirTemp("", "truegreen-reach-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	marks := filepath.Join(scratch, "marks")
	stretches, probed := map[int][]mutate.Stretch{}, map[*File][]byte{}
	for i, file := range s.lab.Files {
		if s.check.Covers(file.Path) && file.Language != syntax.Go && !file.Broken {
			probed[file], stretches[i] = mutate.Probed(file.File, fmt.Sprintf("%s/%d-", marks, i), i)
		}
	}
	if len(probed) == 0 {
		return false, nil
	}
	restore, err := s.lab.write(probed)
	defer func() { err = errors.Join(err, restore()) }()

	reaches, anything := map[*File]reach{}, false
	for i, all := range stretches {
		reaches[s.lab.Files[i]] = reach{}
		for _, stretch := range all {
			reaches[s.lab.Files[i]][stretch] = nil
		}
	}
	for number, cases := range s.groups {
		s.lab.Progress(fmt.Sprintf("measuring what the tests reach, part %d of %d", number+1, len(s.groups)))
		if err := errors.Join(err, os.RemoveAll(marks), os.Mkdir(marks, 0o700)); err != nil {
			return false, err
		}
		if verdict, err := s.run(ctx, cases, 0, true); err != nil || verdict.Fate != Survived {
			return false, err
		}
		entries, _ := os.ReadDir(marks)
		for _, entry := range entries {
			var file, probe int
			if _, err := fmt.Sscanf(entry.Name(), "%d-%d", &file, &probe); err == nil && probe >= 0 && probe < len(stretches[file]) {
				r, stretch := reaches[s.lab.Files[file]], stretches[file][probe]
				r[stretch], anything = append(r[stretch], number), true
			}
		}
	}
	if anything { // With no mark at all, the probes may have had no way to leave one.
		s.reaches = reaches
	}
	return true, nil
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

// write replaces files of the workspace, and returns the way to put them back.
func (l *Lab) write(contents map[*File][]byte) (restore func() error, err error) {
	for file, content := range contents {
		err = errors.Join(err, l.put(file, content))
	}
	return func() (err error) {
		for file := range contents {
			err = errors.Join(err, l.put(file, file.Source))
		}
		return err
	}, err
}

func (l *Lab) put(file *File, content []byte) error {
	if err := l.Root.WriteFile(file.Path, content, 0o644); err != nil || file.Language != syntax.Python {
		return err
	}
	// Python trusts its bytecode while a file's size and second are the same, so each version gets a second of its own.
	l.writes++
	stamp := time.Now().Add(-time.Duration(l.writes) * time.Hour)
	return l.Root.Chtimes(file.Path, stamp, stamp)
}
