package loop

import (
	"context"
	"fmt"
	"os"

	"truegreen/loop/hook"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
)

// notePrompt notes the files that the coming work will be judged against.
func (p Project) notePrompt(ctx context.Context, c *journal.Conversation, prompt string) error {
	earlier := c.Turn
	if hook.IsFollowUp(prompt) && earlier.Base.Tree != "" {
		return nil
	}
	c.Turn = journal.Turn{Open: true}
	// Work that was interrupted, or handed back, must not become the base and so escape its verdict.
	if earlier.Open && earlier.Base.Tree != "" && !p.switchedFrom(ctx, earlier.Base) {
		c.Turn.Base = earlier.Base
		return nil
	}
	sums, err := p.Store.Sums(ctx)
	if err != nil {
		return err
	}
	base := journal.Noted{Fingerprint: sums.Fingerprint(), Tree: earlier.Base.Tree, Branch: p.branchName(ctx)}
	base.Head, _ = p.Commit(ctx, "HEAD") // Before the first commit there is none.
	if base.Fingerprint != earlier.Base.Fingerprint || base.Head != earlier.Base.Head {
		if err := os.RemoveAll(c.Objects()); err != nil {
			return err
		}
		if base.Tree, err = workspace.NoteTree(ctx, p.Top, base.Head, c.Objects()); err != nil {
			return fmt.Errorf("the files could not be noted: %w", err)
		}
	}
	c.Turn.Base = base
	return nil
}

func (p Project) branchName(ctx context.Context) string {
	name, _ := p.Git().Line(ctx, "symbolic-ref", "--quiet", "HEAD") // A detached HEAD has none.
	return name
}

// switchedFrom reports whether the checkout has gone to another line of history, whose differences are not the agent's work.
func (p Project) switchedFrom(ctx context.Context, base journal.Noted) bool {
	if base.Head == "" || base.Branch != "" && base.Branch == p.branchName(ctx) {
		return false
	}
	_, err := p.Git().Output(ctx, "merge-base", "--is-ancestor", base.Head, "HEAD")
	return err != nil
}
