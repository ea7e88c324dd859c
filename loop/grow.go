package loop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/agent"
	"truegreen/loop/internal/mutants"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// GrowRequest says where to look for gaps, and who writes the tests.
type GrowRequest struct {
	FixRequest
	// List stops at the candidates, and needs no agent.
	List bool
	// SkipLive leaves out the checks that need a service or a model.
	SkipLive bool
	// MutationBudget is 0 for the named loop's own, or the default.
	MutationBudget time.Duration
}

// growth is a GrowRequest, resolved.
type growth struct {
	scope
	// omitted are the layer's checks that do not run.
	omitted  []layers.Check
	skipLive bool
	budget   time.Duration
}

// Grow plans a test-growth loop, or a survey of its candidates.
func (p Project) Grow(ctx context.Context, request GrowRequest) (Job, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return Job{}, err
	}
	job, err := p.growJob(ctx, s, config.Loop{}, request)
	return job.limited(config.Loop{}, request.FixRequest), err
}

func (p Project) growJob(ctx context.Context, s setup, loop config.Loop, request GrowRequest) (Job, error) {
	if request.Resume || request.Batch != 0 {
		return Job{}, Usagef("a growth loop takes one candidate a round, and remembers those that it has dealt with; leave --resume and --batch out")
	}
	plan, err := p.planGrowth(&s, loop, request)
	if err = cmp.Or(err, p.needRepository("the growth loop")); err != nil {
		return Job{}, err
	}
	start := journal.Start{Kind: journal.Survey, Layers: []string{plan.layer.Name}, Scope: plan.asked}
	var worker agent.Agent
	if !request.List {
		start.Kind, start.MaxRounds = journal.Grow, cmp.Or(request.Rounds, config.DefaultGrowthRounds)
		switch worker, err = p.testWriter(ctx, s, request.FixRequest); {
		case err != nil:
			return Job{}, err
		case worker != nil:
			start.Agent, start.AgentKey = worker.Name(), mutants.ID(worker.Name(), request.AgentCommand, s.config.Agent.Run)
		}
		if request.DryRun {
			start.Kind = journal.Brief
		}
	}
	return p.job(s, start, func(ctx context.Context, r *run) (journal.End, error) {
		defer r.noteOutdatedConfig(r.configText())
		return r.grow(ctx, plan, worker)
	}), nil
}

func (p Project) planGrowth(s *setup, loop config.Loop, request GrowRequest) (plan growth, err error) {
	own := cmp.Or(loop.Grow, &config.Growth{})
	plan.skipLive = request.SkipLive || own.SkipLive
	if plan.budget = cmp.Or(request.MutationBudget, own.MutationBudget.Or(config.DefaultMutationBudget)); request.List {
		plan.budget = cmp.Or(request.MutationBudget, request.TimeBudget, plan.budget)
	}
	isLive := func(check layers.Check) bool {
		return plan.skipLive && s.config.IsLive(check.Check, check.Needs, check.Models)
	}
	offline := slices.DeleteFunc(slices.Clone(s.layers), func(layer layers.Layer) bool {
		return !slices.ContainsFunc(layer.Checks, func(check layers.Check) bool { return !isLive(check) })
	})
	if len(offline) == 1 && request.Layer+request.File+request.Case+loop.Suite == "" {
		request.Layer = offline[0].Name
	}
	if plan.scope, err = p.loopScope(s, loop, request.Target, nil); err != nil {
		return plan, err
	}
	all := plan.layer.Checks
	plan.layer.Checks = nil
	for _, check := range all {
		if isLive(check) || request.List && check.Plays() { // A wrong reply needs no target.
			plan.omitted = append(plan.omitted, check)
		} else {
			plan.layer.Checks = append(plan.layer.Checks, check)
		}
	}
	return plan, nil
}

func (r *run) grow(ctx context.Context, plan growth, worker agent.Agent) (journal.End, error) {
	if r.start.Kind == journal.Grow {
		if err := r.agentReady(ctx, worker); err != nil {
			return journal.End{}, err
		}
	}
	base, err := r.snapshot(ctx)
	if err != nil {
		return journal.End{}, err
	}
	r.journal.Record(journal.Event{Base: base.commit})
	trial, err := r.openTrial(ctx, scope{layer: plan.layer}, base.commit)
	if err != nil {
		return journal.End{}, err
	}
	defer trial.close()
	survey := &survey{trial: trial, plan: plan, fingerprint: base.fingerprint()}
	if verdict, green, err := survey.gateBase(ctx); err != nil || !green {
		return journal.End{Verdict: verdict}, err
	}
	if err := survey.look(ctx); err != nil {
		return journal.End{}, err
	}
	if r.start.Kind == journal.Survey {
		return journal.End{Verdict: result.Verdict{Outcome: result.OutcomePassed, Reason: survey.reason()}}, nil
	}

	loop := &grower{survey: survey, fixLoop: &fixLoop{trial: trial, agent: worker, maxRounds: r.start.MaxRounds, branch: growBranch(r.journal.ID())}}
	loop.task, loop.assign = loop.brief, loop.assignTests
	if r.start.Kind == journal.Brief {
		return loop.dryRun(ctx)
	}
	end, err := loop.work(ctx)
	trial.base = base.commit
	// The branch is reported even after a cancel, so this outlives the run's context.
	return end, errors.Join(err, loop.describe(context.WithoutCancel(ctx), &end, base.fingerprint()))
}

func growBranch(runID string) string { return "truegreen/grow-" + runID }
