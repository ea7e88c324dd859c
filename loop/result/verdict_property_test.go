package result

import (
	"math/rand/v2"
	"testing"
)

func sometimesNarrow(random *rand.Rand, gate Gate) Gate {
	gate.Whole = random.IntN(10) > 0
	return gate
}

func sometimesFindings(random *rand.Rand) []Finding { return make([]Finding, random.IntN(10)/9) }

func TestNoSubmissionIsVerifiedWithoutAWholeGateAndAFixSeenTwice(t *testing.T) {
	random, verified := rand.New(rand.NewPCG(3, 4)), 0
	for range 20_000 {
		s := Submission{
			Base: randomGate(random, 60), Before: randomGate(random, 60), Repeat: randomGate(random, 90), Findings: sometimesFindings(random),
			Submitted: sometimesNarrow(random, randomGate(random, 90)), Held: sometimesNarrow(random, randomGate(random, 90)),
		}
		verdict := Judge(s)
		if verdict.Outcome != OutcomeVerified {
			continue
		}
		verified++
		base, before, now, again := s.Base.ByID(), s.Before.ByID(), s.Submitted.ByID(), s.Repeat.ByID()
		sound := s.Submitted.Whole && s.Held.Whole && s.Submitted.Checks[0].State == Completed && len(s.Findings) == 0 && len(verdict.Fixed) > 0
		for _, id := range verdict.Fixed {
			if id != "!fault" { // One that is gone has no status to show.
				sound = sound && (base[id].Status.Red() || before[id].Status.Red()) && now[id].Status == Passed && again[id].Status == Passed
			}
		}
		for id, c := range now {
			sound = sound && (c.Status != Failed || base[id].Status.Red())
		}
		if !sound {
			t.Fatalf("verified, with %v fixed:\n%+v", verdict.Fixed, s)
		}
	}
	if verified < 1000 {
		t.Errorf("only %d of the drawn runs were verified, too few to show anything", verified)
	}
}

func TestNoGrowthIsVerifiedWithoutAWholeCleanGateAndACatch(t *testing.T) {
	random, verified := rand.New(rand.NewPCG(5, 6)), 0
	for range 5000 {
		final := sometimesNarrow(random, randomGate(random, 90))
		g := Growth{Rounds: 1, Final: &final, Catches: make([]Catch, random.IntN(3)), Failing: make([]Case, random.IntN(10)/9), Findings: sometimesFindings(random)}
		if DecideGrowth(g).Outcome != OutcomeVerified {
			continue
		}
		verified++
		if !final.Whole || final.Checks[0].State != Completed || len(final.Red())+len(g.Failing)+len(g.Findings) > 0 || len(g.Catches) == 0 {
			t.Fatalf("verified:\n%+v\n%+v", g, final)
		}
	}
	if verified < 500 {
		t.Errorf("only %d of the drawn runs were verified, too few to show anything", verified)
	}
}
