package loop

import (
	"context"
	"slices"

	"truegreen/loop/internal/syntax"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

// fingerprintSince names the tree that a gate tested. Files that the tests
// themselves added belong to it, or the result would be stale from the start.
func (r *run) fingerprintSince(ctx context.Context, before repo.Sums, head string) string {
	after, err := r.Store.Sums(ctx)
	switch {
	case err != nil:
	case !after.Extends(before):
		if now, _ := r.Commit(ctx, "HEAD"); now != head || editsSource(before, after) {
			r.note("Your files changed while the tests ran, so this result holds neither for the old ones nor for the new. Run it again.")
			return r.noTree()
		}
	case !addsSource(before, after):
		return after.Fingerprint()
	}
	return before.Fingerprint()
}

// noTree is a fingerprint that no checkout has, so that going back shows no result that it did not earn.
func (r *run) noTree() string { return r.journal.ID() }

// editsSource reports whether a source file changed or went, which tests seldom bring about.
func editsSource(before, after repo.Sums) bool {
	for file, sum := range before {
		if after[file] != sum && syntax.LanguageOf(file) != "" {
			return true
		}
	}
	return false
}

// addsSource reports whether a source file appeared, which is a person's doing and was not tested.
func addsSource(before, after repo.Sums) bool {
	for file := range after {
		if _, old := before[file]; !old && syntax.LanguageOf(file) != "" {
			return true
		}
	}
	return false
}

// noteTested keeps the files on which tests failed, outside the repository's objects, so that a later test can be tried on them.
func (r *run) noteTested(ctx context.Context, gate result.Gate, fingerprint string) {
	if !r.HasRepository() || !slices.ContainsFunc(gate.Red(), func(c result.Case) bool { return !c.Fault && c.Status == result.Failed }) {
		return
	}
	head, _ := r.Commit(ctx, "HEAD") // A new repository has none.
	tree, err := workspace.NoteTree(ctx, r.Top, head, r.journal.Preview(journal.End{}).TestedObjects())
	if sums, _ := r.Store.Sums(ctx); err == nil && sums.Fingerprint() == fingerprint {
		r.journal.Record(journal.Event{Tested: &journal.Revision{Head: head, Tree: tree}})
	}
}
