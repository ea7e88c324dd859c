package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

// It has no lenses, edits, progress, watchers, buttons or way to show a file.
func TestClientWithNoCapabilitiesHasTheWholeFlow(t *testing.T) {
	t.Parallel()
	dir := shop(t, "")
	editor, _ := connect(t, dir)
	editor.Lack("window/showMessageRequest")
	editor.Initialize(`{}`)
	editor.Open("price_test.go")
	editor.Type("price_test.go", "package shop", "package shop // unsaved")
	editor.Choose("price_test.go", 1, "Fix every failure in layer go")
	editor.ExpectMessage("Answer in the code actions: Tests run on saved files")
	editor.Choose("price_test.go", 1, "Answer: Run on the saved files")
	editor.ExpectMessage("Answer in the code actions: Which agent")
	editor.Choose("price_test.go", 1, "Answer: search")
	editor.ExpectMessage("has started")
	editor.ExpectMessage("Verified fix available")
	if first := lsptest.Titles(editor.Actions("price_test.go", 1))[0]; strings.HasPrefix(first, "Answer") {
		t.Errorf("%q is still on offer", first)
	}

	editor.Type("price_test.go", " // unsaved", "")
	editor.Choose("price_test.go", 7, "Show the diff")
	editor.ExpectMessage("The diff is in " + dir)
	editor.Choose("price_test.go", 7, "Apply the verified fix")
	editor.ExpectMessage("on disk")
	editor.Expect("price_test.go")
	editor.Choose("price_test.go", 1, "Open the report (✓ go: 3 passed)")
	editor.ExpectMessage("The report is in " + dir)
	for method := range editor.Idle().Methods {
		if !slices.Contains([]string{"textDocument/publishDiagnostics", "window/showMessage", "window/showMessageRequest"}, method) {
			t.Errorf("the server sent %s", method)
		}
	}
}

func TestClientThatDropsQuestionsCanStillAnswerOrNot(t *testing.T) {
	t.Parallel()
	dir := shop(t, lsptest.Clerk)
	editor, _ := connect(t, dir)
	editor.Initialize(`{}`, ".")
	editor.Open("reply.txt")
	editor.Execute("truegreen.gate")
	editor.ExpectMessage("Answer in the code actions: Which layer?")
	if titles := lsptest.Titles(editor.Actions("reply.txt", 1)); !slices.Equal(titles[:2], []string{"Answer: go", "Answer: chat"}) {
		t.Errorf("the actions are %q", titles)
	}
	editor.Execute("truegreen.cancel")
	editor.ExpectMessage("nothing is running")
	if titles := lsptest.Titles(editor.Actions("reply.txt", 1)); slices.Contains(titles, "Answer: go") {
		t.Errorf("another command came between, and the actions are %q", titles)
	}
}

func TestClientWithNoWatchersIsNotShownGreenAfterAnOutsideEdit(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	terminalIn(t, dir).gate(whole(freeShipping(result.Passed)))
	editor, _ := connect(t, dir)
	editor.Initialize(`{}`, ".")
	editor.Open("price.go")
	editor.Idle()
	testenv.Write(t, dir, "new.go", "package shop\n")
	if titles := lsptest.Titles(editor.Actions("price.go", 1)); !slices.Contains(titles, "Open the report (go: 1 passed (stale))") {
		t.Errorf("the actions are %q", titles)
	}
}

func TestClientWithOnlyPlainEdits(t *testing.T) {
	t.Parallel()
	dir := shop(t, "-- truegreen.json --\n"+`{"agnet": "search"}`)
	terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir)})
	editor, _ := connect(t, dir)
	editor.Initialize(`{"workspace": {"applyEdit": true}}`, ".")
	editor.Open("truegreen.json")
	editor.Choose("truegreen.json", 1, `Change to "agent"`)
	editor.Expect("truegreen.json")
	editor.Execute("truegreen.apply")
	if edits := editor.Idle().Edits; editor.Text("price.go") != repaired(t, dir) || len(edits[1].DocumentChanges) > 0 {
		t.Errorf("edits: %+v", edits)
	}
}
