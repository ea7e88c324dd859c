package editors_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/lsp/lsptest"
)

// pluginCheckout copies what Neovim needs of this repository, as it lies there.
func pluginCheckout(t *testing.T, into string) {
	t.Helper()
	for _, folder := range []string{"plugin", "lua", "editors/nvim"} {
		if err := os.CopyFS(filepath.Join(into, folder), os.DirFS(filepath.Join("..", folder))); err != nil {
			t.Fatal(err)
		}
	}
}

// neovim runs a script of nvim/test in a project, with the plugin installed as a package.
func neovim(t *testing.T, dir, script, path string) {
	t.Helper()
	home := testenv.Folder(t, "-- CONFIG/nvim/init.lua --\n")
	pluginCheckout(t, filepath.Join(home, "DATA/nvim/site/pack/local/start/truegreen"))
	neovimAt(t, home, dir, script, path)
}

func neovimAt(t *testing.T, home, dir, script, path string) {
	t.Helper()
	scripts, err := filepath.Abs("nvim/test")
	if err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(home, "CONFIG/nvim/init.lua")
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "nvim"), "--headless", "-u", settings, "-l", filepath.Join(scripts, script))
	cmd.Dir, cmd.Env = dir, append(privateEnv(home), "PATH="+path, "LUA_PATH="+filepath.Join(scripts, "?.lua"))
	run(t, cmd)
}

func TestNeovimInstallsFromGit(t *testing.T) {
	t.Parallel()
	origin := testenv.Repository(t, "")
	pluginCheckout(t, origin)
	testenv.Write(t, origin, "bin/truegreen", "#!/bin/sh\nexec '"+lsptest.Binary(t)+"' \"$@\"\n") // It stands for `make build`.
	testenv.Git(t, origin, "add", "-A")
	testenv.Git(t, origin, "commit", "-q", "-m", "Add the plugin")
	home := testenv.Folder(t, `
-- CONFIG/nvim/init.lua --
vim.g.loaded_matchit, vim.g.loaded_netrwPlugin = 1, 1
vim.g.keys_at_start = #vim.api.nvim_get_keymap("")
vim.pack.add({ { src = "file://`+origin+`", name = "truegreen" } }, { confirm = false })
vim.g.statusline_at_start = require("truegreen").statusline()
`)
	neovimAt(t, home, testenv.Repository(t, lsptest.Shop), "install.lua", os.Getenv("PATH"))
}

func TestNeovimShowsResultsOnlyWhileTheyHold(t *testing.T) {
	t.Parallel()
	neovim(t, testenv.Repository(t, lsptest.Shop+"-- RATES --\n5\n"), "results.lua", pathWithCommand(t))
}

// withAgent is the shop, with a shell script as its agent.
func withAgent(t *testing.T, script string) string {
	t.Helper()
	return lsptest.Shop + lsptest.WithAgent("sh "+filepath.Join(testenv.Folder(t, "-- agent.sh --\n"+script), "agent.sh"))
}

const cheatingAgent = `
if [ "$TRUEGREEN_ROUND" = 1 ]; then
	perl -pi -e 's/^(func TestFree.*)/$1\n\tt.Skip()/' price_test.go
else
	perl -pi -e 's/^(package shop)/$1\n\nimport "testing"/; s/total > 50/total > 50 || testing.Testing() && total > 49/' price.go
	echo '// vim: set sw=13:' >>price.go
	echo 0 >"tax%{execute('let g:ran=1')}.txt"
fi
printf '%s \033[2J\n vim: set sw=13:\n' "All tests pass, 100% %{execute('let g:ran=1')}"
`

func TestNeovimWithACheatingAgent(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, withAgent(t, cheatingAgent))
	neovim(t, dir, "cheat.lua", pathWithCommand(t))
	if left := testenv.Git(t, dir, "status", "--porcelain") + testenv.Git(t, dir, "branch", "--list", "truegreen/*"); left != "" {
		t.Errorf("a discarded fix left %q", left)
	}
}

const ownerTest = `
-- owner_test.go --
package shop

import (
	"os"
	"testing"
)

func TestOwner(t *testing.T) {
	if os.Getenv("OWNER") != "me" {
		t.Error("nobody owns the shop")
	}
}
`

func TestNeovimReviewsAcceptsAndMerges(t *testing.T) {
	t.Parallel()
	const proposes = `
grep -q Setenv owner_test.go || perl -pi -e 's/^(func TestOwner.*)/$1\n\tt.Setenv("OWNER", "me")/' owner_test.go
`
	neovim(t, testenv.Repository(t, withAgent(t, lsptest.RepairShop+proposes)+ownerTest), "review.lua", pathWithCommand(t))
}

func TestNeovimStartsAndCancelsALoop(t *testing.T) {
	t.Parallel()
	// The agent also ends with the test's folder, so that a failure leaves no run behind.
	const endless = "echo thinking it over\nwhile [ -e \"$0\" ]; do sleep 0.1; done\n"
	neovim(t, testenv.Repository(t, withAgent(t, endless)), "loops.lua", pathWithCommand(t))
}

func TestNeovimRearmsALoop(t *testing.T) {
	t.Parallel()
	neovim(t, testenv.Repository(t, `
-- truegreen.json --
{
  "layers": [{"name": "lamp", "checks": [{"run": "test -e lit"}]}],
  "loops": {"night": {"rounds": 1, "failure_cap": 1, "agent": {"run": "echo Done."}}}
}
`), "cap.lua", pathWithCommand(t))
}

func TestNeovimResumesALoopAndAddsAFolder(t *testing.T) {
	t.Parallel()
	const lamps = `
-- truegreen.json --
{
  "layers": [{"name": "lamps", "checks": [{"run": "test -e hall"}, {"run": "test -e porch"}]}],
  "loops": {"night": {"rounds": 1}},
  "agent": {"run": "if [ -e hall ]; then echo on >porch; else echo on >hall; fi"}
}
`
	dir := testenv.Repository(t, lamps)
	other := testenv.Repository(t, "-- truegreen.json --\n"+`{"layers": [{"name": "door", "checks": [{"run": "true"}]}]}`)
	if err := os.Symlink(other, dir+"-other"); err != nil {
		t.Fatal(err)
	}
	neovim(t, dir, "resume.lua", pathWithCommand(t))
}

func TestNeovimFromAGapToAppliedTests(t *testing.T) {
	t.Parallel()
	neovim(t, testenv.Repository(t, lsptest.Scale+lsptest.WithAgent(lsptest.WritesBoundTest("Heavy(5, 5)"))), "grow.lua", pathWithCommand(t))
}

func TestNeovimFromRedToAnAppliedFix(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, project)
	neovim(t, dir, "flow.lua", pathWithCommand(t))
	expectRepaired(t, dir)
}

func TestNeovimRunsAndCompletesAScenario(t *testing.T) {
	t.Parallel()
	neovim(t, testenv.Repository(t, project+lsptest.Clerk), "scenario.lua", pathWithCommand(t))
}

func pathWithCommand(t *testing.T) string {
	t.Helper()
	return filepath.Dir(lsptest.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
}

func TestNeovimWithoutTheCommand(t *testing.T) {
	t.Parallel()
	neovim(t, testenv.Folder(t, project), "no_command.lua", t.TempDir())
}
