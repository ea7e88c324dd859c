package loop

import (
	"cmp"
	"context"
	"strings"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// inheritance is the work of an earlier run, which a resumed loop measures afresh.
type inheritance struct {
	from        journal.Run
	branch, tip string
}

// inherit finds an earlier run's branch, and puts that run's base in place of the user's files.
func (r *run) inherit(ctx context.Context, earlier *journal.Run, base *snapshot) (*inheritance, error) {
	if earlier == nil {
		return nil, nil
	}
	if earlier.ProposesFailingTest() {
		*base = snapshot{commit: earlier.Proposal.Commit}
		return nil, nil
	}
	// A resumed run that ended before it had a branch left the one before it as it was.
	for from, err := *earlier, error(nil); err == nil && from.Resumable(); from, err = r.Store.Read(from.Follows) {
		branch := cmp.Or(from.Branch(), fixBranch(from.Layers[0], from.ID))
		if tip, err := r.Commit(ctx, "refs/heads/"+branch); err == nil && from.BaseCommit != "" {
			return &inheritance{from, branch, tip}, r.returnToBase(ctx, from, tip, base)
		}
		if from.Follows == "" {
			break
		}
	}
	r.note("Run %s left no branch to go on from, so this run starts from your files.", earlier.ID)
	return nil, nil
}

func (r *run) returnToBase(ctx context.Context, from journal.Run, tip string, base *snapshot) error {
	if _, err := r.Git().Output(ctx, "merge-base", "--is-ancestor", from.BaseCommit, tip); err != nil {
		return Usagef("the branch of run %s no longer starts from that run's base; judge it with `truegreen verify`, or leave --resume out", from.ID)
	}
	since, err := r.Differences(ctx, from.BaseCommit, base.commit)
	if len(since) > 0 {
		r.note("Your files have changed since run %s. This run is judged against that run's base, and `truegreen apply` merges the two.", from.ID)
		base.sums = nil
	}
	base.commit = from.BaseCommit
	return err
}

// adopt judges the inherited branch as if an agent had just written it. Nothing that the earlier run measured is used.
func (f *fixLoop) adopt(ctx context.Context) error {
	if f.inherited == nil {
		return nil
	}
	from := f.inherited.from
	f.step("Measuring the branch of run %s again", from.ID)
	adopted := candidate{commit: f.inherited.tip}
	divided, err := f.divider.divide(ctx, adopted.commit)
	if err == nil && len(divided.editedTests) > 0 {
		f.note("The branch of run %s edits protected files, which were set aside: %s.", from.ID, strings.Join(divided.editedTests, ", "))
		if adopted.commit, err = workspace.CommitTree(ctx, f.Top, divided.product, f.base, "Take over the work of Truegreen run "+from.ID); err == nil {
			divided, err = f.divider.divide(ctx, adopted.commit)
		}
	}
	if err != nil || len(divided.productChanges) == 0 {
		return err
	}
	adopted.divided = divided
	if adopted.rerun, err = f.rerun(ctx, adopted.commit, divided); err != nil {
		return err
	}
	// The whole layer is gated first, so that no round is paid for on top of work that would be rolled back.
	if err := f.gateWhole(ctx, &adopted); err != nil {
		return err
	}
	account := f.account(&adopted)
	if len(account.Broke) > 0 {
		f.watch(account.Broke)
		f.disown(account.Broke)
		return nil
	}
	f.kept = append(f.kept, &attempt{candidate: adopted})
	f.note("This run goes on from the branch of run %s, which was measured again: %s.", from.ID, account)
	f.evidence.Findings = withFindings(f.evidence.Findings, f.divider.undismissed(trespassesOf(from))...)
	return nil
}

// settleInherited reports whether the inherited work leaves nothing to ask of the agent.
func (f *fixLoop) settleInherited(ctx context.Context) (done bool, err error) {
	if f.head() == nil {
		return false, nil
	}
	if err := f.moveBranch(ctx); err != nil || !f.nothingOpen() {
		return false, err
	}
	if err := f.graderReady(ctx); err != nil {
		return false, err
	}
	f.grade(ctx, f.base, f.headCommit(), f.standing().String())
	return len(f.objectionsTo(f.headCommit())) == 0, nil
}

// disown drops the inherited work, and leaves it to the earlier run.
func (f *fixLoop) disown(broke []result.Case) {
	f.note("The branch of run %s was not taken over, because with it %s.", f.inherited.from.ID, result.Harm(broke))
	f.lastHarm = broke
}

// takeBranchOver moves the earlier run's branch on to this run's head, if that holds its work.
func (f *fixLoop) takeBranchOver(ctx context.Context) error {
	if len(f.kept) == 0 || f.kept[0].round != 0 {
		return nil
	}
	earlier := f.inherited
	if tip, _ := f.Commit(ctx, "refs/heads/"+earlier.branch); tip != f.kept[0].commit || workspace.SetBranch(ctx, f.Top, earlier.branch, f.headCommit()) != nil {
		f.note("The branch %s is checked out, or holds edits that this run did not take, and was left as it is.", earlier.branch)
		return nil
	}
	own := f.branch
	f.branch = earlier.branch
	if err := workspace.DeleteBranch(ctx, f.Top, own); err != nil {
		f.note("The branch %s is no longer needed, but could not be deleted: %v", own, err)
	}
	return f.Store.Settle(earlier.from.ID, journal.Superseded)
}
