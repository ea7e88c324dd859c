package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Place returns "file:line", or as much of it as is known.
func Place(at result.Location) string {
	if at.Line == 0 {
		return at.File
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

// Headline is a run's outcome with its reason: "Verified: 2 fixed".
func Headline(run journal.Run) string {
	if run.Running {
		return "Running: " + run.Step
	}
	return title(run.Outcome) + ": " + run.Reason
}

func title(outcome result.Outcome) string {
	if outcome == "" {
		return "Unknown"
	}
	return strings.ToUpper(string(outcome[:1])) + string(outcome[1:])
}

// subject says what was run: "fix go, file price.go".
func subject(run journal.Run) string {
	text := string(run.Kind) + " " + strings.Join(run.Layers, ", ")
	if run.Loop != "" {
		text += ", loop " + run.Loop
	}
	if run.Scope.Dir != "" {
		text += ", in " + run.Scope.Dir
	}
	if run.Scope.File != "" {
		text += ", file " + run.Scope.File
	}
	if run.Scope.Case != "" {
		text += ", case " + run.Scope.Case
	}
	if run.Scope.Tag != "" {
		text += ", tag " + run.Scope.Tag
	}
	if run.Scope.Shard != "" {
		text += ", shard " + run.Scope.Shard
	}
	if run.Scope.Failed {
		text += ", last failures"
	}
	return strings.TrimSpace(text)
}

var conditions = map[result.Condition]string{
	result.CleanCheckout:  "the whole layer ran on a clean checkout",
	result.BaseTests:      "with the base's tests",
	result.CasesAccounted: "every case is accounted for",
	result.ExitCode:       "plain commands, by exit code only",
	result.CanaryFailed:   "a canary still fails",
	result.DiffInspected:  "the diff was searched for gaming",

	result.ScorerProtected: "with the base's scorer and spec",
	result.ScoreConfirmed:  "the gain held on fresh samples",

	result.ProductFrozen: "the product is unchanged, and no test got weaker",
	result.TestsSteady:   "the new tests passed in three fresh processes",
	result.FaultCaught:   "each fails on something that the suite missed",
}

func checked(run journal.Run) string {
	var words []string
	for _, condition := range run.Checked {
		words = append(words, conditions[condition])
	}
	return strings.Join(words, "; ")
}

func notes(run journal.Run) []string {
	if run.OnEndFailure == "" {
		return run.Notes
	}
	return append(slices.Clip(run.Notes), run.OnEndFailure)
}

// Few joins the first items of a list, and counts the rest.
func Few(items []string) string {
	const shown = 5
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", oneLine(strings.Join(items[:shown], ", ")), len(items)-shown)
	}
	return oneLine(strings.Join(items, ", "))
}

func span(seconds float64) string {
	duration := time.Duration(seconds * float64(time.Second))
	if duration < 10*time.Second {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return duration.Round(time.Second).String()
}

func size(bytes int64) string {
	switch amount := float64(bytes); {
	case amount >= 1e9:
		return fmt.Sprintf("%.1f GB", amount/1e9)
	case amount >= 1e6:
		return fmt.Sprintf("%.1f MB", amount/1e6)
	default:
		return fmt.Sprintf("%.1f kB", amount/1e3)
	}
}
