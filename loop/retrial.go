package loop

import (
	"cmp"
	"context"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

func (p Project) retrialJob(ctx context.Context, earlier journal.Run, base, commit string) (Job, error) {
	settings, err := p.configAt(ctx, base)
	if err != nil {
		return Job{}, err
	}
	if earlier.Kind == journal.Improve || settings.Loops[earlier.Loop].Score != "" {
		return p.rescoreJob(settings, earlier)
	}
	start := journal.Start{Kind: journal.Accept, Layers: earlier.Layers, Scope: earlier.Scope, Agent: earlier.Agent, Follows: earlier.ID}
	return Job{project: p, config: settings, start: start, work: func(ctx context.Context, r *run) (journal.End, error) {
		if earlier.Measured != nil { // The user's own files are as they were.
			r.measured(earlier.Measured.Gate, earlier.Measured.Fingerprint)
		}
		end, err := r.retrial(ctx, earlier, base, commit)
		if err != nil || end.Outcome == result.OutcomeError {
			return end, err
		}
		return end, r.takeOver(ctx, &end, earlier, base, commit)
	}}, nil
}

// retrial judges a commit as the fix loop would, taking its tests as accepted.
func (r *run) retrial(ctx context.Context, earlier journal.Run, base, commit string) (journal.End, error) {
	trial, err := r.openTrial(ctx, scope{asked: earlier.Scope}, base)
	if err != nil {
		return journal.End{}, err
	}
	defer trial.close()
	if err := trial.rebase(ctx, earlier, commit); err != nil {
		return journal.End{}, err
	}
	if err := trial.gateBase(ctx, func(result.Gate) {}); err != nil || trial.divider == nil {
		return journal.End{Verdict: result.Decide(trial.evidence)}, err
	}
	change := candidate{commit: commit}
	if change.divided, err = trial.divider.divide(ctx, commit); err != nil {
		return journal.End{}, err
	}
	trial.evidence.Findings = trial.divider.undismissed(trespassesOf(earlier))
	if change.rerun, err = trial.look(ctx, commit, change.divided, selectCases(trial.evidence.Wanted)); err != nil {
		return journal.End{}, err
	}
	if err := trial.weigh(ctx, &change); err != nil {
		return journal.End{}, err
	}
	return journal.End{Verdict: result.Decide(trial.evidence), Final: change.whole}, nil
}

// rebase finds the earlier run's layer and scope, and moves the trial's base to the old product with the commit's tests.
func (t *trial) rebase(ctx context.Context, earlier journal.Run, commit string) error {
	at, err := t.workplace.checkOut(ctx, t.base)
	if err != nil {
		return err
	}
	if t.layer, err = layers.Named(withStack(layers.Resolve(t.config, at.Checkout), at.Checkout, earlier.Scope), earlier.Layers[0]); err != nil {
		return err
	}
	t.flakes = t.knownFlakes(earlier.Layers)
	divider, err := t.openDivider(ctx, t.base, t.layer, earlier.Gate().Cases())
	if err != nil {
		return err
	}
	defer divider.close()
	divided, err := divider.divide(ctx, commit)
	if err != nil {
		return err
	}
	if t.base, err = workspace.CommitTree(ctx, t.Top, divided.tests, t.base, "Take the accepted tests"); err != nil {
		return err
	}
	if at, err = t.workplace.checkOut(ctx, t.base); err != nil || earlier.Scope.Case != "" {
		return err
	}
	if earlier.Scope.File != "" {
		t.scope.selected = selectFile(at.Checkout, t.layer, earlier.Scope.File)
		return nil
	}
	t.scope.selected, err = selectArea(at.Checkout, t.layer, earlier.Scope)
	return err
}

// takeOver moves an earlier run's branch, and what is left of its proposal, to this run.
func (r *run) takeOver(ctx context.Context, end *journal.End, earlier journal.Run, base, commit string) (err error) {
	if end.Change, err = r.change(ctx, base, commit); err != nil {
		return err
	}
	if end.Change.Branch = earlier.Branch(); end.Change.Branch == "" {
		end.Change.Branch = fixBranch(earlier.Layers[0], earlier.ID)
	}
	if earlier.Measured != nil {
		applied := cmp.Or(earlier.Change, &journal.Change{}).Fingerprint
		end.Change.Fingerprint = r.fingerprintAfter(ctx, end.Change, earlier.Measured.Fingerprint, applied)
	}
	if earlier.Proposal != nil && earlier.Proposal.Commit != commit {
		end.Proposal = earlier.Proposal
	}
	if err := workspace.SetBranch(ctx, r.Top, end.Change.Branch, commit); err != nil {
		return err
	}
	return r.Store.Settle(earlier.ID, journal.Superseded)
}
