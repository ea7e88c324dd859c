package loop

import (
	"context"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/repo"
)

// snapshot is the user's saved work, as a commit.
type snapshot struct {
	commit string
	// sums is nil if the files changed while the commit was made, so that no checkout is known to equal it.
	sums repo.Sums
}

func (r *run) snapshot(ctx context.Context) (snapshot, error) {
	r.step("Taking a snapshot of your files")
	before, err := r.Store.Sums(ctx)
	if err != nil {
		return snapshot{}, err
	}
	commit, err := workspace.Snapshot(ctx, r.Top)
	if err != nil {
		return snapshot{}, err
	}
	after, err := r.Store.Sums(ctx)
	if err != nil || after.Fingerprint() != before.Fingerprint() {
		return snapshot{commit: commit}, err
	}
	return snapshot{commit, before}, nil
}

func (s snapshot) fingerprint() string {
	if s.sums == nil {
		return ""
	}
	return s.sums.Fingerprint()
}
