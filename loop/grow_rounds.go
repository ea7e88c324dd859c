package loop

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// plateau is how many rounds in a row may be refused.
const plateau = 3

// grower gives an agent one gap a round. Its base moves on with each round that is accepted.
type grower struct {
	*fixLoop
	survey *survey
	// target is the gap of the round under way.
	target *gap
	growth result.Growth
	// grown holds the cases of the accepted tests.
	grown []result.Case
	// missed says of each mutant that was tried on all of the base's tests whether they passed.
	missed map[string]bool
}

// rejection is the reason why a round's tests are not kept, with the step that they failed.
type rejection struct {
	step result.GrowthStep
	why  string
}

func (r *rejection) Error() string { return r.why }

func (g *grower) work(ctx context.Context) (end journal.End, err error) {
	if g.desk, err = g.takeWorkplace(ctx, "agent"); err != nil {
		return end, err
	}
	defer g.desk.release()
	for err == nil && g.offer == nil && g.mayGoOn() {
		if g.onPlateau() {
			g.stopped = "it stopped on a plateau"
			break
		}
		if g.target, err = g.nextGap(ctx); err != nil || g.target == nil {
			break
		}
		err = g.round(ctx)
	}
	if g.target == nil && g.stopped == "" {
		g.growth.Idle = g.survey.reason()
	}
	g.growth.Rounds, g.growth.Findings = len(g.rounds), g.evidence.Findings
	end.Verdict = result.DecideGrowth(g.growth)
	if g.growth.Final != nil {
		end.Final = new(g.survey.partial(*g.growth.Final))
	}
	return end, err
}

func (g *grower) onPlateau() bool {
	return len(g.rounds) >= plateau && !slices.ContainsFunc(g.rounds[len(g.rounds)-plateau:], func(round journal.Round) bool { return round.Progress })
}

// patience is how long one search may go on. It is looked at only between runs, and allows for a few of the whole layer.
func (g *grower) patience() time.Duration {
	return max(g.survey.plan.budget, config.DefaultMutationBudget, time.Duration(5*g.evidence.Base.Seconds()*float64(time.Second)))
}

var givesUp = regexp.MustCompile(`(?m)^[\s*_>#-]*` + hopelessMark)

// round gives the agent one turn, and keeps its tests if they are proven.
func (g *grower) round(ctx context.Context) error {
	began := time.Now()
	round := journal.Round{Number: len(g.rounds) + 1, Fate: journal.RolledBack, Candidate: &g.target.Gap}
	submitted, reply, err := g.turn(ctx, &round)
	if err != nil {
		return err
	}
	if len(round.Files) == 0 {
		round.Fate, err = journal.Unchanged, &rejection{result.Collected, "no test was written"}
	} else {
		err = g.judgeRound(ctx, &round, submitted)
	}
	switch refused := new(rejection); {
	case errors.As(err, &refused):
		g.growth.Refusal, _, _ = strings.Cut(refused.why, "\n")
		round.Measured, round.Criteria, err = "refused: "+refused.why, refused.step.Criteria(), nil
		if g.offer != nil {
			round.Measured = refused.why
		}
		if givesUp.MatchString(reply.Claim) {
			round.Disputed = []string{g.target.ID}
		}
	case err != nil: // The turn was paid for, and its claim and patch are worth keeping.
		round.Measured = "not judged, because the run ended first"
	}
	round.Seconds = time.Since(began).Seconds()
	g.rounds = append(g.rounds, round)
	g.record(round)
	g.survey.memory.learn(round)
	return err
}

// judgeRound takes the steps of acceptance. It returns a *rejection at the first that fails.
func (g *grower) judgeRound(ctx context.Context, round *journal.Round, submitted string) error {
	entry, err := g.admit(ctx, round, submitted)
	if err != nil {
		return err
	}
	if err := g.examine(ctx, round, entry); err != nil {
		return err
	}
	if err := g.prove(ctx, round.Number, entry); err != nil {
		return err
	}
	if entry, err = g.withoutIdlers(ctx, round, entry); err != nil {
		return err
	}
	checked, disarmed, err := g.canaries(ctx, entry.commit, entry.neighbours())
	if disarmed = g.divider.undismissed(disarmed); err != nil || len(disarmed) > 0 {
		return g.refuseFor(round, disarmed, err)
	}
	g.growth.Canary = checked && (g.growth.Canary || g.head() == nil)
	return g.keep(ctx, round, entry)
}

// keep puts a round on the branch, and makes it the base of the next.
func (g *grower) keep(ctx context.Context, round *journal.Round, entry *entry) (err error) {
	var proofs []string
	for _, e := range entry.entrants {
		if e.proof != nil {
			catch := result.Catch{Case: e.cases[0].ID, Name: e.name(), Declared: e.cases[0].Declared, Gap: e.proof.gap, Fault: e.proof.fault}
			round.Catches, proofs = append(round.Catches, catch), append(proofs, catch.Name+" catches "+catch.Fault)
			round.Closed, g.grown = append(round.Closed, catch.Gap), append(g.grown, e.cases...)
		}
	}
	round.Fate, round.Commit, round.Progress, round.Criteria = journal.Kept, entry.commit, true, result.Accepted.Criteria()
	round.Measured = "accepted: " + strings.Join(proofs, "; ")
	g.growth.Catches, g.growth.Final = append(g.growth.Catches, round.Catches...), &entry.whole
	g.kept = append(g.kept, &attempt{candidate{commit: entry.commit, whole: &entry.whole}, round.Number})
	// A scenario that rejects one wrong reply may still pass another.
	round.Closed = slices.DeleteFunc(round.Closed, func(id string) bool { return g.survey.gap(id).wrongs != nil })
	for _, id := range round.Closed {
		g.close(id)
	}

	g.base, g.evidence.Base, g.missed = entry.commit, entry.whole, nil
	next, err := g.openDivider(ctx, g.base, g.layer, entry.whole.Cases())
	if err != nil {
		return err
	}
	g.divider.close()
	g.divider = next
	return g.moveBranch(ctx)
}
