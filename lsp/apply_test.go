package lsp_test

import (
	"os"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

// offered returns the sample project with a verified fix of price.go.
func offered(t *testing.T) (dir, id string) {
	dir = testenv.Repository(t, lsptest.Shop)
	return dir, terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir)})
}

func repaired(t *testing.T, dir string) string {
	return strings.Replace(testenv.Read(t, dir, "price.go"), "> 50", ">= 50", 1)
}

func TestApplyIsOneSmallVersionedEditAndGreenOnceSaved(t *testing.T) {
	t.Parallel()
	dir, id := offered(t)
	before := testenv.Read(t, dir, "price.go")
	editor := open(t, dir, "price_test.go", "price.go")
	editor.Expect("price_test.go", failure, verified)
	editor.Choose("price_test.go", 7, "Apply the verified fix")
	editor.ExpectMessage("Applied the verified fix to price.go")

	if shown := editor.Idle().Documents; len(shown) != 1 || shown[0] != editor.Path("price.go") {
		t.Errorf("the editor was sent to %q, want the changed file", shown)
	}
	edits := editor.Idle().Edits
	if len(edits) != 1 || len(edits[0].DocumentChanges) != 1 {
		t.Fatalf("edits: %+v", edits)
	}
	if change := edits[0].DocumentChanges[0]; change.TextDocument.Version == nil || len(change.Edits) != 1 || change.Edits[0].NewText != "=" {
		t.Errorf("the edit is %+v, want a versioned insertion of =", change)
	}
	if testenv.Read(t, dir, "price.go") != before || must(terminalIn(t, dir).store.Read(id)).Settled != journal.Applied {
		t.Error("want the saved file as it was, and the run settled")
	}
	editor.Expect("price_test.go")
	editor.ExpectLenses("price.go", 1, "go: 1 passed (stale) | Gate file | Gate layer go | Grow tests for this file")
	editor.Execute("truegreen.apply", map[string]string{"run": id})
	editor.ExpectMessage("it is applied")
	editor.Save("price.go")
	editor.ExpectLenses("price.go", 1, "✓ go: 1 passed | Gate file | Gate layer go | Grow tests for this file")
}

func TestUndoBringsBackTheFailureAndTheOffer(t *testing.T) {
	t.Parallel()
	dir, _ := offered(t)
	editor := open(t, dir, "price.go")
	for range 2 {
		editor.Expect("price_test.go", failure, verified)
		editor.Click("price.go", 1, "Apply verified fix")
		editor.Expect("price_test.go")
		editor.Type("price.go", ">= 50", "> 50")
	}
}

func TestTypingMeanwhileIsMergedAndIsNotGreen(t *testing.T) {
	t.Parallel()
	dir, _ := offered(t)
	editor := open(t, dir, "price.go")
	editor.Type("price.go", "package shop", "package shop // 😀")
	editor.Expect("price_test.go", staleFailure, verified+"\nIt was tested without your latest edits")
	editor.Execute("truegreen.apply")
	if got, want := editor.Text("price.go"), strings.Replace(repaired(t, dir), "package shop", "package shop // 😀", 1); got != want {
		t.Errorf("the buffer holds\n%s", got)
	}
	editor.Save("price.go")
	editor.ExpectLenses("price.go", 1, "go: 1 passed (stale) | Gate file | Gate layer go | Grow tests for this file")
}

func TestUndoOfAMergedFixOffersItAgain(t *testing.T) {
	t.Parallel()
	dir, _ := offered(t)
	editor := open(t, dir, "price.go")
	editor.Type("price.go", "package shop", "package shop // mine")
	editor.Execute("truegreen.apply")
	editor.Expect("price_test.go")
	editor.Type("price.go", "mine", "still mine")
	editor.Type("price.go", ">= 50", "> 50")
	editor.Expect("price_test.go", staleFailure, verified)
	editor.Type("price.go", "> 50", ">= 50") // A redo.
	editor.Expect("price_test.go")
	editor.Type("price.go", ">= 50", ">= 60")
	editor.Expect("price_test.go")

	editor.Type("price.go", ">= 60", "> 50")
	editor.Save("price.go")
	terminalIn(t, dir).gate(whole(freeShipping(result.Failed)))
	editor.AwaitDiagnostics("price_test.go", failure, verified)
	editor.Click("price.go", 1, "Apply verified fix")
	editor.Expect("price_test.go")
	editor.Close("price.go") // Without saving.
	editor.Expect("price_test.go", failure, verified)
}

