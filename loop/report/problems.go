package report

import (
	"path"
	"slices"
	"strings"

	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// problem is something that a CI system should point at.
type problem struct {
	// rule is its kind, and key tells it from others of that kind from run to run.
	rule, key   string
	title, text string
	// warning is true for what does not stand in the way of the outcome.
	warning bool
	// at.File starts at the top of the repository.
	at   result.Location
	span result.Span
}

// The rules that are no finding's code.
const (
	ruleFailed  = "test-failed"
	ruleFlaky   = "test-flaky"
	ruleCheck   = "check-unfinished"
	ruleOutcome = "outcome"
)

// problemsOf lists findings, unfinished checks, failures and flakes. A run that did not succeed has at least one error.
func problemsOf(run journal.Run) []problem {
	var problems []problem
	succeeded := run.Outcome.ExitCode() == 0
	add := func(p problem) {
		if p.at.File != "" {
			p.at.File = path.Join(run.Root, p.at.File)
		}
		p.title, p.text, p.warning = clip(oneLine(p.title), 200), clip(strings.TrimSpace(secret.Clean(p.text)), 4000), p.warning || succeeded
		problems = append(problems, p)
	}
	for _, finding := range run.Findings {
		add(problem{rule: finding.Code, key: finding.ID, title: "Finding: " + finding.Code, text: findingText(finding), warning: finding.SetAside, at: finding.Location})
	}
	for _, check := range run.Gate().Checks {
		if check.State != result.Completed {
			add(problem{rule: ruleCheck, key: check.Layer + "\x00" + check.Name, title: "Check " + check.Name + ": " + string(check.State), text: check.Problem()})
		}
		for _, c := range result.Own(check.Cases) {
			p := problem{rule: ruleFailed, key: check.Layer + "\x00" + c.ID, title: c.Name + " failed", text: caseText(c), at: c.Location, span: c.Span}
			if c.Status == result.Flaky {
				p.rule, p.title, p.warning = ruleFlaky, c.Name+" is flaky", true
			}
			if c.Status == result.Failed || c.Status == result.Flaky {
				add(p)
			}
		}
	}
	if !succeeded && !slices.ContainsFunc(problems, func(p problem) bool { return !p.warning }) {
		add(problem{rule: ruleOutcome, key: subject(run), title: title(run.Outcome), text: run.Reason})
	}
	// Each system shows only so many, so errors come first.
	errors := slices.DeleteFunc(slices.Clone(problems), func(p problem) bool { return p.warning })
	return append(errors, slices.DeleteFunc(problems, func(p problem) bool { return !p.warning })...)
}

func findingText(finding result.Finding) string {
	if finding.Old == "" && finding.New == "" {
		return finding.Message
	}
	return finding.Message + "\nold: " + finding.Old + "\nnew: " + finding.New
}

func caseText(c result.Case) string {
	text := strings.TrimRight(c.Excerpt, "\n")
	for _, fact := range [][2]string{{"tries", c.Tries.String()}, {"rerun", c.Rerun}} {
		if fact[1] != "" {
			text += "\n" + fact[0] + ": " + fact[1]
		}
	}
	return text
}

// clip keeps both ends of a long text, since a failure's cause may be at either.
func clip(text string, limit int) string {
	if letters := []rune(text); len(letters) > limit {
		return string(letters[:limit/2]) + "…" + string(letters[len(letters)-limit/2:])
	}
	return text
}
