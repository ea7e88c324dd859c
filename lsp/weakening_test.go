package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

const smallOrder = "func TestSmallOrder(t *testing.T) {"

func TestWeakenedTestIsWarnedOfAsItIsTypedAndRestored(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{"LF": "\n", "CRLF over an LF commit": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Repository(t, lsptest.Shop)
			original := strings.ReplaceAll(testenv.Read(t, dir, "price_test.go"), "\n", ending)
			testenv.Write(t, dir, "price_test.go", original)
			editor := open(t, dir, "price_test.go")
			editor.Type("price_test.go", "package shop", "package shop // é😀")
			editor.Expect("price_test.go")
			editor.Type("price_test.go", smallOrder, smallOrder+ending+"\tt.Skip()")
			editor.Expect("price_test.go", "12 warning")
			editor.Choose("price_test.go", 12, "Restore it")
			editor.Expect("price_test.go")
			if got := editor.Text("price_test.go"); got != strings.Replace(original, "package shop", "package shop // é😀", 1) {
				t.Errorf("the buffer holds %q", got)
			}
		})
	}
}

func TestCommittingAWeakeningEndsItsWarning(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	editor := open(t, dir, "price_test.go")
	editor.Type("price_test.go", smallOrder, smallOrder+"\n\tt.Skip()")
	editor.Save("price_test.go")
	editor.Expect("price_test.go", "12 warning")
	testenv.Git(t, dir, "commit", "-qam", "Skip a test")
	editor.AwaitDiagnostics("price_test.go")
}

func TestVerifyShowsAWeakeningOnceAndItCanBeDismissed(t *testing.T) {
	t.Parallel()
	editor := open(t, shop(t, ""), "price_test.go", "price.go")
	editor.Type("price.go", "> 50", ">= 50")
	editor.Type("price_test.go", "got != 5", "got > 5")
	editor.Save("price_test.go", "price.go")
	editor.Choose("price_test.go", 1, "Verify my changes")
	editor.ExpectMessage("Needs your review")
	editor.Expect("price_test.go", "12 warning")
	editor.Close("price_test.go")
	editor.Expect("price_test.go", "12 warning")

	editor.Open("price_test.go")
	before := len(terminalIn(t, editor.Dir).store.List())
	editor.Choose("price_test.go", 12, "Dismiss this")
	editor.ExpectMessage("Verified: 1 fixed")
	editor.Expect("price_test.go")
	if runs := terminalIn(t, editor.Dir).store.List(); len(runs) != before+1 || runs[0].Kind != journal.Verify {
		t.Errorf("dismissing did not verify again: %v", runs)
	}
}

func TestFindingOfAFixIsBesideTheFailureUntilTheCheckoutHoldsIt(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir)},
		result.Finding{ID: "f1", Code: "special-case", Location: result.Location{File: "price.go", Line: 5}, Message: "answers the test's input"},
		result.Finding{ID: "f2", Code: "skipped", Location: result.Location{File: "price_test.go", Line: 12}, Message: "skips", SetAside: true})
	editor := open(t, dir, "price_test.go")
	editor.Expect("price_test.go", failure, "7 info fix-available: Fix needs your review",
		"7 warning special-case: In the agent's change, price.go:5: answers", "7 warning skipped: Refused test edit, price_test.go:12: skips")
	if titles := lsptest.Titles(editor.Actions("price_test.go", 7)); slices.ContainsFunc(titles, func(title string) bool { return strings.Contains(title, " verified") }) {
		t.Errorf("a change under review is offered as %q", titles)
	}
	editor.Choose("price_test.go", 7, "Apply the unverified change")
	editor.Save("price.go")
	editor.Expect("price_test.go")
	editor.Expect("price.go", "5 warning special-case: answers")
}

func TestWeakenedScenarioIsWarnedOfAfterABurstOfTyping(t *testing.T) {
	t.Parallel()
	const file = "scenarios/chat/hello.json"
	editor := open(t, testenv.Repository(t, "-- "+file+` --
{"name": "hello", "steps": [
  {"action": "send", "content": "Hello"},
  {"action": "wait_reply", "timeout": 60},
  {"action": "assert_messages", "any_match": ["welcome"]}
]}
`), file)
	editor.Type(file, "60", "600")
	editor.Type(file, "600", "60")
	editor.Type(file, `"welcome"`, `"welcome", "sorry"`)
	editor.Expect(file, "4 warning")
	editor.Type(file, `, "sorry"`, "")
	editor.Expect(file)
}
