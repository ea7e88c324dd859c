package loop

import (
	"context"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
)

// Discard deletes a run's branch and proposal. Its journal, report and patches stay.
func (p Project) Discard(ctx context.Context, run journal.Run) error {
	switch {
	case run.Running:
		return Usagef("run %s is still running; stop it first with `truegreen cancel %[1]s`", run.ID)
	case run.Settled == journal.Superseded:
		return Usagef("a later run took over the branch of run %s; discard that one", run.ID)
	case !run.Kind.KeepsBranch():
		return Usagef("run %s is a %s run, which leaves nothing to discard", run.ID, run.Kind)
	}
	branch := run.Branch()
	if branch == "" && run.Kind == journal.Grow { // A run that crashed never named its branch.
		branch = growBranch(run.ID)
	} else if branch == "" {
		branch = fixBranch(run.Layers[0], run.ID)
	}
	if err := workspace.DeleteBranch(ctx, p.Top, branch); err != nil {
		return err
	}
	for id := run.ID; id != ""; {
		if _, err := p.Git().Output(ctx, "update-ref", "-d", proposalRef(id)); err != nil {
			return err
		}
		earlier, _ := p.Store.Read(id) // An unreadable run follows none.
		id = earlier.Follows
	}
	return p.Store.Settle(run.ID, journal.Discarded)
}
