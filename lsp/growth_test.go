package lsp_test

import (
	"slices"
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
