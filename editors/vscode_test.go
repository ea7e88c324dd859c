package editors_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/lsp/lsptest"
)

var (
	screenshots = flag.String("screenshots", "", "an absolute `folder` in which to save pictures of VS Code, in both themes")
	flows       = flag.String("flows", "", "a `pattern` for the flows to go through in VS Code")
)

// fakeCrontab keeps what a flow schedules out of the developer's own crontab.
const fakeCrontab = `
-- bin/crontab --
#!/bin/sh
table=$(dirname "$0")/../crontab
case $1 in
-l) cat "$table" ;;
-) cat >"$table" ;;
esac
-- crontab --
`

// TestVSCode goes through the flows of vscode/test/flows in one browser, with the packaged extension.
func TestVSCode(t *testing.T) {
	t.Parallel()
	chromium, codeServer := testenv.Program(t, "chromium"), testenv.Program(t, "code-server")
	testenv.Program(t, "node")
	if _, err := os.Stat("vscode/node_modules/.pin"); err != nil {
		testenv.Missing(t, "the VS Code extension's packages")
	}
	home := testenv.Folder(t, fakeCrontab)
	vsix, dir := filepath.Join(home, "truegreen.vsix"), filepath.Join(home, "shop")
	run(t, exec.Command("vscode/package.sh", lsptest.Binary(t), vsix))
	if err := os.Rename(testenv.Repository(t, project+strings.Replace(lsptest.Clerk, "truegreen.json", "clerk.json", 1)), dir); err != nil {
		t.Fatal(err)
	}

	driver := exec.CommandContext(t.Context(), "vscode/test/drive", home, "main", "--folder="+dir, "--vsix="+vsix,
		"--code-server="+codeServer, "--chromium="+chromium, "--screenshots="+*screenshots, "--flows="+*flows)
	driver.Env = append(privateEnv(home), "PATH="+filepath.Join(home, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	driver.Cancel = func() error { return driver.Process.Signal(syscall.SIGTERM) } // It has a server to stop.
	out, err := driver.CombinedOutput()
	t.Logf("\n%s", out)
	if err != nil {
		t.Fatal(err)
	}
}
