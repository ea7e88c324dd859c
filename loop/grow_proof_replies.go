package loop

import (
	"context"
	"slices"

	"truegreen/loop/internal/play"
	"truegreen/loop/result"
	"truegreen/scenarios/jsondoc"
)

// proveByReplies looks for a wrong reply that a scenario now rejects, and that passed before.
func (g *grower) proveByReplies(ctx context.Context, e *entry) error {
	scenarios := slices.DeleteFunc(slices.Clone(e.entrants), func(one *entrant) bool { return !g.check(one.cases[0].Check).Plays() })
	if len(scenarios) == 0 {
		return nil
	}
	at, err := g.workplace.checkOut(ctx, g.base)
	if err != nil {
		return err
	}
	before := g.survey.rehearse(ctx, at, func(result.Case) bool { return true })
	if at, err = g.workplace.checkOut(ctx, e.commit); err != nil {
		return err
	}
	for _, one := range scenarios {
		for _, now := range g.survey.rehearse(ctx, at, func(c result.Case) bool { return c.ID == one.cases[0].ID }) {
			missed, ok := missedBefore(before, now)
			better := one.proof == nil || turnID(missed) == g.target.ID && one.proof.gap != g.target.ID
			if ok && better && now.Verdict == play.Rejected && g.survey.rejectsRewording(ctx, at, now) {
				one.proof = &proof{gap: turnID(missed), fault: now.Wrong.Name + " to " + jsondoc.Show(now.Wrong.Turn.Asked)}
			}
		}
	}
	return ctx.Err()
}

// missedBefore returns the rehearsal in which a wrong reply used to pass: in that very scenario,
// in another that asks the same while none such objected, or in any while none at all objected.
func missedBefore(before []rehearsed, now rehearsed) (rehearsed, bool) {
	sameReply := func(old rehearsed) bool { return old.Wrong.Name == now.Wrong.Name && old.Wrong.Text == now.Wrong.Text }
	sameTurn := func(old rehearsed) bool { return old.Wrong == now.Wrong }
	for _, peers := range []func(rehearsed) bool{func(old rehearsed) bool { return sameTurn(old) && old.scenario.ID == now.scenario.ID }, sameTurn, sameReply} {
		is := func(verdict play.Verdict) func(rehearsed) bool {
			return func(old rehearsed) bool { return peers(old) && old.Verdict == verdict }
		}
		if slices.ContainsFunc(before, is(play.Rejected)) {
			break
		}
		if at := slices.IndexFunc(before, is(play.Accepted)); at >= 0 {
			return before[at], true
		}
	}
	return rehearsed{}, false
}
