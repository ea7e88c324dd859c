package lsp_test

import (
	"os"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/lsp/lsptest"
)

func lastShown(t *testing.T, editor *lsptest.Editor, count int) string {
	t.Helper()
	shown := editor.Await("a document", func(seen lsptest.Seen) bool { return len(seen.Documents) == count }).Documents
	return string(must(os.ReadFile(shown[count-1])))
}

func TestFromRedToAVerifiedFixWithAChosenAgent(t *testing.T) {
	t.Parallel()
	dir := shop(t, "")
	editor := open(t, dir, "price.go")
	editor.Choose("price.go", 1, "Show the brief")
	if brief := lastShown(t, editor, 1); !strings.Contains(brief, "TestFreeShipping") {
		t.Errorf("the brief is\n%s", brief)
	}

	editor.WillAnswer("search")
	editor.Choose("price.go", 1, "Fix this file")
	editor.ExpectMessage("Verified fix available: 1 fixed")
	editor.Expect("price_test.go", failure, verified)
	if agent := must(terminalIn(t, dir).store.Choices()).Agent; agent != "search" {
		t.Errorf("the remembered agent is %q", agent)
	}
	editor.Open("price_test.go")
	editor.ExpectLenses("price_test.go", 5, "✗ failed · Gate again | Apply verified fix | Show diff")
	editor.Click("price.go", 1, "Show diff")
	if diff := lastShown(t, editor, 2); !strings.Contains(diff, "-\tif total > 50 {") {
		t.Errorf("the diff is\n%s", diff)
	}
	editor.Execute("truegreen.apply", editor.URI(editor.Idle().Documents[1]))
	editor.Save("price.go")
	editor.ExpectLenses("price.go", 1, "✓ go: 3 passed | Gate file | Gate layer go | Grow tests for this file")
}

func TestFalseClaimIsShownBesideTheMeasurement(t *testing.T) {
	t.Parallel()
	editor := open(t, shop(t, lsptest.WithAgent("echo Fixed, all tests pass.")), "price_test.go")
	editor.Execute("truegreen.fix")
	editor.ExpectMessage("Not fixed")
	editor.Expect("price_test.go", failure, "7 info claim: Agent said: Fixed, all tests pass. Measured: no change to the product; 1 of 1 still fail")
	editor.Execute("truegreen.apply")
	editor.ExpectMessage("there is no fix to apply")
}

func TestProposalIsAcceptedAndTheFixDiscarded(t *testing.T) {
	t.Parallel()
	const addTest = `printf 'package shop\n\nimport "testing"\n\nfunc TestHuge(t *testing.T) {\n\tif Shipping(900) != 0 {\n\t\tt.Fail()\n\t}\n}\n' >huge_test.go`
	dir := shop(t, lsptest.WithAgent(lsptest.RepairShop+" && "+addTest))
	editor := open(t, dir, "price_test.go")
	editor.Execute("truegreen.fix", map[string]string{"layer": "go"})
	editor.ExpectMessage("Verified fix available")
	editor.Expect("price_test.go", failure, verified, "7 info proposal: The agent proposes test edits, which were set aside: huge_test.go.")
	editor.Choose("price_test.go", 7, "Show the proposed test edits")
	if diff := lastShown(t, editor, 1); !strings.Contains(diff, "+func TestHuge") {
		t.Errorf("the proposal is\n%s", diff)
	}

	editor.Choose("price_test.go", 7, "Accept the proposed test edits")
	editor.ExpectMessage("Verified fix available")
	editor.Expect("price_test.go", failure, "7 info fix-available: Verified fix available")
	editor.Choose("price_test.go", 7, "Discard the verified fix")
	editor.Expect("price_test.go", failure)
	if branches := testenv.Git(t, dir, "branch", "--list", "truegreen/*"); branches != "" {
		t.Errorf("branches are left: %s", branches)
	}
}

func TestFixThatNoEditCanExpressIsWrittenToDisk(t *testing.T) {
	t.Parallel()
	dir := shop(t, "")
	terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir), "run": "#!/bin/sh\n", "rates.bin": "\x00\xff"})
	editor := open(t, dir, "price.go")
	editor.Type("price.go", "package shop", "package shop // mine")
	editor.Execute("truegreen.apply")
	editor.ExpectMessage("price.go has unsaved changes")
	editor.Save("price.go")
	editor.Execute("truegreen.apply")
	editor.ExpectMessage("on disk")
	if must(os.Stat(editor.Path("run"))).Mode()&0o100 == 0 || testenv.Read(t, dir, "rates.bin") != "\x00\xff" {
		t.Error("the script or the data did not arrive as they were")
	}
}
