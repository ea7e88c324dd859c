package loop

import (
	"context"
	"os"
	"slices"

	"truegreen/loop/journal"
)

// change describes the work from a base to a commit, and saves its patch.
func (r *run) change(ctx context.Context, base, commit string) (*journal.Change, error) {
	tree, err := r.TreeID(ctx, commit)
	if err != nil {
		return nil, err
	}
	patch, err := r.savePatch(ctx, "change.patch", base, commit)
	return &journal.Change{Base: base, Commit: commit, Tree: tree, Patch: patch}, err
}

func (r *run) savePatch(ctx context.Context, name, from, to string) (string, error) {
	patch, err := r.Patch(ctx, from, to)
	if err != nil {
		return "", err
	}
	return r.journal.Path(name), os.WriteFile(r.journal.Path(name), patch, 0o600)
}

// fingerprintAfter is the fingerprint that the checkout will have once a change
// is applied to it. It is known only while the checkout has one of the known fingerprints:
// that of the change's base, or of an earlier part of the change.
func (r *run) fingerprintAfter(ctx context.Context, change *journal.Change, known ...string) string {
	edits, err := r.Merge(ctx, change.Base, change.Commit, nil)
	if err != nil {
		return ""
	}
	sums, err := r.Store.Sums(ctx)
	if err != nil || !slices.Contains(known, sums.Fingerprint()) {
		return ""
	}
	return sums.With(edits).Fingerprint()
}
