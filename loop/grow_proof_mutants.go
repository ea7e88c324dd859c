package loop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// proveByMutants looks, in the agent's workspace, for mutants on which the round's tests
// fail. That is only a search: each find is confirmed on clean checkouts.
func (g *grower) proveByMutants(ctx context.Context, e *entry) error {
	owners := map[string]*entrant{}
	for _, one := range e.entrants {
		for _, c := range one.cases {
			owners[c.ID] = one
		}
	}
	unproven := func(c result.Case) bool {
		return owners[c.ID] != nil && owners[c.ID].isOpen()
	}
	cases := result.Filter(e.cases(), func(c result.Case) bool { return unproven(c) && !g.check(c.Check).Plays() })
	if len(cases) == 0 || len(g.survey.files) == 0 {
		return nil
	}
	at, err := g.desk.checkOut(ctx, e.commit)
	if err != nil {
		return err
	}
	lab, closeLab, err := g.survey.openLab(at, e.whole, cases)
	if err != nil {
		return err
	}
	defer closeLab()
	lab.Wanted, lab.Files = unproven, mutants.Reopen(lab.Root, lab.Files) // Tests may have gone into the product's own files.
	// The likeliest mutants come first, so those that the time cuts off are the least likely.
	deadline := time.Now().Add(g.patience())
	goOn := func() bool {
		anyProven := slices.ContainsFunc(e.entrants, func(one *entrant) bool { return one.proof != nil })
		return err == nil && time.Now().Before(deadline) &&
			slices.ContainsFunc(cases, func(c result.Case) bool {
				return unproven(c) && (!anyProven || owners[c.ID].isNew || owners[c.ID].changed)
			})
	}
	for _, quarry := range g.quarries(lab.Files) {
		if !goOn() {
			break
		}
		failure := lab.Judge(ctx, quarry, func(mutant *mutants.Mutant, verdict mutants.Verdict) bool {
			for _, id := range verdict.By {
				if err == nil && unproven(result.Case{ID: id}) {
					err = g.confirmMutant(ctx, e, owners[id], mutant)
				}
			}
			return goOn()
		})
		if !errors.Is(failure, mutants.ErrUnsteady) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

// quarries lists the mutants that are not known to be noticed, in runs from one file:
// those of the round's gap, those of the other gaps, the rest of their lines, and those that were never judged.
func (g *grower) quarries(files []*mutants.File) (quarries [][]*mutants.Mutant) {
	taken := map[*mutants.Mutant]bool{}
	take := func(from []*mutants.Mutant, wanted func(*mutants.Mutant) bool) {
		var quarry []*mutants.Mutant
		for _, m := range from {
			if !taken[m] && (m.Fate.Missed() || m.Fate == mutants.Unjudged) && wanted(m) {
				quarry, taken[m] = append(quarry, m), true
			}
		}
		if quarry != nil {
			quarries = append(quarries, quarry)
		}
	}
	files = slices.Clone(files)
	if at := slices.IndexFunc(files, func(file *mutants.File) bool { return file.Path == g.target.File }); at > 0 {
		files[0], files[at] = files[at], files[0]
	}
	take(files[0].Mutants, func(m *mutants.Mutant) bool { return !m.Spare && g.target.holds(m) })
	for _, file := range files {
		take(file.Mutants, func(m *mutants.Mutant) bool { return m.Fate.Missed() })
	}
	for _, file := range files {
		take(file.Mutants, func(m *mutants.Mutant) bool {
			return !m.Spare || slices.ContainsFunc(file.Mutants, func(other *mutants.Mutant) bool { return other.Line == m.Line && other.Fate.Missed() })
		})
	}
	return quarries
}

func (g *grower) confirmMutant(ctx context.Context, e *entry, one *entrant, m *mutants.Mutant) error {
	if missed, err := g.isMissed(ctx, m); err != nil || !missed {
		return err
	}
	path := g.FromTop(m.File.Path)
	p := &proof{gap: m.ID, fault: m.Change() + " at " + report.Place(result.Location{File: m.File.Path, Line: m.Line})}
	if at := slices.IndexFunc(g.survey.gaps, func(open *gap) bool { return open.holds(m) }); at >= 0 {
		p.gap = g.survey.gaps[at].ID
	}
	now, err := g.mutantAt(ctx, e.commit, m)
	if err != nil || now == nil {
		return err
	}
	if twins, ok := mutate.BranchTwins(now.File.File, now.Edit); ok {
		p.controls = append(p.controls, controlOf(path, twins, false))
	}
	p.controls = append(p.controls, controlOf(path, mutate.CommentTwins(path, now.File.Source, now.Source()), true))
	return g.confirm(ctx, e, one, p)
}
