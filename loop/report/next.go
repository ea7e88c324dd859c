package report

import (
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// nextSteps lists the commands that a person is likely to want after a run.
func nextSteps(run journal.Run) (steps [][2]string) {
	if run.Running || run.Settled != "" {
		return nil
	}
	if run.Kind.IsLoop() && run.StreakNow().AtCap() {
		steps = append(steps, [2]string{"The loop is at its cap; re-arm it", "truegreen loops rearm " + run.Loop})
	}
	won := slices.ContainsFunc(run.Rounds, func(round journal.Round) bool { return round.Progress })
	if run.Resumable() && run.Outcome != result.OutcomeReview && (won || run.Outcome == result.OutcomePartial) {
		steps = append(steps, [2]string{"Go on from its branch", "truegreen fix --resume " + run.ID})
	}
	if run.Applicable() {
		steps = append(steps, [2]string{"Apply it", "truegreen apply " + run.ID})
	}
	if steps = append(steps, growthSteps(run)...); run.Proposal != nil && !run.ProposesFailingTest() {
		steps = append(steps, [2]string{"Accept the test edits", "truegreen accept " + run.ID})
	}
	for _, finding := range run.Findings {
		if !finding.SetAside && run.Kind != journal.Grow {
			return append(steps, [2]string{"Dismiss a harmless finding", "truegreen dismiss " + finding.ID})
		}
	}
	return steps
}

// growthSteps lists what follows a survey or a growth loop that proposes a failing test.
func growthSteps(run journal.Run) (steps [][2]string) {
	again := func(command ...string) string {
		command = append(command, run.Layers...)
		if run.Scope.File != "" && command[1] == "grow" {
			command = append(command, "--file", run.Scope.File)
		}
		return suite.Quote(command...)
	}
	switch {
	case run.ProposesFailingTest():
		return [][2]string{{"Repair the code for that test", "truegreen fix --resume " + run.ID}}
	case run.Kind != journal.Survey && run.Kind != journal.Grow:
	case run.Outcome == result.OutcomeFailed && run.Gaps == nil:
		return [][2]string{{"Make it green first", again("truegreen", "fix")}}
	case run.Kind == journal.Survey && run.Gaps != nil && len(run.Gaps.Candidates) > 0:
		return [][2]string{{"Have an agent close them", again("truegreen", "grow")}}
	}
	return nil
}
