package loop

import (
	"context"
	"os"
	"slices"
	"time"

	"truegreen/loop/guard"
	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// openLab prepares the judging of mutants in a workspace, by some of the cases of a gate on its files.
func (s *survey) openLab(at place, gate result.Gate, cases []result.Case) (lab *mutants.Lab, closeLab func(), err error) {
	root, err := os.OpenRoot(at.Root)
	if err != nil {
		return nil, nil, err
	}
	const longestReach = 15 * time.Second
	lab = &mutants.Lab{
		Root: root, Env: at.env(), Files: s.files, ReachTime: min(s.plan.budget/5, longestReach),
		Progress: func(text string) { s.detail(at, text) },
		Run: func(ctx context.Context, cases []result.Case, limit time.Duration, stop bool) (result.Gate, error) {
			return s.tryCases(ctx, at, cases, limit, stop)
		},
	}
	for _, measured := range gate.Checks {
		check := s.check(measured.Name)
		passed := result.Filter(cases, func(c result.Case) bool { return c.Check == check.Name && c.Status == result.Passed })
		own := mutants.Check{Cases: roots(passed), Startup: startupOf(measured), Covers: func(file string) bool { return s.mayReach(check, file) }}
		if flags, args, env, direct := suite.GoProgram(check.Runner, check.Site(at.Checkout)); direct && len(check.Needs) == 0 {
			own.Go = &mutants.GoSetup{Flags: flags, Args: args, Env: at.env(env...)}
		}
		lab.Checks = append(lab.Checks, own)
	}
	return lab, func() { lab.Close(); _ = root.Close() }, nil
}

func startupOf(check result.Check) time.Duration {
	const least = .2
	seconds := check.Seconds
	for _, c := range roots(check.Cases) {
		seconds -= c.Seconds
	}
	return time.Duration(max(seconds, least) * float64(time.Second))
}

// tryCases runs cases once, on the files as they are, and off the record. With stop it ends at the first failure.
func (s *survey) tryCases(ctx context.Context, at place, cases []result.Case, limit time.Duration, stop bool) (result.Gate, error) {
	gate, err := s.try(ctx, at, selectCases(cases), limit, stop)
	if err == nil && len(gate.Cases()) == 0 && !slices.Contains(s.indivisible, cases[0].Check) { // The runner refuses a filter.
		s.indivisible = append(s.indivisible, cases[0].Check)
		return s.try(ctx, at, selectCases(cases), limit, stop)
	}
	return gate, err
}

func (s *survey) try(ctx context.Context, at place, selected selection, limit time.Duration, stop bool) (result.Gate, error) {
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	var failed []result.Case
	if at.quiet, at.limit, at.repeat = true, limit, (Repeat{Times: 1}); stop {
		at.onFailure = func(c result.Case) {
			failed = append(failed, c)
			cancel()
		}
	}
	gate, err := s.gate(running, at, s.layer, selected)
	if failed != nil && ctx.Err() == nil {
		return result.Gate{Checks: []result.Check{{State: result.Completed, Cases: failed}}}, nil
	}
	return gate, err
}

// tryChanged runs part of the layer on a commit with some files changed. A tree that cannot be set up gives an empty gate.
func (s *survey) tryChanged(ctx context.Context, commit string, changes []guard.Change, selected selection) (result.Gate, error) {
	var edits []workspace.FileChange
	for _, change := range changes {
		edits = append(edits, fileChange(&change)...)
	}
	tree, err := workspace.EditTree(ctx, s.Top, commit, edits)
	if err != nil {
		return result.Gate{}, err
	}
	if commit, err = workspace.CommitTree(ctx, s.Top, tree, commit, "Work in progress"); err != nil {
		return result.Gate{}, err
	}
	at, err := s.workplace.checkOut(ctx, commit)
	if err != nil {
		return result.Gate{}, ctx.Err()
	}
	return s.try(ctx, at, selected, mutants.Limit(time.Duration(s.evidence.Base.Seconds()*float64(time.Second)))+30*time.Second, false)
}
