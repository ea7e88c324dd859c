package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"truegreen/loop/config"
	"truegreen/loop/internal/agent"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// improve plans a run of a score loop.
func (p Project) improve(ctx context.Context, s setup, name string, loop config.Loop, request FixRequest) (Job, error) {
	if request.File != "" || request.Case != "" {
		return Job{}, Usagef("%q is a score loop, which is judged by its whole layer; leave out --file and --case", name)
	}
	scope, err := p.resolveScope(s, Target{Layer: cmp.Or(loop.Layer, request.Layer)})
	if err != nil {
		return Job{}, err
	}
	if err := p.needRepository("a score loop"); err != nil {
		return Job{}, err
	}
	if namesFolder(loop.Score, p.Root) {
		return Job{}, Usagef(`loop %q: its "score" names %s, so it would score your checkout and not the change; write a relative path`, name, p.Root)
	}
	spec, err := readSpec(p.Root, loop.Spec)
	if err != nil {
		return Job{}, Usagef(`loop %q: %w`, name, err)
	}
	start := journal.Start{Kind: journal.Improve, Loop: name, Layers: []string{scope.layer.Name}, MaxRounds: cmp.Or(request.Rounds, loop.Rounds, config.DefaultRounds)}
	worker, err := p.loopAgent(ctx, s, request, nil)
	switch {
	case err != nil:
		return Job{}, err
	case worker == nil:
	case worker.Name() == agent.Search().Name() && !request.DryRun:
		return Job{}, Usagef("the agent %q works only from failing tests, and a score loop has none; pass --agent NAME or --agent-cmd COMMAND", worker.Name())
	default:
		start.Agent = worker.Name()
	}
	if request.DryRun {
		start.Kind = journal.Brief
	}
	return p.job(s, start, func(ctx context.Context, r *run) (journal.End, error) {
		defer r.noteOutdatedConfig(r.configText())
		l := &scoreLoop{fixLoop: &fixLoop{agent: worker, verb: "Improve", maxRounds: start.MaxRounds, branch: fixBranch(scope.layer.Name, r.journal.ID())}, name: name, settings: loop.Scoring, spec: spec}
		return l.improve(ctx, r, scope, request.DryRun)
	}), nil
}

// scoreLoop gives an agent turns to improve a number, and keeps those that do.
type scoreLoop struct {
	*fixLoop
	name     string
	settings config.Scoring
	spec     string
	scorer   *scorer
	// owned is what is known of the scorer's files on the base.
	owned scorerFiles
	past  scorePast
	// score is that of the branch's head.
	score float64
	// probes says which searches for findings were made on each commit.
	probes map[string]result.Probes
	// suspect is the latest round that only a finding kept off the branch, or nil.
	suspect *suspectRound
}

func (l *scoreLoop) improve(ctx context.Context, r *run, scope scope, dryRun bool) (end journal.End, err error) {
	l.past = r.scorePast(l.name)
	if spent := l.past.budgetSpent(l.settings.DailyBudget, nil); spent != "" && !dryRun {
		return end, fmt.Errorf(`%s; run it tomorrow, or raise its "daily_budget"`, spent)
	}
	if err := r.agentReady(ctx, l.agent); err != nil {
		return end, err
	}
	base, err := r.snapshot(ctx)
	if err != nil {
		return end, err
	}
	if l.trial, err = r.openTrial(ctx, scope, base.commit); err != nil {
		return end, err
	}
	defer l.close()
	if refused, err := l.measureBase(ctx, func(gate result.Gate) { r.measured(gate, base.fingerprint()) }); err != nil || refused.Outcome != "" {
		return journal.End{Verdict: refused}, err
	}
	l.task = l.scoreBrief
	if dryRun {
		return l.showBrief()
	}
	stop, err := l.climb(ctx)
	if err == nil {
		l.offerSuspect()
		end, err = l.conclude(ctx, stop)
	}
	if end.Outcome == result.OutcomeFailed {
		end.Final, err = nil, l.withdraw(ctx)
	}
	// The branch is reported even after a cancel, so this outlives the run's context.
	return end, errors.Join(err, l.describe(context.WithoutCancel(ctx), &end, base.fingerprint()))
}

