package lsp_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

func TestKeystrokeMakesResultsStaleAndTheyMoveWithTheirLines(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	failed := freeShipping(result.Failed)
	failed.Frames = []result.Frame{{Location: result.Location{File: "price.go", Line: 8}, Label: "Shipping"}}
	terminalIn(t, dir).gate(whole(failed))
	editor := open(t, dir, "price_test.go", "price.go")
	editor.Expect("price_test.go", failure)

	editor.Type("price_test.go", "import", "// one\n// two\nimport")
	editor.Expect("price_test.go", "9 warning failed: (stale) TestFreeShipping failed")
	editor.Type("price_test.go", "// one\n// two\n", "")
	editor.Expect("price_test.go", failure)

	editor.Type("price.go", "\n\n", "\n")
	editor.Expect("price_test.go", staleFailure)
	editor.Type("price.go", "\n", "\n\n\n\n")
	if frame := editor.Diagnostics("price_test.go")[0].RelatedInformation[0]; frame.Location.URI != editor.URI("price.go") || frame.Location.Range.Start.Line != 9 {
		t.Errorf("the frame is at %v", frame)
	}
	editor.Close("price.go")
	editor.Expect("price_test.go", failure)
}

func TestGreenHoldsOnlyForTheTreeThatWasTested(t *testing.T) {
	t.Parallel()
	const green, stale = "✓ go: 1 passed | Gate file | Gate layer go | Grow tests for this file", "go: 1 passed (stale) | Gate file | Gate layer go | Grow tests for this file"
	dir := testenv.Repository(t, lsptest.Shop)
	terminalIn(t, dir).gate(whole(freeShipping(result.Passed)))
	editor := open(t, dir, "price.go")
	editor.ExpectLenses("price.go", 1, green)

	editor.Type("price.go", "return 5", "return 6")
	editor.ExpectLenses("price.go", 1, stale)
	editor.Save("price.go")
	editor.ExpectLenses("price.go", 1, stale)
	editor.Type("price.go", "return 6", "return 5")
	editor.Save("price.go")
	editor.ExpectLenses("price.go", 1, green)

	testenv.Write(t, dir, "other.go", "package shop\n")
	editor.FileChanged("other.go")
	editor.ExpectLenses("price.go", 1, stale)
	check(t, os.Remove(editor.Path("other.go")))
	editor.FileChanged("other.go")
	editor.ExpectLenses("price.go", 1, green)
}

func TestResultsAndTheirLinesSurviveARestart(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	terminalIn(t, dir).gate(whole(freeShipping(result.Failed)))
	first, ended := connect(t, dir)
	first.Initialize(lsptest.Capable, ".")
	first.Expect("price_test.go", failure)
	first.Quit()
	check(t, ended())

	testenv.Write(t, dir, "price_test.go", "// A comment.\n"+testenv.Read(t, dir, "price_test.go"))
	open(t, dir).Expect("price_test.go", "8 warning failed: (stale) TestFreeShipping failed")
}

func TestRunInATerminalShowsUpLive(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	editor := open(t, dir, "price_test.go")
	editor.Expect("price_test.go")

	term := terminalIn(t, dir)
	run := term.begin(journal.Start{Kind: journal.Fix, MaxRounds: 4})
	term.measure(run, whole(freeShipping(result.Failed)))
	editor.AwaitDiagnostics("price_test.go", failure)
	run.Record(journal.Event{Round: &journal.Round{Number: 1, Claim: "Done:\n- fixed it\n- all tests\npass", Measured: "1 of 1 still fails"}})
	run.Record(journal.Event{Step: "round 2 of 4"})
	editor.AwaitDiagnostics("price_test.go", failure, "7 info claim: Agent said: Done: fixed it; all tests pass. Measured: 1 of 1 still fails.")
	seen := editor.Await("progress", func(seen lsptest.Seen) bool {
		return slices.ContainsFunc(seen.Progress, func(p lsptest.Progress) bool { return p.Value.Message == "round 2 of 4" })
	})
	if begin := seen.Progress[0].Value; begin.Kind != "begin" || begin.Title != "Truegreen fix go" || !begin.Cancellable {
		t.Errorf("progress began with %+v", begin)
	}
	editor.ExpectLenses("price_test.go", 1, "✗ go: 1 failed | Cancel fix go")

	cancelled, stop := run.Cancellable(t.Context())
	defer stop()
	editor.Notify("window/workDoneProgress/cancel", map[string]string{"token": seen.Progress[0].Token})
	<-cancelled.Done()
	check(t, run.End(journal.End{Verdict: result.Verdict{Outcome: result.OutcomeCancelled}}))
	editor.AwaitProgress("end")

	term.gate(whole(freeShipping(result.Passed)))
	editor.AwaitDiagnostics("price_test.go")
}

