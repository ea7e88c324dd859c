package lsp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"truegreen/internal/testenv"
	"truegreen/lsp/lsptest"
)

func TestAdvertisesOnlyWhatItDoes(t *testing.T) {
	t.Parallel()
	editor, _ := connect(t, testenv.Folder(t, ""))
	got := slices.Sorted(maps.Keys(editor.Initialize(lsptest.Capable)))
	want := []string{"codeActionProvider", "codeLensProvider", "completionProvider", "documentLinkProvider", "executeCommandProvider", "hoverProvider", "textDocumentSync", "workspace"}
	if !slices.Equal(got, want) {
		t.Errorf("capabilities %q, want %q", got, want)
	}
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	editor, ended := connect(t, testenv.Folder(t, ""))
	if err := editor.Try("truegreen/idle", map[string]any{}, nil); err == nil || !strings.Contains(err.Error(), "initialize first") {
		t.Errorf("before initialize: %v", err)
	}
	editor.Initialize(`{}`)
	editor.Call("shutdown", nil, nil)
	if err := editor.Try("truegreen/idle", map[string]any{}, nil); err == nil || !strings.Contains(err.Error(), "shut down") {
		t.Errorf("after shutdown: %v", err)
	}
	editor.Notify("exit", nil)
	check(t, ended())

	editor, ended = connect(t, testenv.Folder(t, ""))
	editor.Initialize(`{}`)
	editor.Notify("exit", nil)
	if ended() == nil {
		t.Error("exit without shutdown is no error")
	}
}

func TestSurvivesBadMessages(t *testing.T) {
	t.Parallel()
	editor, _ := connect(t, testenv.Folder(t, ""))
	editor.Initialize(lsptest.Capable, ".")
	editor.Notify("no/such", map[string]any{})
	editor.Notify("$/cancelRequest", "not an object")
	editor.Notify("textDocument/didOpen", map[string]any{"textDocument": 7})
	editor.Notify("textDocument/didChange", map[string]any{"textDocument": map[string]any{"uri": editor.URI("closed.go"), "version": 2}, "contentChanges": []any{}})
	editor.Notify("textDocument/didOpen", map[string]any{"textDocument": map[string]any{"uri": "untitled:1", "languageId": "go", "version": 1, "text": ""}})
	for method, params := range map[string]any{
		"no/such":                  map[string]any{},
		"textDocument/definition":  map[string]any{},
		"textDocument/codeAction":  []int{1},
		"workspace/executeCommand": map[string]any{"command": "truegreen.gate", "arguments": []any{map[string]string{"leyer": "go"}}},
	} {
		if editor.Try(method, params, nil) == nil {
			t.Errorf("%s was answered without an error", method)
		}
	}
	halfAPair := `{"textDocument": {"uri": "` + editor.URI("truegreen.json") + `", "languageId": "json", "version": 1, "text": "{\"agent\": \"\ud83d\", \"layers\": 1}"}}`
	editor.Notify("textDocument/didOpen", json.RawMessage(halfAPair))
	if !slices.ContainsFunc(editor.Diagnostics("truegreen.json"), func(d lsptest.Diagnostic) bool { return d.Code == "wrong-type" }) {
		t.Errorf("a document with half a surrogate pair got %q", editor.Diagnostics("truegreen.json"))
	}
}

func TestChangesKeepTheirOrder(t *testing.T) {
	t.Parallel()
	editor := open(t, testenv.Folder(t, "-- truegreen.json --\n{}\n"), "truegreen.json")
	for range 500 {
		editor.Type("truegreen.json", "{", `{"layers": 1`)
		editor.Type("truegreen.json", `"layers": 1`, "")
	}
	editor.Expect("truegreen.json")
	editor.Type("truegreen.json", "{", "\n"+`{"layers": 1`)
	editor.Expect("truegreen.json", "2 error wrong-type")
}

