package board

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// How much of other people's text a diagnostic quotes. The report has the rest.
const (
	excerptLines = 20
	excerptRunes = 2000
	claimRunes   = 200
)

// Headline says how a run ended.
func Headline(run journal.Run) string {
	reason := run.Reason
	switch {
	case run.Kind == journal.Survey && run.Outcome == result.OutcomePassed:
		return "Looked for gaps: " + reason
	case run.Kind == journal.Grow && run.Outcome == result.OutcomeReview:
		return "New tests need your review: " + reason
	case run.Kind == journal.Grow && run.Outcome == result.OutcomeFailed:
		return "No new tests: " + reason
	}
	if run.Branch() != "" {
		switch {
		case run.Outcome == result.OutcomeVerified:
			return "Verified " + changeName(run) + " available: " + reason
		case run.Outcome == result.OutcomePartial:
			return "Partial fix available: " + reason
		case run.Outcome == result.OutcomeReview && run.Kind == journal.Improve:
			return "Improvement needs your review: " + reason
		case run.Outcome == result.OutcomeReview:
			return "Fix needs your review: " + reason
		}
	}
	words := map[result.Outcome]string{
		result.OutcomeVerified: "Verified", result.OutcomePassed: "Passed", result.OutcomePartial: "Partly fixed",
		result.OutcomeReview: "Needs your review", result.OutcomeFailed: "Failed", result.OutcomeCancelled: "Cancelled",
	}[run.Outcome]
	if run.Outcome == result.OutcomeFailed && run.Kind == journal.Improve {
		words = "Not improved"
	} else if run.Outcome == result.OutcomeFailed && run.Kind.KeepsBranch() {
		words = "Not fixed"
	}
	return strings.TrimSuffix(cmp.Or(words, "Could not run")+": "+reason, ": ")
}

// Verdict is the headline, after the claim that it judges, and before the counters of a named loop.
func Verdict(run journal.Run) string {
	switch {
	case run.Claim != "" && concluded(run):
		return said(run.Claim) + " Measured: " + result.Count(run.Gate().Cases()).String() + ". " + sentence(Headline(run))
	case isNamedLoop(run.Start):
		return Headline(run) + " (" + report.Counters(run) + ")"
	}
	return Headline(run)
}

func isNamedLoop(start journal.Start) bool { return start.Loop != "" && start.Kind.IsLoop() }

func changeName(run journal.Run) string {
	switch run.Kind {
	case journal.Improve:
		return "improvement"
	case journal.Grow:
		return "new tests"
	}
	return "fix"
}

// FixName is what to call a run's change in the title of an action.
func FixName(run journal.Run) string {
	switch run.Outcome {
	case result.OutcomeVerified:
		return "verified " + changeName(run)
	case result.OutcomePartial:
		return "partial fix"
	}
	if run.Kind == journal.Grow {
		return changeName(run)
	}
	return "unverified change"
}

// Title names a run by what it does.
func Title(start journal.Start) string {
	if isNamedLoop(start) {
		return "loop " + start.Loop
	}
	return strings.TrimSpace(string(start.Kind) + " " + cmp.Or(OneLine(ShortName(start.Scope.Case), 60), start.Scope.File, strings.Join(start.Layers, ", ")))
}

// ShortName leaves the package or file out of a case's id.
func ShortName(id string) string {
	_, name, _ := strings.Cut(id, "::")
	return cmp.Or(name, id)
}

// roundPrefix matches the start of a step that says its round itself.
var roundPrefix = regexp.MustCompile(`^Round \d+( of \d+)?: `)

// Activity says what a run is doing. The step comes before a named loop's failures, since editors cut the end off.
func Activity(run journal.Run) string {
	parts, streak := []string{cmp.Or(run.Step, "starting")}, ""
	if isNamedLoop(run.Start) {
		if streak = " · " + run.StreakNow().String(); run.Turn > 0 {
			parts = []string{fmt.Sprintf("Round %d of %d", run.Turn, run.MaxRounds), roundPrefix.ReplaceAllString(parts[0], "")}
		}
	}
	if run.Progress.Tally != (result.Tally{}) {
		parts = append(parts, run.Progress.Tally.String())
	}
	if run.Progress.Detail != "" {
		parts = append(parts, OneLine(run.Progress.Detail, 80))
	}
	return strings.Join(parts, ": ") + streak
}

