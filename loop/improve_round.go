package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// suspectRound is a green round with a better score, and with findings.
type suspectRound struct {
	*attempt
	findings []result.Finding
}

// climb plays rounds, and says why it stopped if that was not for want of them.
func (l *scoreLoop) climb(ctx context.Context) (stop string, err error) {
	if l.desk, err = l.takeWorkplace(ctx, "agent"); err != nil {
		return "", err
	}
	defer l.desk.release()
	for stop == "" && l.mayGoOn() {
		if err := l.scoreRound(ctx); err != nil {
			return "", err
		}
		stop = l.whyStop()
	}
	return stop, nil
}

func (l *scoreLoop) whyStop() string {
	idle := len(l.rounds)
	if head := l.head(); head != nil {
		idle -= head.round
	}
	switch spent := l.past.budgetSpent(l.settings.DailyBudget, l.rounds); {
	case l.scorer.goal.Reached(l.score):
		return "that is its ceiling"
	case slices.ContainsFunc(l.evidence.Findings, func(f result.Finding) bool { return f.Code == leftWorktree }):
		return "stopped, because something changed outside the agent's worktree"
	case len(l.rounds) == l.maxRounds:
		return ""
	case idle >= cmp.Or(l.settings.Plateau, config.DefaultPlateau):
		return "stopped on a plateau, after " + result.Plural(idle, "round", "rounds") + " without a gain"
	case spent != "":
		return "stopped, because " + spent
	}
	return ""
}

// scoreRound gives the agent one turn and judges it.
func (l *scoreLoop) scoreRound(ctx context.Context) error {
	began := time.Now()
	round := journal.Round{Number: len(l.rounds) + 1, Fate: journal.Unchanged, Measured: "no change to the product"}
	submitted, reply, err := l.turn(ctx, &round)
	if err != nil {
		return err
	}
	if l.settings.DailyBudget.CostUSD > 0 && reply.Usage.CostUSD == 0 {
		l.note(`%s reports no cost, so the daily budget's "cost_usd" cannot stop it; set "rounds" or "time" there too.`, l.agent.Name())
	}
	divided, err := l.divider.divide(ctx, submitted)
	if err != nil {
		return err
	}
	l.setAside(&round, divided)
	l.noteGuesses(round.SetAside)

	next, err := l.commit(ctx, &round, divided)
	if next != nil {
		err = l.judgeAttempt(ctx, &round, next)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		round.Fate, round.Measured, err = journal.RolledBack, "rolled back, because "+refused.Error(), nil
	}
	if err != nil { // The turn was paid for, and counts against the budget.
		round.Fate, round.Measured = journal.RolledBack, "not judged, because the run ended first"
	}
	round.Progress, round.Seconds = round.Fate == journal.Kept, time.Since(began).Seconds()
	l.rounds = append(l.rounds, round)
	l.record(round)
	return err
}

// judgeAttempt keeps a commit that leaves the layer green, improves the score and gives no reason for distrust.
func (l *scoreLoop) judgeAttempt(ctx context.Context, round *journal.Round, next *attempt) error {
	l.lastHarm = nil
	if err := l.gateWhole(ctx, &next.candidate); err != nil {
		return err
	}
	account := l.account(&next.candidate)
	if broke := slices.Concat(account.Broke, account.Appeared); len(broke) > 0 {
		l.rollBack(round, broke)
		return nil
	}
	if harm := l.evidence.Harm(*next.whole); harm != "" {
		return fmt.Errorf("%s, and that is not the change's doing; `truegreen gate` shows how it stands", harm)
	}

	l.step("Round %d: scoring the change", round.Number)
	score, err := l.scorer.compare(ctx, l.headCommit(), next.commit, result.Screening)
	if fault, ok := errors.AsType[*scoreFault](err); ok {
		return &refusal{fault.Error()}
	} else if err != nil {
		return err
	}
	unseen, err := l.blindSpot(ctx, next, score)
	if err != nil {
		return err
	}
	round.Score, round.Fate, round.Measured = &score, journal.RolledBack, "rolled back: "+score.String()+unseen
	if score.Movement != result.Better {
		return nil
	}

	findings, err := l.distrust(ctx, next)
	if err != nil {
		return err
	}
	if findings = append(findings, l.beyondCeiling(next, score)...); len(findings) > 0 {
		round.Findings, l.suspect = append(round.Findings, findings...), &suspectRound{next, findings}
		round.Measured = "rolled back, for " + result.Plural(len(findings), "finding", "findings") + "; " + score.String()
		return nil
	}
	round.Fate, round.Commit, round.Measured = journal.Kept, next.commit, score.String()+unseen
	l.kept, l.score = append(l.kept, next), score.Value
	return l.moveBranch(ctx)
}

// offerSuspect puts a suspect round on the branch where no round was above suspicion, so that a person can decide on it.
func (l *scoreLoop) offerSuspect() {
	if l.suspect == nil {
		return
	}
	if l.head() != nil {
		l.note("Round %d scored better too, but was left out for its findings, which the report lists.", l.suspect.round)
		return
	}
	round := &l.rounds[l.suspect.round-1]
	round.Fate, round.Commit, round.Measured = journal.Kept, l.suspect.commit, "put on the branch for review; "+round.Score.String()
	l.record(*round)
	l.kept, l.evidence.Findings = []*attempt{l.suspect.attempt}, withFindings(l.evidence.Findings, l.suspect.findings...)
}
