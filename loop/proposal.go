package loop

import (
	"context"
	"fmt"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
)

// proposal is the head of the branch with the test edits that weaken nothing.
type proposal struct {
	commit, over string
	divided      division
}

// updateOffer puts the round's acceptable test edits on top of the branch's head.
func (f *fixLoop) updateOffer(ctx context.Context, divided division) error {
	if f.offer = nil; len(divided.proposal) == 0 {
		return nil
	}
	var edits []workspace.FileChange
	differences, err := f.Differences(ctx, divided.product, divided.proposed)
	for _, difference := range differences {
		edits = append(edits, workspace.FileChange{Path: difference.Path, Deleted: difference.Deleted(), ModeFrom: divided.proposed})
	}
	if err != nil || len(edits) == 0 {
		return err
	}
	tree, err := workspace.EditTree(ctx, f.Top, f.headCommit(), edits)
	if err != nil {
		return err
	}
	commit, err := workspace.CommitTree(ctx, f.Top, tree, f.headCommit(), fmt.Sprintf("Change the tests of %s as proposed", f.layer.Name))
	f.offer = &proposal{commit: commit, over: f.headCommit(), divided: divided}
	return err
}

// tryOffer reports whether the layer would be green if the user accepted the proposal.
func (f *fixLoop) tryOffer(ctx context.Context, round journal.Round) (bool, error) {
	if f.offer == nil || round.Fate == journal.RolledBack || len(round.Files) == 0 {
		return false, nil
	}
	f.step("Round %d: trying the proposed test edits", round.Number)
	for _, selected := range []selection{selectCases(f.evidence.Wanted), nil} {
		gate, err := f.look(ctx, f.offer.commit, f.offer.divided, selected)
		if err != nil || !f.evidence.Against(gate).Green() {
			return false, err
		}
		if gate.Whole {
			f.evidence.Proposed = &gate
		}
	}
	return true, nil
}

// proposalRef keeps a proposal from git's garbage collection, without showing as a branch.
func proposalRef(runID string) string { return fmt.Sprintf("refs/truegreen/proposals/%s", runID) }
