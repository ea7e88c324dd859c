package loop

import (
	"cmp"
	"context"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

func (p Project) streak(loop namedLoop) (streak journal.Streak, damaged error) {
	streak.Cap = cmp.Or(loop.FailureCap, config.DefaultFailureCap)
	streak.Failures, damaged = p.Store.Failures(loop.name)
	return streak, damaged
}

func refuseAtCap(name string, streak journal.Streak) error {
	if !streak.AtCap() {
		return nil
	}
	return Usagef("loop %q has stopped at its cap, after %s in a row. See why with `truegreen loops show %[1]s`, then start it again with `truegreen loops rearm %[1]s`",
		name, result.Plural(streak.Failures, "failed verification", "failed verifications"))
}

// count moves a named loop's count on from what the run found, so that nothing done to its file meanwhile lasts.
func (r *run) count(outcome result.Outcome) {
	counts := r.start.Kind.IsLoop() || r.start.Kind == journal.Accept && outcome.ExitCode() == 0
	if r.start.Loop == "" || !counts {
		return
	}
	if err := r.Store.SetFailures(r.start.Loop, outcome.Streak(r.start.Streak.Failures)); err != nil {
		r.note("The loop's failure count could not be kept: %v", err)
	}
}

// Rearm sets a loop's failed verifications in a row back to none.
func (p Project) Rearm(ctx context.Context, name string) (report.Card, error) {
	card, err := p.Loop(ctx, name)
	if err != nil {
		return card, err
	}
	if card.Last != nil && card.Last.Running { // Its end would write over the count.
		return card, Usagef("loop %q is running; re-arm it once run %s has ended", card.Name, card.Last.ID)
	}
	if err := p.Store.SetFailures(card.Name, 0); err != nil {
		return card, err
	}
	return p.Loop(ctx, name)
}
