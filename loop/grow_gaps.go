package loop

import (
	"context"
	"slices"
	"time"

	"truegreen/loop/guard"
	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/play"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// nextGap returns the heaviest gap that is still open, or nil. A hopeless one is tried again only where there is no other.
func (g *grower) nextGap(ctx context.Context) (*gap, error) {
	deadline := time.Now().Add(g.patience())
	for _, candidate := range slices.Clone(g.survey.gaps) {
		if time.Now().After(deadline) {
			g.stopped = "the time went on candidates that the whole layer turned out to notice; run it again to go on"
			return nil, nil
		}
		if g.survey.memory.dealtWith(candidate.ID) {
			continue
		}
		open, err := g.isOpen(ctx, candidate)
		if open || err != nil {
			return candidate, err
		}
		g.close(candidate.ID)
	}
	if slices.Contains(g.survey.gaps, g.target) && len(g.rounds[len(g.rounds)-1].Disputed) == 0 {
		return g.target, nil
	}
	return nil, nil
}

// close drops a gap. The latest accepted round, if there is one, has closed it.
func (g *grower) close(id string) {
	g.survey.gaps = slices.DeleteFunc(g.survey.gaps, func(other *gap) bool { return other.ID == id })
	if head := g.head(); head != nil && head.round <= len(g.rounds) {
		round := &g.rounds[head.round-1]
		round.Closed = append(slices.Clip(round.Closed), id)
		g.record(*round)
	}
}

// isOpen makes sure of a gap on today's base, before an agent is paid to close it.
func (g *grower) isOpen(ctx context.Context, candidate *gap) (bool, error) {
	g.step("Checking that %s is still a gap", report.Place(candidate.Location))
	if candidate.wrongs != nil {
		at, err := g.workplace.checkOut(ctx, g.base)
		if err != nil {
			return false, err
		}
		candidate.wrongs = nil
		for _, one := range g.survey.rehearse(ctx, at, func(c result.Case) bool { return c.ID == candidate.Case }) {
			if one.Verdict == play.Accepted && turnID(one) == candidate.ID {
				candidate.wrongs = append(candidate.wrongs, one.Wrong)
			}
		}
		return candidate.wrongs != nil, nil
	}
	const tried = 2
	likeliest := primary(candidate.mutants)
	for _, m := range likeliest[:min(len(likeliest), tried)] {
		if missed, err := g.isMissed(ctx, m); missed || err != nil {
			return missed, err
		}
	}
	return len(likeliest) == 0, nil
}

// isMissed runs all of the base's tests on a clean checkout of a mutant. Neither the cache nor what tests seem to reach can stand in for that.
func (g *grower) isMissed(ctx context.Context, m *mutants.Mutant) (bool, error) {
	if missed, known := g.missed[m.ID]; known {
		return missed, nil
	}
	now, err := g.mutantAt(ctx, g.base, m)
	if err != nil || now == nil {
		return false, err
	}
	suites := selection{}
	for _, check := range g.layer.Checks {
		if !check.Plays() {
			suites[check.Name] = part{}
		}
	}
	// The tests that this run has added are few, and the likeliest to notice.
	grown, _ := g.splitScenarios(g.grown)
	attempts := []selection{selectCases(result.Without(g.grown, grown)), suites}
	missed := true
	for _, selected := range attempts {
		if missed && len(selected) > 0 {
			gate, err := g.survey.tryChanged(ctx, g.base, []guard.Change{{Path: g.FromTop(m.File.Path), Content: now.Source()}}, selected)
			if err != nil {
				return false, err
			}
			missed = gate.Green()
		}
	}
	if g.missed == nil {
		g.missed = map[string]bool{}
	}
	if g.missed[m.ID] = missed; !missed {
		m.Fate = mutants.Killed
	}
	if !missed && g.head() == nil { // The user's own tests notice it, so no later run need ask again.
		g.survey.keepVerdicts()
	}
	return missed, nil
}

// mutantAt finds a mutant in a commit's version of its file, which may have other tests in it or other line ends. It returns nil if it is not there.
func (g *grower) mutantAt(ctx context.Context, commit string, m *mutants.Mutant) (*mutants.Mutant, error) {
	source, err := g.Git().Output(ctx, "cat-file", "blob", commit+":"+g.FromTop(m.File.Path))
	if file := mutants.Open(m.File.Path, source); file != nil {
		return file.Find(m.ID), err
	}
	return nil, err
}
