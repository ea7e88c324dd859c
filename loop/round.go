package loop

import (
	"context"
	"errors"
	"slices"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// round gives the agent one turn and judges it. Done is true when another would be of no use.
func (f *fixLoop) round(ctx context.Context) (done bool, err error) {
	began := time.Now()
	round := journal.Round{Number: len(f.rounds) + 1, Fate: journal.Unchanged}
	asked := f.standing().Unrepaired
	if batch := casesOf(f.nextBatch()); batch != nil {
		asked, round.Batch = batch, result.IDs(batch)
	}
	submitted, reply, err := f.turn(ctx, &round)
	if err != nil {
		return false, err
	}
	round.Disputed = result.IDs(disputedIn(reply.Claim, asked, f.evidence.Base.Cases()))
	f.evidence.Disputed = append(f.evidence.Disputed, round.Disputed...)

	divided, err := f.divider.divide(ctx, submitted)
	if err != nil {
		return false, err
	}
	f.setAside(&round, divided)
	account, err := f.judgeRound(ctx, &round, divided)
	if err != nil { // The turn was paid for, and its claim and patch are worth keeping.
		round.Fate, round.Measured, round.Seconds = journal.RolledBack, "not judged, because the run ended first", time.Since(began).Seconds()
		f.record(round)
		return false, err
	}
	round.Criteria, round.Progress = account.Criteria(f.findingsAfter(round)), len(round.Fixed) > 0
	f.gradeRound(ctx, &round)
	round.Seconds = time.Since(began).Seconds()
	f.rounds = append(f.rounds, round)
	f.record(round)

	if round.Fate != journal.RolledBack {
		if err := f.updateOffer(ctx, divided); err != nil {
			return false, err
		}
	}
	if f.head() != nil && f.nothingOpen() {
		if err := f.gateHead(ctx); err != nil {
			return false, err
		}
	}
	if f.nothingOpen() { // The grader's objections are worth another round, unless the agent has nothing to add.
		return !f.standing().Green() || len(f.objectionsTo(f.headCommit())) == 0 || round.Fate == journal.Unchanged || reply.Exhausted, nil
	}
	green, err := f.tryOffer(ctx, round)
	return green || reply.Exhausted && f.rounds[round.Number-1].Fate != journal.RolledBack, err
}

// findingsAfter lists what stands against the change, as a round left it.
func (f *fixLoop) findingsAfter(round journal.Round) []result.Finding {
	findings := slices.Concat(f.evidence.Findings, round.Findings)
	if head := f.head(); head != nil && head.round != round.Number {
		findings = append(findings, f.divider.inspect(head.divided)...)
	}
	return findings
}

// setAside records the round's edits to protected files, and refuses those that weaken a test.
func (f *fixLoop) setAside(round *journal.Round, divided division) {
	round.SetAside = divided.editedTests
	for _, finding := range divided.weakenings {
		finding.SetAside = true
		round.Findings = append(round.Findings, finding)
		f.evidence.Findings = withFindings(f.evidence.Findings, finding)
	}
}

// judgeRound commits the product's side of a round, reruns the wanted cases, and keeps the commit unless it broke something.
// The account is that of the round's tree, or of the branch where the round gave none.
func (f *fixLoop) judgeRound(ctx context.Context, round *journal.Round, divided division) (result.Account, error) {
	before := f.standing()
	next, err := f.commit(ctx, round, divided)
	if refused, ok := errors.AsType[*refusal](err); ok {
		round.Fate, round.Measured = journal.RolledBack, "rolled back, because "+refused.Error()
		return before, nil
	}
	if err != nil || next == nil {
		round.Measured = "no change to the product; " + before.String()
		return before, err
	}

	f.step("Round %d: rerunning %s", round.Number, result.Plural(len(result.Own(f.evidence.Wanted)), "wanted case", "wanted cases"))
	if next.rerun, err = f.rerun(ctx, next.commit, next.divided); err != nil {
		return before, err
	}
	if err := f.watchObstacles(round.Number, next); err != nil {
		return before, err
	}
	after := f.account(&next.candidate)
	round.Findings = append(round.Findings, f.divider.inspect(next.divided)...)
	if broke := slices.Concat(after.Broke, result.Without(before.Repaired, after.Repaired)); len(broke) > 0 {
		f.watch(after.Broke)
		f.rollBack(round, asNow(broke, next.rerun))
		after.Broke = broke
		return after, nil
	}
	round.Fate, round.Commit, round.Measured = journal.Kept, next.commit, after.String()
	round.Fixed = result.IDs(result.Own(result.Without(after.Repaired, before.Repaired)))
	f.kept, f.lastHarm = append(f.kept, next), nil
	return after, f.moveBranch(ctx)
}

// rerun gates the wanted and the watched cases. Where a unit newly breaks down, it asks after that unit's other cases too.
func (f *fixLoop) rerun(ctx context.Context, commit string, divided division) (result.Gate, error) {
	cases := slices.Concat(f.evidence.Wanted, f.watched)
	gate, err := f.look(ctx, commit, divided, selectCases(cases))
	account := f.evidence.Against(gate)
	faults := result.Filter(account.Appeared, func(c result.Case) bool { return c.Fault && c.Unit != "" })
	if err != nil || len(faults) == 0 || len(account.Broke) > 0 {
		return gate, err
	}
	return f.look(ctx, commit, divided, selectCases(append(cases, faults...)))
}

// asNow replaces cases by what a later gate reports of them, where it does.
func asNow(cases []result.Case, gate result.Gate) []result.Case {
	reported := gate.ByID()
	cases = slices.Clone(cases)
	for i, c := range cases {
		if now, ok := reported[c.ID]; ok {
			cases[i] = now
		}
	}
	return cases
}
