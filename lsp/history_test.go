package lsp_test

import (
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

func TestOlderGateIsReadWhenItsTreeComesBack(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	term, broken := terminalIn(t, dir), testenv.Read(t, dir, "price.go")
	term.gate(whole(freeShipping(result.Passed)))
	term.gate(whole(freeShipping(result.Failed)))
	testenv.Write(t, dir, "price.go", repaired(t, dir))
	term.gate(whole(freeShipping(result.Passed)))
	editor := open(t, dir)
	editor.ExpectStatus("passed: 1 passed")

	testenv.Write(t, dir, "price.go", broken)
	editor.FileChanged("price.go")
	editor.ExpectStatus("failed: 1 failed")
	testenv.Write(t, dir, "price.go", broken+"// More.\n")
	editor.FileChanged("price.go")
	editor.ExpectStatus("failed: 1 failed (stale)")
	editor.Expect("price_test.go", staleFailure)
}

func TestOlderGateShowsThroughOneThatCouldNotRun(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	term := terminalIn(t, dir)
	term.gate(whole(freeShipping(result.Failed)))
	testenv.Write(t, dir, "notes.txt", "new")
	term.gate(result.Gate{Whole: true, Checks: []result.Check{{Name: "go", Layer: "go", State: result.CouldNotRun, Reason: "no go"}}})
	open(t, dir).Expect("price_test.go", staleFailure)
}
