package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"truegreen/internal/testenv"
)

func TestEveryOperandCompletes(t *testing.T) {
	eachCommand(new(app).root(), func(cmd *cobra.Command) {
		if operand, _ := operandOf(cmd); operand != "" && operand != "QUERY" && operandCompletion(commandName(cmd), operand) == nil {
			t.Errorf("nothing completes %s in %q", operand, cmd.CommandPath())
		}
	})
}

// oddName would make the file "ran" in any of the shells, if it were evaluated.
const oddName = "adds (touch ran) $(touch ran) `touch ran` it's \"50%\" a:b"

const shellProject = `
-- truegreen.json --
{"layers": [{"name": "unit", "checks": [{"suite": "node"}]}, {"name": "lint", "checks": [{"run": "touch ran"}]}]}
-- package.json --
{"scripts": {"test": "node --test"}}
-- sum.test.js --
const test = require("node:test");
require("node:fs").writeFileSync("ran", "");
test("adds (touch ran) $(touch ran) ` + "`touch ran`" + ` it's \"50%\" a:b", () => {});
-- my notes.txt --
`

// Each shell gets the completion, and a function "said" that writes down the words of a line.
var shellStarts = map[string]struct{ command, setUp string }{
	"bash": {"--norc --noprofile", `source <(truegreen completion bash); said() { printf '%s\n' "$@" >$OUT.new; mv $OUT.new $OUT; }`},
	"zsh":  {"-f", `bindkey -e; autoload compinit; compinit -uD; source <(truegreen completion zsh); said() { printf '%s\n' "$@" >$OUT.new; mv $OUT.new $OUT; }`},
	"fish": {"--no-config", `set fish_autosuggestion_enabled 0; truegreen completion fish | source; function said; printf '%s\n' $argv >$OUT.new; mv $OUT.new $OUT; end`},
}

// TestTabInRealShells types into each shell, and compares the words that the shell then makes of the line.
func TestTabInRealShells(t *testing.T) {
	id := "sum.test.js::" + oddName
	lines := map[string][]string{
		"ga\t un\t --fai\t":             {"gate", "unit", "--failed"},
		"loops sh\t rust\t":             {"loops", "show", "rust-suite-green"},
		"fix --agent=se\t":              {"fix", "--agent=search"},
		"fix --agent oll\tqwen":         {"fix", "--agent", "ollama:qwen"},
		"gate --file my\t":              {"gate", "--file", "my notes.txt"},
		"gate --file=sum\t":             {"gate", "--file=sum.test.js"},
		"gate my\t":                     {"gate", "my"},
		"gate --case su\t --det\t":      {"gate", "--case", id, "--detach"},
		"gate --case=sum.test.js::ad\t": {"gate", "--case=" + id},
		"history adds\\ \t":             {"history", oddName},
		"history 'adds (t\t":            {"history", oddName},
		"history \"adds (t\t":           {"history", oddName},
	}
	for shell, start := range shellStarts {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			dir, out := testenv.Repository(t, shellProject), filepath.Join(t.TempDir(), "out")
			tmux := terminal(t, dir, "env HOME="+t.TempDir()+" OUT="+out+" "+testenv.Program(t, shell)+" "+start.command)
			enter := func(keys string) string {
				_ = os.Remove(out) // It is not there the first time.
				tmux("send-keys", "-l", keys+"\r")
				for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
					if said, err := os.ReadFile(out); err == nil {
						return strings.TrimSuffix(string(said), "\n")
					}
				}
				t.Fatalf("no answer to %q:\n%s", keys, tmux("capture-pane", "-p"))
				return ""
			}
			enter(start.setUp + "; said ready")
			for keys, want := range lines {
				const lineStart = "\x01"
				if got := enter("truegreen " + keys + lineStart + "said "); got != "truegreen\n"+strings.Join(want, "\n") {
					t.Errorf("%q became %q, want %q", keys, got, want)
				}
			}
			if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
				t.Error("completion ran the project's code, or a test's name")
			}
		})
	}
}

// terminal runs a command in a tmux server of its own, and returns a way to command that server.
func terminal(t *testing.T, dir, command string) func(args ...string) string {
	t.Helper()
	program := testenv.Program(t, "tmux")
	sockets, err := os.MkdirTemp("", "tmux") // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	tmux := func(args ...string) string {
		out, err := exec.Command(program, append([]string{"-S", filepath.Join(sockets, "socket"), "-f", os.DevNull}, args...)...).CombinedOutput()
		if err != nil {
			t.Errorf("tmux %s: %v\n%s", args[0], err, out)
		}
		return string(out)
	}
	t.Cleanup(func() {
		tmux("kill-server")
		_ = os.RemoveAll(sockets)
	})
	tmux("new-session", "-d", "-x", "200", "-c", dir, command)
	return tmux
}