// OneLine joins the lines of a text, and cuts it to a length.
func OneLine(text string, runes int) string {
	return cut(strings.Join(strings.Fields(text), " "), runes)
}

func cut(text string, runes int) string {
	for at := range text {
		if runes--; runes < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

func sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "!") || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "…") {
		return text
	}
	return text + "."
}

func caseMessage(c result.Case) string {
	head := cmp.Or(c.Name, c.ID) + " failed"
	switch {
	case c.Status == result.Flaky && c.Transcript != "" && c.Tries.Runs > 1:
		head = cmp.Or(c.Name, c.ID) + " is flaky; it " + c.Tries.String()
	case c.Status == result.Flaky:
		head = cmp.Or(c.Name, c.ID) + " is flaky; it failed and passed on the same code"
	case c.Fault:
		head = cmp.Or(c.Name, c.ID)
	}
	lines := strings.SplitN(strings.TrimSpace(c.Excerpt), "\n", excerptLines+1)
	if len(lines) > excerptLines {
		lines[excerptLines] = "…"
	}
	// The diagnostic is on that line already, and its number goes out of date.
	here := fmt.Sprintf("%s:%d: ", path.Base(c.File), c.Line)
	for i := range lines {
		lines[i] = strings.TrimPrefix(lines[i], here)
	}
	return strings.TrimSuffix(head+": "+cut(strings.Join(lines, "\n"), excerptRunes), ": ")
}

// claim sets the agent's last word beside what the tests showed after it.
func claim(run journal.Run) string {
	if len(run.Rounds) == 0 {
		return ""
	}
	return RoundClaim(run.Rounds[len(run.Rounds)-1])
}

// RoundClaim sets what the agent said in a round beside what the tests showed.
func RoundClaim(round journal.Round) string {
	return said(round.Claim) + " Measured: " + sentence(round.Measured)
}

func said(claim string) string {
	if words := OneLine(WithoutBullets(claim), claimRunes); words != "" {
		return "Agent said: " + sentence(words)
	}
	return "Agent said nothing."
}

var bullet = regexp.MustCompile(`([.:]?)\s*\n\s*[-*] `)

// WithoutBullets lets a Markdown list read as a sentence.
func WithoutBullets(text string) string {
	return bullet.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(bullet.FindStringSubmatch(found)[1], ";") + " " })
}

// Description is a run's outcome, and its last claim beside the measurement.
func Description(run journal.Run) string { return strings.TrimSpace(Verdict(run) + "\n" + claim(run)) }

func offerMessage(run journal.Run, edited bool) string {
	lines := []string{Headline(run)}
	if edited {
		lines = append(lines, "It was tested without your latest edits, which applying keeps.")
	}
	return strings.TrimSpace(strings.Join(append(lines, claim(run)), "\n"))
}

func attemptMessage(run journal.Run) string {
	if len(run.Rounds) == 0 {
		return ""
	}
	if run.Running {
		return fmt.Sprintf("%s\nThat was round %d of %d; the loop is still running.", claim(run), run.Rounds[len(run.Rounds)-1].Number, run.MaxRounds)
	}
	return claim(run) + "\n" + Verdict(run)
}

func proposalMessage(run journal.Run) string {
	if run.Proposal == nil || run.ProposesFailingTest() {
		return ""
	}
	return "The agent proposes test edits, which were set aside: " + cut(strings.Join(run.Proposal.Files, ", "), claimRunes) +
		". Accepting them verifies the fix again."
}

// FindingMessage has a changed expectation's old and new text too.
func FindingMessage(finding result.Finding) string {
	message := finding.Message
	if finding.Old != "" && finding.New != "" {
		message += "\nWas: " + OneLine(finding.Old, claimRunes) + "\nNow: " + OneLine(finding.New, claimRunes)
	}
	return message
}

// Weakening is the message for a test that checks less than it does in HEAD.
func Weakening(finding result.Finding) string {
	if finding.Code == "test-data-changed" { // Such a change may as well be a stronger check.
		return "Differs from HEAD: " + FindingMessage(finding)
	}
	return "Weaker than in HEAD: " + FindingMessage(finding)
}

func distantFindingMessage(finding result.Finding) string {
	what, where := "In the agent's change", finding.File
	if finding.SetAside {
		what = "Refused test edit"
	}
	if finding.Line > 0 {
		where = fmt.Sprintf("%s:%d", where, finding.Line)
	}
	return strings.TrimSuffix(what+", "+where, ", ") + ": " + FindingMessage(finding)
}