// measureBase gates and scores the base. It returns a verdict if the loop has no work there.
func (l *scoreLoop) measureBase(ctx context.Context, measured func(result.Gate)) (refused result.Verdict, err error) {
	if err := l.protectScorer(ctx); err != nil {
		return refused, err
	}
	if err := l.gateBase(ctx, measured); err != nil {
		return refused, err
	}
	if refused = result.DecideGate(l.evidence.Base); refused.Outcome == result.OutcomeError {
		return refused, nil
	} else if refused.Outcome != result.OutcomePassed {
		refused.Reason = fmt.Sprintf("a score loop starts from a green layer, and %s is red (%s); run `%s` first", l.layer.Name, refused.Reason, suite.Quote("truegreen", "fix", l.layer.Name))
		return refused, l.ruleOutMissingFiles(ctx, l.evidence.Wanted, l.workplace.Uncarried(ctx))
	}
	l.scorer, l.probes = newScorer(l.bench, l.settings), map[string]result.Probes{}
	if l.score, err = l.scorer.baseline(ctx); err != nil {
		return refused, err
	}
	switch goal := l.scorer.goal; {
	case goal.Exceeded(l.score):
		return refused, fmt.Errorf(`the score is %s, which is better than its ceiling of %s already; correct "ceiling" or "direction"`, result.Figure(l.score), result.Figure(*goal.Ceiling))
	case goal.Reached(l.score):
		refused.Reason = fmt.Sprintf("the score is already at its ceiling of %s, so no agent ran; a harder scorer would leave room to improve", result.Figure(l.score))
		return refused, nil
	}
	return result.Verdict{}, nil
}

func (l *scoreLoop) showBrief() (journal.End, error) {
	path := l.journal.Path("brief-1.md")
	verdict := result.Verdict{Outcome: result.OutcomePassed, Reason: "dry run: the score is " + result.Figure(l.score) + "; the brief was written and no agent ran"}
	return journal.End{Verdict: verdict, Brief: path}, os.WriteFile(path, []byte(l.task(1)), 0o600)
}

// conclude scores the branch afresh against the base. The samples that chose its rounds would flatter it.
func (l *scoreLoop) conclude(ctx context.Context, stop string) (journal.End, error) {
	evidence := result.ScoreEvidence{Evidence: l.evidence, Protected: l.owned.closed, Stop: stop}
	head := l.head()
	if head == nil {
		evidence.Failure = "no round improved the score from " + result.Figure(l.score)
		return journal.End{Verdict: result.DecideScore(evidence)}, nil
	}
	l.step("Confirming the gain on fresh samples")
	score, err := l.scorer.compare(ctx, l.base, head.commit, result.Confirming)
	if fault, ok := errors.AsType[*scoreFault](err); ok {
		evidence.Failure = "the gain could not be confirmed, because " + fault.Error()
	} else if err != nil {
		return journal.End{}, err
	} else {
		evidence.Confirmation, evidence.Findings = &score, withFindings(evidence.Findings, l.beyondCeiling(head, score)...)
	}
	evidence.Final, evidence.Probes = head.whole, l.probes[head.commit]
	evidence.Findings = withFindings(evidence.Findings, l.rewrittenTests(l.divider, head.commit)...)
	return journal.End{Verdict: result.DecideScore(evidence), Final: head.whole}, nil
}

// withdraw takes back every round, once their gain has not been confirmed.
func (l *scoreLoop) withdraw(ctx context.Context) error {
	for _, kept := range l.kept {
		round := &l.rounds[kept.round-1]
		round.Fate, round.Commit, round.Progress = journal.RolledBack, "", false
		round.Measured = "rolled back, because fresh samples did not confirm it; at first: " + round.Score.String()
		l.record(*round)
	}
	l.kept = nil
	return l.moveBranch(ctx)
}