func TestSavedFixIsOfferedAfterAnUndoButNotAfterACheckout(t *testing.T) {
	t.Parallel()
	dir, _ := offered(t)
	testenv.Write(t, dir, "notes.txt", "mine")
	editor := open(t, dir, "price.go")
	editor.Execute("truegreen.apply")
	editor.Save("price.go")
	editor.Expect("price_test.go")
	editor.Type("price.go", ">= 50", "> 50")
	editor.Expect("price_test.go", staleFailure, verified)
	editor.Type("price.go", "> 50", ">= 50")
	editor.Close("price.go")
	editor.Expect("price_test.go")

	testenv.Git(t, dir, "checkout", "price.go")
	editor.FileChanged("price.go")
	terminalIn(t, dir).gate(whole(freeShipping(result.Failed)))
	editor.AwaitDiagnostics("price_test.go", failure)
}

func TestConflictOrRefusalChangesNothing(t *testing.T) {
	t.Parallel()
	dir, id := offered(t)
	editor := open(t, dir, "price.go")
	editor.Type("price.go", "> 50", "> 49")
	editor.Execute("truegreen.apply")
	editor.ExpectMessage("conflict with it in price.go; nothing was changed")
	if edits := editor.Idle().Edits; len(edits) > 0 {
		t.Errorf("edits: %+v", edits)
	}

	editor.Type("price.go", "> 49", "> 50")
	editor.RefuseEdits(true)
	editor.Execute("truegreen.apply", editor.URI("price.go"))
	editor.ExpectMessage("the editor did not make the edit")
	if !must(terminalIn(t, dir).store.Read(id)).Applicable() {
		t.Error("the fix is no longer on offer")
	}
}

func TestApplyCreatesDeletesAndEditsClosedFiles(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+"-- old.go --\npackage shop\n")
	terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir), "old.go": "", "rates/new.go": "package rates\n"})
	editor := open(t, dir)
	editor.Execute("truegreen.apply")
	editor.Save("price.go", "rates/new.go")
	if _, err := os.Stat(editor.Path("old.go")); err == nil || len(editor.Idle().Edits) != 1 {
		t.Error("want old.go deleted, in one edit with the rest")
	}
	editor.ExpectLenses("price.go", 1, "✓ go: 1 passed | Gate file | Gate layer go | Grow tests for this file")
}

func TestApplyKeepsLineEndingsAndTheMark(t *testing.T) {
	t.Parallel()
	dir := testenv.Folder(t, lsptest.Shop)
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	fixed := windows(strings.Replace(repaired(t, dir), "package shop", "// 𝒳 é\n// more\npackage shop", 1))
	testenv.Write(t, dir, "price.go", windows(testenv.Read(t, dir, "price.go")))
	testenv.Git(t, dir, "init", "-q")
	testenv.Git(t, dir, "add", "-A")
	testenv.Git(t, dir, "commit", "-q", "-m", "Start")
	terminalIn(t, dir).offer(map[string]string{"price.go": fixed})
	editor := open(t, dir, "price.go")
	editor.Expect("price_test.go", failure, verified)
	editor.Type("price.go", "return 5", "return 5 // flat")
	editor.Execute("truegreen.apply")
	editor.Save("price.go")
	if got := testenv.Read(t, dir, "price.go"); got != strings.Replace(fixed, "return 5", "return 5 // flat", 1) {
		t.Errorf("price.go holds %q", got)
	}
}

func TestFixTakenOrDroppedInATerminalLeavesTheEditor(t *testing.T) {
	t.Parallel()
	dir, id := offered(t)
	editor := open(t, dir, "price_test.go")
	editor.Expect("price_test.go", failure, verified)
	testenv.Git(t, dir, "merge", "-q", "fix-"+id)
	editor.AwaitDiagnostics("price_test.go")
	editor.ExpectLenses("price_test.go", 1, "✓ go: 1 passed | Gate file | Gate layer go")

	testenv.Git(t, dir, "reset", "-q", "--hard", "HEAD~")
	editor.AwaitDiagnostics("price_test.go", failure, verified)
	check(t, terminalIn(t, dir).store.Settle(id, journal.Discarded))
	editor.AwaitDiagnostics("price_test.go", failure)
}
