// Package report draws runs: for a terminal, as Markdown and as JSON. Text from
// tests, logs and agents stays text in each of them.
package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Masked returns text without what looks like a credential.
func Masked(text string) string { return secret.Mask(text) }

var backticks = regexp.MustCompile("`+")

// fence returns a run of backticks that is longer than any in the text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Code returns text as a Markdown code span on one line.
func Code(text string) string {
	text = oneLine(text)
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") || text == "" {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// Block returns text as a fenced Markdown block, which nothing in the text can close.
func Block(language, text string) string {
	text = secret.Clean(text)
	return fence(text, 3) + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence(text, 3) + "\n"
}

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]")
	// blockStart matches what would make a line a heading, a list item or a rule.
	blockStart = regexp.MustCompile(`^(\d*)([#+=.)-])`)
)

// prose keeps a sentence that quotes other people's text from being read as Markdown.
func prose(text string) string {
	return blockStart.ReplaceAllString(markup.ReplaceAllString(strings.TrimSpace(oneLine(text)), `\$0`), `$1\$2`)
}

func oneLine(text string) string {
	return strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(secret.Clean(text))
}

// Place returns "file:line", or as much of it as is known.
func Place(at result.Location) string {
	if at.Line == 0 {
		return at.File
	}
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

// Gist returns the end of a message, on one short line.
func Gist(message string) string {
	const limit = 240
	words := []rune(strings.Join(strings.Fields(message), " "))
	if len(words) > limit {
		return "…" + string(words[len(words)-limit:])
	}
	return string(words)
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