func TestDeletingTheJournalsClearsTheirResults(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	term := terminalIn(t, dir)
	term.gate(whole(freeShipping(result.Failed)))
	editor := open(t, dir)
	editor.Expect("price_test.go", failure)
	check(t, os.RemoveAll(editor.Path(".git/truegreen")))
	editor.AwaitDiagnostics("price_test.go")
	term.gate(whole(freeShipping(result.Failed)))
	editor.AwaitDiagnostics("price_test.go", failure)
}

func TestEachKindOfResultHasItsPlace(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+`-- truegreen.json --
{"layers": [
  {"name": "go", "checks": [{"suite": "go"}]},
  {"name": "lint", "checks": [{"run": "vale ."}]}
]}
`)
	at := func(id string, status result.Status, line int) result.Case {
		return result.Case{ID: id, Name: id, Status: status, Location: result.Location{File: "price_test.go", Line: line}}
	}
	parent := at("Parent", result.Failed, 5)
	parent.Inherited = true
	term := terminalIn(t, dir)
	term.gate(whole(parent, freeShipping(result.Failed), at("Shaky", result.Flaky, 13), at("Later", result.NotRun, 17), at("Off", result.Skipped, 17)))
	term.gate(result.Gate{Whole: true, Checks: []result.Check{{Name: "lint", Layer: "lint", State: result.CouldNotRun, Reason: "vale is not installed"}}})
	editor := open(t, dir)
	editor.Expect("price_test.go", failure, "13 warning flaky: Shaky is flaky")
	editor.Expect("truegreen.json", `3 error could-not-run: Could not run layer "lint": vale is not installed`)
}

func TestCheckThatCannotRunIsAMessageWithoutAConfiguration(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	editor := open(t, dir, "price_test.go")
	editor.Idle()
	terminalIn(t, dir).gate(result.Gate{Whole: true, Checks: []result.Check{
		{Name: "go", Layer: "go", State: result.CouldNotRun, Reason: "[go](command:run) is not installed"},
	}})
	editor.ExpectMessage(`Could not run: layer "go": [go] (command:run) is not installed`)
	for file, diagnostics := range editor.Idle().Diagnostics {
		t.Errorf("%s got %q", file, diagnostics)
	}
}

func TestManyFailuresOnOneLineShareTheirActions(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	var cases []result.Case
	for _, row := range []string{"a", "b", "c", "d"} {
		cases = append(cases,
			result.Case{ID: "shop::TestTable/" + row, Parent: "shop::TestTable", Status: result.Failed, Location: result.Location{File: "price_test.go", Line: 7}},
			result.Case{ID: "shop::Test_" + row, Status: result.Failed, Location: result.Location{File: "price_test.go", Line: 13}})
	}
	terminalIn(t, dir).gate(whole(cases...))
	editor := open(t, dir, "price_test.go")
	for line, want := range map[int][]string{
		7:  {"Fix TestTable", "Fix every failure in layer go", "Gate TestTable again", "Open the report"},
		13: {"Fix every failure in layer go", "Gate layer go", "Open the report"},
	} {
		editor.Idle()
		if got := lsptest.Titles(editor.Actions("price_test.go", line, "quickfix")); !slices.Equal(got, want) {
			t.Errorf("line %d offers %q, want %q", line, got, want)
		}
	}
}

func TestLongExcerptIsCut(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	failed := freeShipping(result.Failed)
	failed.Excerpt, failed.Line = strings.Repeat("é", 100_000), 900
	terminalIn(t, dir).gate(whole(failed))
	if got := open(t, dir).Diagnostics("price_test.go")[0]; len(got.Message) > 5000 || got.Range.Start.Line != 20 {
		t.Errorf("a message of %d bytes on line %d, want a short one on the last line", len(got.Message), got.Range.Start.Line+1)
	}
}
