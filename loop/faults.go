package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// How many rounds in a row may meet one fault: where nothing that the agent wrote can be to blame, and where something might.
const (
	blamelessRepeats = 2
	doubtfulRepeats  = 3
)

// sighting is a fault that a round met. Tree is the round's work, where that might be to blame.
type sighting struct {
	round       int
	what, words string
	tree        string
}

// sawFault returns a diagnosis once the same fault has met too many rounds in a row.
func (f *fixLoop) sawFault(now sighting, advice string) error {
	if n := len(f.faults); n > 0 {
		last := f.faults[n-1]
		if last.round != now.round-1 || last.what != now.what || result.WithoutNumbers(last.words) != result.WithoutNumbers(now.words) {
			f.faults = nil
		}
	}
	f.faults = append(f.faults, now)
	trees := map[string]bool{}
	for _, seen := range f.faults {
		trees[seen.tree] = true
	}
	if now.tree == "" && len(f.faults) < blamelessRepeats || now.tree != "" && len(trees) < doubtfulRepeats {
		return nil
	}
	return fmt.Errorf("%s in the same way in %d rounds in a row, whatever the agent did, so more rounds would not help; %s, then %s. It said:\n%s",
		now.what, len(f.faults), advice, f.wayOn(), tail(now.words))
}

func (f *fixLoop) wayOn() string {
	if f.start.Kind != journal.Fix || f.head() == nil {
		return "run again"
	}
	return "go on with `truegreen fix --resume " + f.journal.ID() + "`"
}

// watchObstacles stops a loop in which one change after another keeps a check from running, as a service or a set-up step may.
func (f *fixLoop) watchObstacles(round int, next *attempt) error {
	check, unfinished := next.rerun.Unfinished()
	if !unfinished || !strings.HasPrefix(check.Reason, onlyOnBase) {
		return nil
	}
	return f.sawFault(sighting{round, "a check could not run", check.Problem(), next.divided.product}, "look at the check's services and set-up")
}

// notCommitted says why a round's tree could not be committed: with a *refusal, where the agent can mend that.
func (f *fixLoop) notCommitted(ctx context.Context, cause error, round int, tree string) error {
	if hook, ok := errors.AsType[*workspace.HookError](cause); ok {
		return f.rejected(ctx, hook, round, tree)
	}
	if setup, ok := errors.AsType[*workspace.SetupError](cause); ok {
		return f.notSetUp(ctx, setup, round, tree)
	}
	return cause
}

// rejected turns a hook's rejection of a round into a refusal that the agent can act on, or else into a diagnosis.
func (f *fixLoop) rejected(ctx context.Context, hook *workspace.HookError, round int, tree string) error {
	at, err := f.desk.asItIs(ctx)
	if err != nil {
		return err
	}
	refused := &refusal{"a git hook rejected the commit:\n" + tail(hook.Output)}
	switch culprit := f.blame(hook.Output, at.Files); {
	case culprit == failingTests:
		return refused
	case hook.OnBase && (culprit != projectFiles || round == f.maxRounds):
		return hookFault(hook)
	case hook.OnBase:
		tree = ""
	}
	return cmp.Or(f.sawFault(sighting{round, "a git hook rejected the commit", hook.Output, tree}, "mend the hook, or what it names"), error(refused))
}

// notSetUp does the same for a round on which workspace.setup fails.
func (f *fixLoop) notSetUp(ctx context.Context, failure *workspace.SetupError, round int, tree string) error {
	if _, err := f.desk.checkOut(ctx, f.base); err != nil {
		return fmt.Errorf("workspace.setup now fails even without the agent's change; mend it, then %s: %w", f.wayOn(), err)
	}
	diagnosis := f.sawFault(sighting{round, "workspace.setup failed", failure.Error(), tree}, "see that it can run in a fresh worktree")
	return cmp.Or(diagnosis, error(&refusal{"the project cannot be set up with its edits: " + tail(failure.Error())}))
}
