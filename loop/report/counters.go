package report

import (
	"fmt"
	"strings"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Counters gives "round 2 of 4; 1 of 3 failed verifications in a row", or as much of that as a run has.
func Counters(run journal.Run) string {
	if !run.Kind.IsLoop() {
		return ""
	}
	text := fmt.Sprintf("round %d of %d", run.Turn, run.MaxRounds)
	if run.Loop != "" {
		text += "; " + run.StreakNow().String()
	}
	return text
}

func shortCounters(run journal.Run) string {
	if run.Loop == "" {
		return fmt.Sprintf("[round %d/%d]", run.Turn, run.MaxRounds)
	}
	return fmt.Sprintf("[round %d/%d, failed in a row %d/%d]", run.Turn, run.MaxRounds, run.Streak.Failures, run.Streak.Cap)
}

// Usage gives "1200 tokens in, 300 out, $0.04", or as much of that as was reported.
func Usage(usage result.Usage) string {
	var parts []string
	if usage.InputTokens+usage.OutputTokens > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens in, %d out", usage.InputTokens, usage.OutputTokens))
	}
	if usage.CostUSD > 0 {
		parts = append(parts, dollars(usage.CostUSD))
	}
	return strings.Join(parts, ", ")
}

func dollars(amount float64) string {
	if amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// Budget gives "2h0m0s and $5.00", or as much of that as is set.
func Budget(budget journal.Budget) string {
	var parts []string
	if budget.Seconds > 0 {
		parts = append(parts, time.Duration(budget.Seconds*float64(time.Second)).Round(time.Millisecond).String())
	}
	if budget.CostUSD > 0 {
		parts = append(parts, dollars(budget.CostUSD))
	}
	return strings.Join(parts, " and ")
}

// standing gives "2 of 3 criteria met; progress".
func standing(round journal.Round) string {
	progress := "no progress"
	if round.Progress {
		progress = "progress"
	}
	if len(round.Criteria) == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d met; %s", len(round.Criteria)-len(result.Unmet(round.Criteria)), len(round.Criteria), progress)
}

// verdictOn gives a label for whether a criterion is met, and the criterion with its reason.
func verdictOn(criterion result.Criterion) (label, text string) {
	switch label = "Not met"; {
	case criterion.Unanswered:
		label = "Not graded"
	case criterion.Met:
		label = "Met"
	}
	if criterion.Graded && !criterion.Unanswered {
		label += ", in the grader's opinion"
	}
	if text = criterion.Text; criterion.Reason != "" {
		text += " (" + criterion.Reason + ")"
	}
	return label, oneLine(text)
}
