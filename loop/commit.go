package loop

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
)

// refusal is the reason why a round's edits cannot be committed. It is the agent's to mend.
type refusal struct{ why string }

func (r *refusal) Error() string { return secret.Clean(r.why) }

// commit formats and commits the product's side of a round. It returns nil if that adds nothing to the branch.
func (f *fixLoop) commit(ctx context.Context, round *journal.Round, divided division) (*attempt, error) {
	parent := f.headCommit()
	parentTree, err := f.TreeID(ctx, parent)
	if err != nil || divided.product == parentTree {
		return nil, err
	}
	message := f.commitMessage(round.Number)
	var commit string
	tree, err := f.format(ctx, divided.product, parent)
	if err == nil && tree != parentTree {
		commit, err = f.desk.Commit(ctx, tree, parent, message)
	}
	if err != nil || commit == "" {
		return nil, f.notCommitted(ctx, err, round.Number, divided.product)
	}
	// A hook may have rewritten protected files, so the committed tree is divided again.
	for range 2 {
		if divided, err = f.divider.divide(ctx, commit); err != nil {
			return nil, err
		}
		if len(divided.editedTests) == 0 {
			return &attempt{candidate{commit: commit, divided: divided}, round.Number}, nil
		}
		if commit, err = workspace.CommitTree(ctx, f.Top, divided.product, parent, message); err != nil {
			return nil, err
		}
	}
	return nil, &refusal{"its edits cannot be kept without changing " + strings.Join(divided.editedTests, ", ") + ", which is protected"}
}

func (f *fixLoop) commitMessage(round int) string {
	return fmt.Sprintf("%s %s, round %d\n\nMade by %s in Truegreen run %s.", cmp.Or(f.verb, "Fix"), f.layer.Name, round, f.agent.Name(), f.journal.ID())
}
