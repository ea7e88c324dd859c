package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

// below moves an archive's files into a folder.
func below(folder, archive string) string {
	return strings.ReplaceAll(archive, "\n-- ", "\n-- "+folder+"/")
}

func TestSeveralFoldersKeepTheirOwnResults(t *testing.T) {
	t.Parallel()
	one, two := testenv.Repository(t, lsptest.Shop), testenv.Repository(t, lsptest.Shop)
	terminalIn(t, one).gate(whole(freeShipping(result.Failed)))
	terminalIn(t, two).gate(whole(freeShipping(result.Failed)))
	editor, _ := connect(t, one)
	editor.Initialize(lsptest.Capable, one)
	change := func(kind string) {
		event := map[string]any{"added": []any{}, "removed": []any{}}
		event[kind] = []any{map[string]string{"uri": editor.URI(two), "name": "two"}}
		editor.Notify("workspace/didChangeWorkspaceFolders", map[string]any{"event": event})
	}
	change("added")
	editor.WillAnswer(two)
	editor.Execute("truegreen.cancel")
	editor.ExpectMessage("nothing is running")
	if asked := editor.Idle().Questions; len(asked) != 1 || len(asked[0].Actions) != 2 {
		t.Errorf("with no file open, the server asked %v", asked)
	}

	editor.Open("price.go")
	editor.Type("price.go", "5\n", "6\n")
	editor.Expect("price_test.go", staleFailure)
	editor.Expect(two+"/price_test.go", failure)
	change("removed")
	editor.Expect(two + "/price_test.go")
}

func TestProjectInASubfolder(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, below("apps/ma boutique é", lsptest.Shop+"-- truegreen.json --\n{}\n"))
	root := filepath.Join(dir, "apps/ma boutique é")
	terminalIn(t, root).offer(map[string]string{"apps/ma boutique é/price.go": repaired(t, root)})
	editor := open(t, dir, root+"/price.go")
	editor.Expect(root+"/price_test.go", failure, verified)
	editor.Click(root+"/price.go", 1, "Apply")
	editor.Save(root + "/price.go")
	editor.ExpectLenses(root+"/price.go", 1, "✓ go: 1 passed | Gate file | Gate layer go | Grow tests for this file")
}

func TestFolderReachedThroughALink(t *testing.T) {
	t.Parallel()
	for name, folders := range map[string][]string{"as the workspace": {"."}, "with no workspace": nil} {
		t.Run(name, func(t *testing.T) {
			dir, _ := offered(t)
			link := filepath.Join(testenv.Folder(t, ""), filepath.Base(dir))
			check(t, os.Symlink(dir, link))
			editor, _ := connect(t, link)
			editor.Initialize(lsptest.Capable, folders...)
			editor.Open("go.mod")
			editor.Expect("price_test.go", failure, verified)
			editor.Expect(dir + "/price_test.go")
			editor.Execute("truegreen.apply")
			if !strings.Contains(editor.Text("price.go"), ">= 50") {
				t.Error("the edit did not go to the file as the editor knows it")
			}
			editor.Save("price.go")
			editor.ExpectLenses("price.go", 1, "✓ go: 1 passed | Gate file | Gate layer go | Grow tests for this file")
		})
	}
}

func TestNoWorkspaceAndNoRepository(t *testing.T) {
	t.Parallel()
	dir := testenv.Folder(t, below("shop", lsptest.Shop)+"-- notes.txt --\nhello\n")
	editor, _ := connect(t, dir)
	editor.Initialize(lsptest.Capable)
	editor.Execute("truegreen.gate")
	editor.ExpectMessage("no project is open")

	editor.Open("notes.txt", "shop/price_test.go")
	editor.ExpectLenses("notes.txt", 1, "")
	editor.ExpectLenses("shop/price_test.go", 5, "Gate test")
	terminalIn(t, dir+"/shop").gate(whole(freeShipping(result.Failed)))
	editor.AwaitDiagnostics("shop/price_test.go", failure)
	editor.Close("shop/price_test.go")
	editor.Expect("shop/price_test.go")
}
