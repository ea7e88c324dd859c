package loop

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/agent"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// FixRequest says what to repair, and with what.
type FixRequest struct {
	Target
	// Agent is a name, and AgentCommand a shell command. With neither, the configured or remembered agent works.
	Agent, AgentCommand string
	// Remember keeps Agent for later runs in this repository.
	Remember bool
	// Rounds, Batch and the budgets are 0 for the named loop's own, or the default.
	Rounds, Batch int
	TimeBudget    time.Duration
	CostBudget    float64
	// DryRun stops after writing the first brief.
	DryRun bool
	// Resume goes on from the branch of the run ResumeID, or of the latest that stopped short.
	Resume   bool
	ResumeID string
	// Scheduled marks a request of the system's scheduler.
	Scheduled bool
}

// Fix plans a fix loop.
func (p Project) Fix(ctx context.Context, request FixRequest) (Job, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return Job{}, err
	}
	earlier, err := p.runToResume(request, "")
	if err != nil {
		return Job{}, err
	}
	if earlier != nil && earlier.Loop != "" { // Its criteria and its cap still hold.
		request.ResumeID = earlier.ID
		return p.RunLoop(ctx, earlier.Loop, request)
	}
	job, err := p.fixJob(ctx, s, config.Loop{}, request, earlier)
	return job.limited(config.Loop{}, request), err
}

// fixJob plans a fix loop that starts afresh or, if earlier is not nil, goes on from there.
func (p Project) fixJob(ctx context.Context, s setup, loop config.Loop, request FixRequest, earlier *journal.Run) (Job, error) {
	scope, err := p.loopScope(&s, loop, request.Target, earlier)
	if err != nil {
		return Job{}, err
	}
	if err := p.needRepository("the fix loop"); err != nil {
		return Job{}, err
	}
	start := journal.Start{Kind: journal.Fix, Layers: []string{scope.layer.Name}, Scope: scope.asked, MaxRounds: cmp.Or(request.Rounds, config.DefaultRounds)}
	if earlier != nil {
		start.Follows = earlier.ID
	}
	worker, err := p.loopAgent(ctx, s, request, earlier)
	if err != nil {
		return Job{}, err
	}
	if worker != nil {
		start.Agent = worker.Name()
	}
	if request.DryRun {
		start.Kind = journal.Brief
	}
	return p.job(s, start, func(ctx context.Context, r *run) (journal.End, error) {
		defer r.noteOutdatedConfig(r.configText())
		return r.fix(ctx, scope, worker, earlier)
	}), nil
}

func (r *run) fix(ctx context.Context, scope scope, worker agent.Agent, earlier *journal.Run) (journal.End, error) {
	if err := r.agentReady(ctx, worker); err != nil {
		return journal.End{}, err
	}
	base, err := r.snapshot(ctx)
	if err != nil {
		return journal.End{}, err
	}
	inherited, err := r.inherit(ctx, earlier, &base)
	if err != nil {
		return journal.End{}, err
	}
	r.journal.Record(journal.Event{Base: base.commit})
	trial, err := r.openTrial(ctx, scope, base.commit)
	if err != nil {
		return journal.End{}, err
	}
	defer trial.close()
	err = trial.gateBase(ctx, func(gate result.Gate) { r.measured(gate, base.fingerprint()) })
	if err != nil || len(trial.evidence.Wanted) == 0 {
		return journal.End{Verdict: result.Decide(trial.evidence)}, err
	}
	if err := trial.ruleOutMissingFiles(ctx, trial.evidence.Wanted, trial.workplace.Uncarried(ctx)); err != nil {
		return journal.End{}, err
	}

	loop := &fixLoop{trial: trial, agent: worker, maxRounds: r.start.MaxRounds, branch: fixBranch(scope.layer.Name, r.journal.ID()), inherited: inherited}
	loop.task = loop.brief
	if err := loop.adopt(ctx); err != nil {
		return journal.End{}, err
	}
	if r.start.Kind == journal.Brief {
		return loop.dryRun()
	}
	end, err := loop.work(ctx)
	// The branch is reported even after a cancel, so this outlives the run's context.
	ctx = context.WithoutCancel(ctx)
	known := base.fingerprint()
	if grown, ok := r.grownBefore(earlier); ok { // The user's files lack its tests, which are applied with the fix.
		loop.base, known = grown.Proposal.Base, cmp.Or(grown.Measured, &journal.Measurement{}).Fingerprint
	}
	return end, errors.Join(err, loop.takeBranchOver(ctx), loop.describe(ctx, &end, known))
}

func fixBranch(layer, runID string) string { return "truegreen/fix-" + slug(layer) + "-" + runID }

func (p Project) configText() []byte {
	text, _ := os.ReadFile(filepath.Join(p.Root, config.FileName)) // A missing file is as good as an empty one.
	return text
}

func (r *run) noteOutdatedConfig(atStart []byte) {
	if !bytes.Equal(atStart, r.configText()) {
		r.note("%s changed during this run, which kept the configuration that it started with and is now outdated.", config.FileName)
	}
}
