package lsp_test

import (
	"bufio"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

// spawn starts the built command as a server on a folder.
func spawn(t *testing.T, dir string) (*lsptest.Editor, *exec.Cmd) {
	t.Helper()
	server := exec.CommandContext(t.Context(), lsptest.Binary(t), "lsp", "--stdio")
	in, out := must(server.StdinPipe()), must(server.StdoutPipe())
	check(t, server.Start())
	editor := lsptest.Connect(t, dir, struct {
		io.WriteCloser
		io.Reader
	}{in, out})
	editor.Initialize(lsptest.Capable, ".")
	return editor, server
}

func TestRunOutlivesTheServer(t *testing.T) {
	t.Parallel()
	dir := shop(t, "-- truegreen.json --\n"+`{"layers": [{"name": "ci", "checks": [{"run": "until [ -e .git/go ]; do sleep 0.05; done"}]}]}`)
	first, server := spawn(t, dir)
	id := first.Execute("truegreen.gate")
	first.Quit()
	check(t, server.Wait())

	second := open(t, dir, "price.go")
	second.ExpectLenses("price.go", 1, "Cancel gate ci")
	check(t, os.WriteFile(second.Path(".git/go"), nil, 0o600))
	second.AwaitProgress("end")
	second.ExpectLenses("price.go", 1, "✓ ci: 1 passed | Gate layer ci | Grow tests for this file")
	if run := must(terminalIn(t, dir).store.Read(id)); run.Outcome != result.OutcomePassed {
		t.Errorf("the run ended %s: %s", run.Outcome, run.Reason)
	}
}

func TestRunInATerminalIsCancelledThroughProgressOrSeenToCrash(t *testing.T) {
	t.Parallel()
	for ending, end := range map[string]func(*lsptest.Editor, *exec.Cmd, string){
		"Cancelled": func(editor *lsptest.Editor, _ *exec.Cmd, token string) {
			editor.Notify("window/workDoneProgress/cancel", map[string]string{"token": token})
		},
		"Could not run": func(_ *lsptest.Editor, gate *exec.Cmd, _ string) { _ = gate.Process.Kill() },
	} {
		t.Run(ending, func(t *testing.T) {
			editor := open(t, shop(t, "-- truegreen.json --\n"+`{"layers": [{"name": "ci", "checks": [{"run": "sleep 600"}]}]}`), "price.go")
			gate := exec.CommandContext(t.Context(), lsptest.BinaryPath(), "gate")
			gate.Dir = editor.Dir
			check(t, gate.Start())
			end(editor, gate, editor.AwaitProgress("begin").Token)
			if last := editor.AwaitProgress("end").Value.Message; gate.Wait() == nil || !strings.HasPrefix(last, ending) {
				t.Errorf("the gate ended with %v, and its progress with %q", gate.ProcessState, last)
			}
			editor.Expect("truegreen.json")
		})
	}
}

func TestIdleServerSleeps(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	editor, server := spawn(t, shop(t, "-- truegreen.json --\n"+`{"layers": [{"name": "ci", "checks": [{"run": "false"}]}]}`))
	editor.Open("price_test.go", "truegreen.json")
	editor.Execute("truegreen.gate")
	editor.ExpectMessage("Failed")
	editor.Idle()
	wakings := func() (counts []string) {
		for _, thread := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", server.Process.Pid))) {
			_, switches, _ := strings.Cut(string(must(os.ReadFile(thread))), "voluntary_ctxt_switches")
			counts = append(counts, switches)
		}
		return counts
	}
	// What the last message left to do ends at some point, however loaded the machine is. Polling never does.
	for range 30 {
		before := strings.Join(wakings(), "")
		if time.Sleep(1500 * time.Millisecond); before != "" && strings.Join(wakings(), "") == before {
			editor.Quit()
			check(t, server.Wait())
			return
		}
	}
	t.Error("the server keeps waking with nothing to do")
}

func TestBrokenStreamEndsTheServerWithAReason(t *testing.T) {
	t.Parallel()
	lostEdit := frame(`{"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {`)
	for _, input := range []string{lostEdit, "Content-Length: many\r\n\r\n{}", "Content-Length: 900\r\n\r\n{}", "Content-Length: 99999999999999\r\n\r\n"} {
		server := exec.CommandContext(t.Context(), lsptest.Binary(t), "lsp")
		server.Stdin = strings.NewReader(input)
		if out, _ := server.CombinedOutput(); server.ProcessState.ExitCode() != 1 || !strings.HasPrefix(string(out), "truegreen lsp: cannot read the editor's messages") {
			t.Errorf("%q gave %v and %q", input, server.ProcessState, out)
		}
	}
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestAMessageThatIsNoJSONRPCIsAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	server := exec.CommandContext(t.Context(), lsptest.Binary(t), "lsp")
	in, out := must(server.StdinPipe()), bufio.NewReader(must(server.StdoutPipe()))
	check(t, server.Start())
	for _, c := range []struct{ sent, id, code string }{
		{`{nope`, "null", "-32700"},
		{"\xff\x00", "null", "-32700"},
		{`{"jsonrpc": "2.0", "id": 3, "method": "shutdown"`, "null", "-32700"},
		{`{}`, "null", "-32600"},
		{`42`, "null", "-32600"},
		{`[{"jsonrpc": "2.0", "id": 4, "method": "shutdown"}]`, "null", "-32600"},
		{`{"id": 5, "method": "shutdown"}`, "5", "-32600"},
		{`{"jsonrpc": "2.0", "id": "six", "method": 7}`, `"six"`, "-32600"},
		{`{"jsonrpc": "2.0", "id": 8, "method": "initialize", "params": {"capabilities": {}}}`, "8", ""},
	} {
		must(io.WriteString(in, frame(c.sent)))
		answer := make([]byte, must(strconv.Atoi(must(textproto.NewReader(out).ReadMIMEHeader()).Get("Content-Length"))))
		must(io.ReadFull(out, answer))
		if gjson.GetBytes(answer, "id").Raw != c.id || gjson.GetBytes(answer, "error.code").Raw != c.code {
			t.Errorf("%q got %.200s, want the id %s and the code %q", c.sent, answer, c.id, c.code)
		}
	}
	check(t, in.Close())
	check(t, server.Wait())
}
