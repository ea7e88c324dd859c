package loop

import (
	"context"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Accept plans the verifying of a fix again, with its proposal's tests in place of the base's.
func (p Project) Accept(ctx context.Context, earlier journal.Run) (Job, error) {
	switch {
	case earlier.Proposal == nil:
		return Job{}, Usagef("run %s has no proposal to accept", earlier.ID)
	case earlier.ProposesFailingTest():
		return Job{}, Usagef("the test that run %s proposes fails; `truegreen fix --resume %[1]s` repairs the code for it, and `git apply %s` takes it as it is", earlier.ID, earlier.Proposal.Patch)
	case earlier.Settled == journal.Discarded || earlier.Settled == journal.Superseded:
		return Job{}, Usagef("run %s was %s, and its proposal with it", earlier.ID, earlier.Settled)
	}
	job, err := p.retrialJob(ctx, earlier, earlier.Proposal.Base, earlier.Proposal.Commit)
	return job.gradedAs(earlier), err
}

// Dismiss sets findings of a run aside for good, and plans the judging of its
// change again. Again is false where there is nothing to judge again.
func (p Project) Dismiss(ctx context.Context, earlier journal.Run, ids []string) (job Job, again bool, err error) {
	for _, id := range ids {
		if !slices.ContainsFunc(earlier.Findings, func(f result.Finding) bool { return f.ID == id }) {
			return job, false, Usagef("run %s has no finding %q; `truegreen show %[1]s` lists them", earlier.ID, id)
		}
	}
	err = p.Store.Choose(func(choices *journal.Choices) {
		choices.Dismissed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(choices.Dismissed, ids))))
	})
	switch change := earlier.Change; {
	case err != nil || change == nil || earlier.Settled != "" || earlier.Kind == journal.Grow:
		return job, false, err
	case earlier.Kind != journal.Verify:
		job, err = p.retrialJob(ctx, earlier, change.Base, change.Commit)
	case earlier.Measured != nil:
		job, err = p.verifyJob(ctx, change.Base, "", earlier.Scope.Layer, earlier.ID)
	default:
		job, err = p.verifyJob(ctx, change.Base, change.Commit, earlier.Scope.Layer, earlier.ID)
	}
	return job.gradedAs(earlier), err == nil, err
}
