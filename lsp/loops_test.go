package lsp_test

import (
	"os"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/config"
	"truegreen/lsp/lsptest"
)

const billing = `
-- billing/bill.go --
package billing
-- billing/bill_test.go --
package billing

import "testing"

func TestBill(t *testing.T) {}
`

type loopsView struct {
	Loops []struct {
		lsptest.Row
		Name, Problem string
	}
	Agents  []struct{ Name string }
	Folders []struct{ URI, Label string }
}

func loopsOf(editor *lsptest.Editor, query string) (view loopsView) {
	editor.Call("truegreen/loops", map[string]string{"query": query}, &view)
	return view
}

func TestStarterIsFoundAddedAndRun(t *testing.T) {
	t.Parallel()
	dir := shop(t, billing)
	editor := open(t, dir)
	if all := loopsOf(editor, "").Loops; all[0].Name != "go-suite-green" || all[1].Problem == "" || lsptest.Names(all[1].Actions) != "addLoop" {
		t.Errorf("the loops are %+v", all)
	}
	view := loopsOf(editor, "go green")
	if len(view.Loops) != 1 || !strings.Contains(view.Loops[0].Tooltip, "Rounds: 4") || view.Agents[len(view.Agents)-1].Name != "search" || view.Folders[1].Label != "billing" {
		t.Fatalf("the search gave %+v", view)
	}

	editor.Execute("truegreen.addLoop", map[string]string{"loop": "go-suite-green", "folder": view.Folders[1].URI, "agent": "nobody"})
	editor.ExpectMessage("the loop was not added")
	editor.WillAnswer("billing", "search")
	editor.Do(view.Loops[0].Actions, "addLoop")
	editor.ExpectMessage("Added the loop go-suite-green")
	if added := must(config.Load(dir)).Loops["go-suite-green"]; added.Dir != "billing" || added.Agent.Name != "search" || added.Suite != "go" {
		t.Errorf("the loop is %+v", added)
	}

	ended := editor.Follow(editor.Do(loopsOf(editor, "go green").Loops[0].Actions, "runLoop"))
	if ended.Label != "loop go-suite-green" || !strings.Contains(ended.Description, "nothing to fix; 1 fails outside the scope") {
		t.Errorf("the run ended as %+v", ended)
	}
}

func TestLoopAtItsCapIsRearmed(t *testing.T) {
	t.Parallel()
	dir := shop(t, "-- truegreen.json --\n"+`{"loops": {"nightly": {"layer": "go"}}}`)
	check(t, terminalIn(t, dir).store.SetFailures("nightly", 3))
	editor := open(t, dir)
	editor.Do(loopsOf(editor, "nightly").Loops[0].Actions, "rearm")
	editor.ExpectMessage("Re-armed nightly: 0 of 3")
	if actions := lsptest.Names(loopsOf(editor, "nightly").Loops[0].Actions); actions != "runLoop scheduleLoop" {
		t.Errorf("the actions are %q", actions)
	}
}

// The crontab is a file, so that the test does not touch the user's own.
func TestNewLoopIsScheduledWithoutAnyView(t *testing.T) {
	dir, home := shop(t, ""), testenv.Folder(t, `
-- crontab --
#!/bin/sh
[ "$1" = -l ] || exec cat "$1" >"$XDG_STATE_HOME/table"
cat "$XDG_STATE_HOME/table"
-- table --
`)
	t.Setenv("PATH", home+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("XDG_STATE_HOME", home)
	t.Setenv("HOME", home)
	editor := open(t, dir, "price.go")
	editor.WillAnswer("Get the Go suite green", "Schedule", "search", "Weekdays")
	editor.Choose("price.go", 1, "New loop")
	editor.ExpectMessage(`Scheduled go-suite-green at "0 7 * * 1-5"`)
	if table := testenv.Read(t, home, "table"); !strings.Contains(table, "0 7 * * 1-5") {
		t.Errorf("the crontab is %q", table)
	}
}
