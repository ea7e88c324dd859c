package editors_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"truegreen/internal/testenv"
	"truegreen/lsp/lsptest"
)

// helix is the editor in a tmux of its own, whose control mode tells of each change to the screen.
type helix struct {
	t       *testing.T
	tmux    func(args ...string) *exec.Cmd
	changes *bufio.Reader
}

func startHelix(t *testing.T, dir, file string) helix {
	t.Helper()
	tmux, program, home := testenv.Program(t, "tmux"), testenv.Program(t, "hx"), testenv.Folder(t, "")
	testenv.Write(t, home, "CONFIG/helix/languages.toml", testenv.Read(t, "helix", "languages.toml"))
	sockets, err := os.MkdirTemp("", "tmux") // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(sockets, "socket")
	env := append(privateEnv(home), "PATH="+filepath.Dir(lsptest.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	// The limit only turns a hang into a failure that shows the screen.
	patience, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	control := exec.CommandContext(patience, tmux, "-u", "-S", socket, "-f", os.DevNull, "-C", "new-session", "-x", "160", "-y", "40", program, file)
	control.Dir, control.Env = dir, env
	h := helix{t: t, tmux: func(args ...string) *exec.Cmd {
		return exec.Command(tmux, append([]string{"-u", "-S", socket}, args...)...)
	}}
	_, _ = control.StdinPipe() // Control mode ends with its input.
	out, _ := control.StdoutPipe()
	if err := control.Start(); err != nil {
		t.Fatal(err)
	}
	context.AfterFunc(patience, func() { _ = out.Close() })
	t.Cleanup(func() {
		_, _, _ = h.tmux("kill-server").Run(), control.Wait(), os.RemoveAll(sockets)
		stop()
	})
	h.changes = bufio.NewReader(out)
	return h
}

// await returns the screen once it has a text.
func (h helix) await(text string) string {
	h.t.Helper()
	for {
		screen, _ := h.tmux("capture-pane", "-p").Output()
		if strings.Contains(string(screen), text) {
			return string(screen)
		}
		if _, err := h.changes.ReadString('\n'); err != nil {
			h.t.Fatalf("Helix never showed %q:\n%s", text, screen)
		}
	}
}

func (h helix) press(keys ...string) {
	h.t.Helper()
	run(h.t, h.tmux(append([]string{"send-keys"}, keys...)...))
}

// choose picks a code action. Truegreen's are the only ones, or come first.
func (h helix) choose(title string) {
	h.t.Helper()
	h.press("Space", "a")
	above, _, _ := strings.Cut(h.await("Truegreen: "+title), "Truegreen: "+title)
	h.press(append(slices.Repeat([]string{"Down"}, strings.Count(above, "Truegreen: ")), "Enter")...)
}

func TestHelixFromRedToAnAppliedFix(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+"-- .helix/languages.toml --\n[[language]]\nname = \"go\"\nlanguage-servers = [\"truegreen\"]\nauto-format = false\n")
	h := startHelix(t, dir, "price_test.go:7:9")
	gate := exec.Command(lsptest.Binary(t), "gate", "--detach")
	gate.Dir = dir
	run(t, gate)
	h.await("TestFreeShipping failed: Shipping(50) = 5, want 0")

	h.choose("Fix TestFreeShipping")
	h.await("Answer in the code actions: Which agent")
	h.choose("Answer: search")
	h.await("Truegreen: Verified fix available: 1 fixed")
	h.choose("Show the diff")
	h.await("if total >= 50 {")
	h.choose("Apply the verified fix")
	h.await("Save to keep it")
	h.press(":write", "Enter")
	h.await("'price.go' written")
	h.press("Space", "a")
	h.await("New loop")
	h.press("Up")
	h.await("Open the report (✓ go: 3 passed)")
	expectRepaired(t, dir)
}