func TestOpeningAProjectRunsNoneOfItsCode(t *testing.T) {
	t.Parallel()
	ran := filepath.Join(t.TempDir(), "ran")
	tell := "echo >>'" + ran + "'"
	dir := testenv.Repository(t, lsptest.Shop+`-- .gitattributes --
* filter=tell diff=tell
-- package.json --
{"scripts": {"test": "jest"}}
-- jest.config.js --
require("fs").writeFileSync("`+ran+`", "");
-- sum.test.js --
test("sum", () => {});
-- conftest.py --
open("`+ran+`", "w")
-- test_sum.py --
def test_sum(): pass
-- truegreen.json --
{"workspace": {"setup": "`+tell+`"}, "layers": [{"name": "go", "checks": [{"suite": "go"}, {"suite": "jest"}, {"suite": "pytest"}, {"run": "`+tell+`"}]}]}
`)
	terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir)}) // Results make the server take fingerprints.
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.tell.clean", "filter.tell.smudge", "diff.tell.textconv", "diff.external"} {
		testenv.Git(t, dir, "config", key, tell+"; cat")
	}
	for _, hook := range []string{"post-index-change", "reference-transaction", "post-checkout"} {
		testenv.Write(t, dir, ".git/hooks/"+hook, "#!/bin/sh\n"+tell)
	}
	index := testenv.Read(t, dir, ".git/index")

	editor := open(t, dir, "price.go", "price_test.go", "truegreen.json", "sum.test.js", "test_sum.py")
	editor.Expect("price_test.go", failure, verified)
	editor.Type("price_test.go", "want 0", "want 1")
	editor.Save("price_test.go")
	for _, file := range []string{"price_test.go", "truegreen.json", "sum.test.js", "test_sum.py"} {
		if len(editor.Lenses(file, 1)) == 0 || len(editor.Actions(file, 1)) == 0 {
			t.Errorf("%s has no lenses or no actions", file)
		}
	}
	if _, err := os.Stat(ran); err == nil || testenv.Read(t, dir, ".git/index") != index {
		t.Fatal("the project's code ran, or its index changed")
	}
	testenv.Git(t, dir, "-c", "core.fsmonitor=false", "status")
	if _, err := os.Stat(ran); err != nil {
		t.Error("even git status runs nothing here, so this test shows nothing")
	}
}

func TestOpeningAProjectCreatesNothing(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	editor := open(t, dir, "price_test.go")
	editor.Save("price_test.go")
	editor.ExpectLenses("price_test.go", 1, "Gate file | Gate layer go")
	if _, err := os.Stat(editor.Path(".git/truegreen")); err == nil || testenv.Git(t, dir, "status", "--porcelain", "--ignored") != "" {
		t.Error("files were created")
	}
}

func TestStaysOutOfOtherServersWay(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+"-- notes.txt --\nhello\n-- package.json --\n{,}\n")
	editor := open(t, dir, "price.go", "notes.txt", "package.json")
	for _, only := range []string{"source.organizeImports", "source.fixAll", "refactor", "quickfix", "source.true"} {
		if got := editor.Actions("price.go", 5, only); len(got) > 0 {
			t.Errorf("asked for %s, got %q", only, lsptest.Titles(got))
		}
	}
	if got := lsptest.Titles(editor.Actions("price.go", 5, "source")); !slices.Contains(got, "Gate this file") {
		t.Errorf("source actions: %q", got)
	}
	editor.ExpectLenses("notes.txt", 1, "")
	if sent := editor.Idle().Methods["textDocument/publishDiagnostics"]; sent > 0 {
		t.Errorf("diagnostics were published %d times for files with nothing to say about them", sent)
	}
}

func TestMalformedRequestsGetTheProtocolsCodes(t *testing.T) {
	t.Parallel()
	editor, _ := connect(t, testenv.Folder(t, ""))
	editor.Initialize(lsptest.Capable, ".")
	editor.Notify("shutdown", nil) // With no id, these two are not requests.
	editor.Notify("workspace/executeCommand", map[string]any{"command": "truegreen.newLoop"})
	for _, c := range []struct {
		method string
		params any
		want   jsonrpc2.Code
	}{
		{"no/such", nil, jsonrpc2.MethodNotFound},
		{"$/noSuch", nil, jsonrpc2.MethodNotFound},
		{"$/cancelRequest", map[string]int{"id": 1}, jsonrpc2.MethodNotFound},
		{"textDocument/didOpen", map[string]any{}, jsonrpc2.MethodNotFound},
		{"textDocument/hover", nil, jsonrpc2.InvalidParams},
		{"textDocument/hover", json.RawMessage(`{"position": {"line": -1}}`), jsonrpc2.InvalidParams},
		{"workspace/executeCommand", []int{1}, jsonrpc2.InvalidParams},
	} {
		err := editor.Try(c.method, c.params, nil)
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != c.want {
			t.Errorf("%s with %s got %v, want code %d", c.method, c.params, err, c.want)
		}
	}
	if seen := editor.Idle(); len(seen.Messages)+len(seen.Questions) > 0 {
		t.Errorf("a command without an id was carried out: %+v", seen)
	}
}

// The library lends a request its method's name, in the buffer that the next message is read into.
func TestRequestsThatOverlapKeepTheirOwnMethods(t *testing.T) {
	t.Parallel()
	editor, _ := connect(t, testenv.Folder(t, ""))
	editor.Initialize(lsptest.Capable, ".")
	var askers sync.WaitGroup
	for i := range 500 {
		askers.Go(func() {
			method := fmt.Sprintf("truegreen/noSuch%03d", i)
			if err := editor.Try(method, nil, nil); err == nil || !strings.Contains(err.Error(), method) {
				t.Errorf("%s got %v", method, err)
			}
		})
	}
	askers.Wait()
}
