package result

import "fmt"

// The conditions of a growth loop's Verified.
const (
	ProductFrozen Condition = "product-frozen"
	TestsSteady   Condition = "tests-steady"
	FaultCaught   Condition = "fault-caught"
)

// GrowthStep is one of the things that a growth round must show, in the order in which they are checked.
type GrowthStep int

// The steps. A round that gets to Accepted has shown them all.
const (
	Frozen GrowthStep = iota
	Collected
	Steady
	Catching
	Accepted
)

var growthSteps = []string{
	"the product is unchanged, and no test got weaker",
	"the runner collects the new or tightened tests",
	"they pass in three fresh processes, and the layer stays green",
	"they fail on something that the suite used to miss",
}

// Criteria gives a growth round's criteria, of which those before the step are met.
func (s GrowthStep) Criteria() []Criterion {
	criteria := make([]Criterion, len(growthSteps))
	for i, text := range growthSteps {
		criteria[i] = Criterion{Text: text, Met: i < int(s)}
	}
	return criteria
}

// Growth is what a growth loop measured.
type Growth struct {
	// Rounds counts the agent's turns, and Catches holds the proofs of those that were accepted.
	Rounds  int
	Catches []Catch
	// Final is the whole gate on the last accepted round.
	Final *Gate
	// Failing holds new tests that fail on today's code.
	Failing  []Case
	Findings []Finding
	Canary   bool
	// Refusal is why the last round was refused, and Idle why there was nothing to do.
	Refusal, Idle string
}

// DecideGrowth gives a growth loop's outcome.
func DecideGrowth(g Growth) Verdict {
	verdict := Verdict{Findings: g.Findings}
	proven, won := len(g.Catches) > 0 && g.Final != nil && g.Final.Whole && g.Final.Green(), ""
	if proven {
		verdict.Checked = []Condition{CleanCheckout, ProductFrozen, TestsSteady, FaultCaught}
		if won = g.Catches[0].Name + " catches " + g.Catches[0].Fault; len(g.Catches) > 1 {
			won = fmt.Sprintf("%d tests each catch a fault that the suite missed", len(g.Catches))
		}
		if g.Canary {
			verdict.Checked = append(verdict.Checked, CanaryFailed)
		}
	}
	switch findings := len(inChange(g.Findings)); {
	case len(g.Failing) > 0:
		verdict.Outcome = OutcomeReview
		verdict.Reason = sentence(clause(g.Failing, "new test fails on today's code", "new tests fail on today's code")+", which may be a real bug", won)
	case proven && findings > 0:
		verdict.Outcome, verdict.Reason = OutcomeReview, sentence(won, Plural(findings, "finding needs", "findings need")+" a look")
	case proven:
		verdict.Outcome, verdict.Reason = OutcomeVerified, won
	case g.Rounds == 0 && g.Idle != "":
		verdict.Outcome, verdict.Reason = OutcomePassed, g.Idle
	default:
		verdict.Outcome, verdict.Reason = OutcomeFailed, sentence("no test was accepted in "+Plural(g.Rounds, "round", "rounds"), g.Refusal)
	}
	return verdict
}
