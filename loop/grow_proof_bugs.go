package loop

import (
	"context"

	"truegreen/loop/guard"
	"truegreen/loop/internal/mutate"
)

// proveByBugs runs the tests that claim something new on each revision that had a bug.
func (g *grower) proveByBugs(ctx context.Context, e *entry) error {
	for _, open := range g.survey.gaps {
		if open.bug == nil {
			continue
		}
		claimed := map[uint64]bool{}
		for _, c := range open.bug.Cases {
			source, _ := g.divider.tree.Read(g.FromTop(c.Declared.File))
			addClaims(claimed, c.Declared.File, source)
		}
		for _, one := range e.entrants {
			// A test that only repeats one that caught the bug at the time pins nothing.
			if !one.isOpen() || !one.tighter || one.test == nil || !hasNewClaim(*one.test, claimed) {
				continue
			}
			if err := g.confirm(ctx, e, one, g.bugProof(open)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *grower) bugProof(open *gap) *proof {
	twins := control{commented: true}
	for _, change := range open.bug.changes {
		now, exists := g.divider.tree.Read(change.Path)
		pair := mutate.CommentTwins(change.Path, now, change.Content)
		twins.faulty = append(twins.faulty, guard.Change{Path: change.Path, Content: pair.Faulty, Deleted: change.Deleted})
		twins.sound = append(twins.sound, guard.Change{Path: change.Path, Content: pair.Sound, Deleted: !exists})
	}
	return &proof{open.ID, "the bug that " + open.bug.Cases[0].Name + " met in run " + open.bug.Run, []control{twins}}
}
