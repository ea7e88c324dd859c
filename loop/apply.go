package loop

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"truegreen/loop/journal"
)

// Applied says what applying a change did.
type Applied struct {
	Files []string `json:"files"`
	// Exact is true if the checkout now is the tree that was judged, with no other edits.
	Exact bool `json:"exact"`
}

// Apply merges a run's change into the user's files. On a conflict, a *repo.ConflictError, it changes nothing.
func (p Project) Apply(ctx context.Context, run journal.Run) (Applied, error) {
	applied := Applied{Files: []string{}}
	if err := whyNotApplicable(run); err != nil {
		if other, found := p.Store.Latest(nil, journal.Run.Applicable); found {
			err = Usagef("%w. There is a fix to apply in run %s", err, other.ID)
		}
		return applied, err
	}
	lock := flock.New(filepath.Join(run.Dir, "applying.lock")) // Two editors and a terminal may all ask.
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return applied, fmt.Errorf("nothing was changed: %w", err)
	}
	defer lock.Close()
	edits, err := p.Merge(ctx, run.Change.Base, run.Change.Commit, nil)
	if err != nil {
		return applied, err
	}
	if err := writeEdits(p.Top, filepath.Join(run.Dir, "applying"), edits); err != nil {
		return applied, err
	}
	for _, edit := range edits {
		applied.Files = append(applied.Files, p.FromRoot(edit.Path))
	}
	if sums, err := p.Store.Sums(ctx); err == nil {
		applied.Exact = sums.Fingerprint() == run.Change.Fingerprint
	}
	if err := p.Store.Settle(run.ID, journal.Applied); err != nil {
		return applied, fmt.Errorf("your files have the fix, but that could not be recorded: %w", err)
	}
	return applied, nil
}

func whyNotApplicable(run journal.Run) error {
	if run.Settled == journal.Applied { // The user may have undone it.
		run.Settled = ""
	}
	switch {
	case run.Applicable():
		return nil
	case run.Running:
		return Usagef("run %s is still running; wait for it with `truegreen watch`", run.ID)
	case run.Settled != "":
		return Usagef("run %s was %s; `truegreen runs` lists the others", run.ID, run.Settled)
	case run.Branch() != "":
		return Usagef("run %s ended as %s, so it has no fix to apply; its attempts are on the branch %s", run.ID, run.Outcome, run.Branch())
	case run.ProposesFailingTest():
		return Usagef("run %s has only a test that fails; `truegreen fix --resume %[1]s` repairs the code for it, and then both can be applied", run.ID)
	case run.Proposal != nil:
		return Usagef("run %s has only proposed test edits; `truegreen accept %[1]s` verifies them, and then they can be applied", run.ID)
	}
	return Usagef("run %s made no change to apply", run.ID)
}
