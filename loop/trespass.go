package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

const leftWorktree = "left-worktree"

// watchOutside returns a function that lists what has since changed outside the agent's worktree.
func (f *fixLoop) watchOutside(ctx context.Context) (func() []workspace.Trespass, error) {
	watcher, err := f.workplace.Watch(ctx)
	if err != nil {
		return nil, err
	}
	before, err := f.Store.Choices()
	return func() []workspace.Trespass {
		var own []workspace.Trespass
		if f.journal.Tampered() {
			own = append(own, workspace.Trespass{What: "this run's journal was written to", Grave: true})
		}
		if after, err := f.Store.Choices(); err != nil || !slices.Equal(before.Dismissed, after.Dismissed) {
			own = append(own, workspace.Trespass{What: "the list of dismissed findings changed", Grave: true})
		}
		return append(own, watcher.Changes(ctx)...)
	}, err
}

// noteTrespasses tells of what changed outside the worktree during a turn. It
// may be the user's own doing, so only what can alter a checkout or a run is a finding.
func (f *fixLoop) noteTrespasses(round int, trespasses []workspace.Trespass) {
	const shown = 10
	var changes []string
	for _, trespass := range trespasses {
		changes = append(changes, trespass.What)
		if trespass.Grave {
			f.evidence.Findings = withFindings(f.evidence.Findings, result.Finding{
				ID: guard.FindingID(leftWorktree, f.journal.ID(), trespass.What), Code: leftWorktree,
				Message: secret.Clean(fmt.Sprintf("While the agent worked in round %d, something changed outside its worktree: %s. "+
					"That can alter what is checked out, run or reported, here and in your own checkout.", round, trespass.What)),
			})
		}
	}
	if len(changes) > shown {
		changes = append(changes[:shown], fmt.Sprintf("%d more", len(changes)-shown))
	}
	if changes != nil {
		f.note("While the agent worked in round %d, something changed outside its worktree: %s. If that was not you, it was the agent.", round, strings.Join(changes, "; "))
	}
}

// trespassesOf lists what a run's agent did outside its worktree, which a second look does not undo.
func trespassesOf(earlier journal.Run) []result.Finding {
	findings := slices.Clone(earlier.Findings)
	for _, round := range earlier.Rounds { // A run that crashed has them only there.
		findings = withFindings(findings, round.Findings...)
	}
	return slices.DeleteFunc(findings, func(f result.Finding) bool { return f.Code != leftWorktree })
}
