package loop

import (
	"cmp"
	"context"
	"slices"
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

// runToResume returns nil unless the request resumes. A named loop goes on only from its own runs.
func (p Project) runToResume(request FixRequest, loop string) (*journal.Run, error) {
	if !request.Resume {
		return nil, nil
	}
	if request.File != "" || request.Case != "" {
		return nil, Usagef("--resume keeps the scope of the earlier run; leave --file and --case out")
	}
	fits := func(start journal.Start) bool {
		return start.Kind == journal.Fix && len(start.Layers) > 0 && (loop == "" || start.Loop == loop)
	}
	// `fix --resume WORD` names a layer or a run.
	onLayer := func(start journal.Start) bool {
		return fits(start) && (request.ResumeID == "" || start.Layers[0] == request.ResumeID)
	}
	for _, whole := range []func(journal.Run) bool{leftWork, journal.Run.Resumable} {
		if latest, found := p.Store.Latest(onLayer, whole); found {
			return &latest, nil
		}
	}
	waits := func(run journal.Run) bool { return run.ProposesFailingTest() && run.Settled == "" }
	if grown, found := p.Store.Latest(func(start journal.Start) bool { return start.Kind == journal.Grow }, waits); found && request.ResumeID+loop == "" {
		request.ResumeID = grown.ID
	}
	if request.ResumeID == "" {
		return nil, Usagef("there is no run to resume: none has stopped short of a verified result; leave --resume out")
	}
	id, err := p.Store.Resolve(request.ResumeID)
	if err != nil {
		return nil, UsageError{err}
	}
	earlier, err := p.Store.Read(id)
	switch {
	case err != nil:
		return nil, err
	case earlier.ProposesFailingTest() && loop == "" && (earlier.Settled == "" || earlier.Settled == journal.Applied):
		earlier.Loop, earlier.Scope = "", journal.Scope{}
	case earlier.Kind != journal.Fix:
		return nil, Usagef("run %s is a %s run; only a fix loop can be resumed", id, earlier.Kind)
	case !fits(earlier.Start):
		return nil, Usagef("run %s is no run of loop %q; resume it with `truegreen fix --resume %[1]s`", id, loop)
	case earlier.Running:
		return nil, Usagef("run %s is still running; follow it with `truegreen watch %[1]s`", id)
	case !earlier.Resumable():
		return nil, Usagef("run %s was %s, so there is nothing to resume; leave --resume out to start from your files", id, cmp.Or(string(earlier.Settled), string(earlier.Outcome)))
	}
	return &earlier, nil
}

// leftWork passes over a run that came to nothing, such as for a mistyped agent.
func leftWork(run journal.Run) bool {
	return run.Resumable() && (run.Branch() != "" || run.Crashed || run.Outcome == result.OutcomeCancelled)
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

// trespassesOf lists what a run's agent did outside its worktree, which a second look does not undo.
func trespassesOf(earlier journal.Run) []result.Finding {
	findings := slices.Clone(earlier.Findings)
	for _, round := range earlier.Rounds { // A run that crashed has them only there.
		findings = withFindings(findings, round.Findings...)
	}
	return slices.DeleteFunc(findings, func(f result.Finding) bool { return f.Code != leftWorktree })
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

// grownBefore finds the growth loop whose failing test a run, or one that it goes on from, was started for.
func (r *run) grownBefore(earlier *journal.Run) (journal.Run, bool) {
	if earlier == nil {
		return journal.Run{}, false
	}
	from := *earlier
	for from.Kind == journal.Fix {
		from, _ = r.Store.Read(from.Follows) // An unreadable run is of no kind.
	}
	return from, from.ProposesFailingTest()
}
