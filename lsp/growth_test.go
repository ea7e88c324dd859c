package lsp_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

const taxFile = "-- tax.go --\npackage shop\n\nfunc Tax() int { return 7 }\n"

var (
	boundGap = result.Gap{
		ID: "bound", Location: result.Location{File: "price.go", Line: 5}, Span: result.Span{Column: 11, EndLine: 5, EndColumn: 12},
		Message: "no test notices `>` becoming `>=`",
	}
	taxGap = result.Gap{ID: "tax", Location: result.Location{File: "tax.go", Line: 3}, Message: "no test runs Tax"}
)

const (
	boundHint = "5 hint gap: no test notices `>` becoming `>=`"
	taxHint   = "3 hint gap: no test runs Tax"
)

func (term terminal) survey(scope journal.Scope, outcome result.Outcome, gaps ...result.Gap) {
	run := term.begin(journal.Start{Kind: journal.Survey, Scope: scope})
	run.Record(journal.Event{Gaps: &journal.Gaps{Candidates: gaps, Fingerprint: term.fingerprint()}})
	check(term.t, run.End(journal.End{Verdict: result.Verdict{Outcome: outcome, Reason: result.Plural(len(gaps), "gap", "gaps")}}))
}

func TestGapsAreHintsThatMoveAndGoStale(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+taxFile)
	editor := open(t, dir, "price.go")
	terminalIn(t, dir).survey(journal.Scope{}, result.OutcomePassed, boundGap, taxGap)
	editor.AwaitDiagnostics("price.go", boundHint)
	editor.Expect("tax.go", taxHint)
	if titles := lsptest.Titles(editor.Actions("price.go", 5, "quickfix")); !slices.Contains(titles, "Grow tests for this file") {
		t.Errorf("the hint offers %q", titles)
	}
	editor.ExpectStatus("none: not run yet")

	editor.Type("price.go", "// Shipping", "// New.\n// Shipping")
	editor.Expect("price.go", "6 hint gap: (stale) no test notices")
	if marked := lsptest.Slice(editor.Text("price.go"), editor.Diagnostics("price.go")[0].Range); marked != ">" {
		t.Errorf("the hint is on %q", marked)
	}
	editor.Save("price.go")
	open(t, dir).Expect("price.go", "6 hint gap: (stale) no test notices")
	editor.Type("price.go", "// New.\n", "")
	editor.Save("price.go")
	editor.Expect("price.go", boundHint)
}

func TestSurveyReplacesTheGapsOfItsScope(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+taxFile)
	term := terminalIn(t, dir)
	term.survey(journal.Scope{}, result.OutcomePassed, boundGap, taxGap)
	term.survey(journal.Scope{File: "price.go"}, result.OutcomePassed)
	term.survey(journal.Scope{}, result.OutcomeCancelled)
	for range 6 {
		term.gate(whole(freeShipping(result.Passed)))
	}
	editor := open(t, dir)
	editor.Expect("price.go")
	editor.Expect("tax.go", taxHint)

	term.survey(journal.Scope{}, result.OutcomePassed, boundGap)
	editor.AwaitDiagnostics("price.go", boundHint)
	editor.Expect("tax.go")
}

const scaleHint = "4 hint gap: no test notices `>` becoming `>=`"

func openScale(t *testing.T, agent string) *lsptest.Editor {
	t.Helper()
	lsptest.Binary(t)
	return openWith(t, lsptest.WithViews, testenv.Repository(t, lsptest.Scale+lsptest.WithAgent(agent)), "scale.go")
}

func TestFromAGapToAppliedTests(t *testing.T) {
	t.Parallel()
	editor := openScale(t, lsptest.WritesBoundTest("Heavy(5, 5)"))
	editor.Choose("scale.go", 1, "Find gaps")
	editor.ExpectMessage("Looked for gaps")
	editor.Expect("scale.go", scaleHint)
	editor.Click("scale.go", 1, "Grow tests for this file")
	editor.ExpectMessage("Verified new tests available: TestBound catches")
	editor.Expect("scale.go", "4 info tests-available: Verified new tests available", scaleHint)
	editor.ExpectStatus("available: verified new tests available")
	round := editor.Find("runs", "grow scale.go", "Round 1")
	if first, last := round.Children[0], round.Children[len(round.Children)-1]; round.Description != "4 of 4 criteria met · +1 · 1 new test" ||
		first.Kind != "candidate" || first.Location.Range.Start.Line != 3 || last.Kind != "catch" || last.Label != "TestBound" {
		t.Errorf("the round is\n%s", lsptest.Draw([]lsptest.Row{round}))
	}

	editor.Choose("scale.go", 4, "Apply the verified new tests")
	editor.ExpectMessage("Applied the verified new tests to bound_test.go")
	editor.Save("bound_test.go")
	editor.ExpectStatus("passed: 2 passed")
	editor.Expect("scale.go")
}

func TestNewTestThatFailsLeadsToAFix(t *testing.T) {
	t.Parallel()
	editor := openScale(t, "if [ -e bound_test.go ]; then sed 's/ > / >= /' scale.go >new && mv new scale.go; else "+lsptest.WritesBoundTest("!Heavy(5, 5)")+"; fi")
	editor.Choose("scale.go", 1, "Grow tests for this file")
	editor.ExpectMessage("1 new test fails on today's code (TestBound)")
	editor.ExpectStatus("review: a new test fails")
	editor.Expect("scale.go", "4 info new-test-fails: New tests need your review", scaleHint)
	editor.Choose("scale.go", 4, "Show the new test that fails")
	shown := editor.AwaitReview(1)
	if shown.Files[0].Path != "bound_test.go" || lsptest.Names(shown.Actions) != "resume report discard" {
		t.Fatalf("the review is %+v", shown)
	}

	editor.Do(shown.Actions, "resume")
	editor.ExpectMessage("Verified fix available: 1 fixed")
	editor.Expect("scale.go", "4 info fix-available: Verified fix available", scaleHint)
	editor.ExpectLenses("scale.go", 1, "✓ go: 1 passed | Gate file | Gate layer go | Apply verified fix | Show diff")
	editor.Choose("scale.go", 4, "Apply the verified fix")
	editor.ExpectMessage("bound_test.go, scale.go")
	if !strings.Contains(editor.Text("scale.go"), ">=") || !strings.Contains(editor.Text("bound_test.go"), "TestBound") {
		t.Error("the fix did not come with its test")
	}
}

func TestGrowingNeedsAnAgentThatWritesTests(t *testing.T) {
	lsptest.Binary(t)
	programs := testenv.Folder(t, "")
	t.Setenv("PATH", programs+string(filepath.ListSeparator)+filepath.Dir(testenv.Program(t, "git"))) // The developer may have coding agents elsewhere.
	editor := open(t, testenv.Repository(t, lsptest.Shop+"-- truegreen.json --\n"+`{"agent": "search"}`), "price.go")
	editor.Choose("price.go", 1, "Grow tests for this file")
	editor.ExpectMessage("no agent that can write tests was found")

	testenv.Write(t, programs, "claude", "#!/bin/sh\nexit 1\n")
	editor.WillAnswer("claude")
	ended := editor.Follow(editor.Execute("truegreen.grow", editor.URI("price.go")))
	if remembered := must(terminalIn(t, editor.Path(".")).store.Choices()).Agent; !strings.Contains(ended.Tooltip, " · claude") || remembered != "" {
		t.Errorf("the run ended as %+v, and %q is remembered", ended, remembered)
	}
}
