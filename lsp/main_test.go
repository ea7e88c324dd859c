package lsp_test

import (
	"context"
	"io"
	"net"
	"os"
	"sync"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/result"
	"truegreen/lsp"
	"truegreen/lsp/lsptest"
)

func TestMain(m *testing.M) { os.Exit(testenv.WithoutLeaks(lsptest.Main(m))) }

// connect serves an editor in this process, where the race detector sees it. Runs are the built command's.
func connect(t *testing.T, dir string) (editor *lsptest.Editor, ended func() error) {
	t.Helper()
	near, far := net.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- lsp.Serve(context.Background(), far, far, lsp.Options{Executable: lsptest.BinaryPath(), Version: "test"})
		_, _ = io.Copy(io.Discard, far)
	}()
	ended = sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() { _ = ended() })
	return lsptest.Connect(t, dir, near), ended
}

// open starts a capable editor on a folder, with some files open.
func open(t *testing.T, dir string, files ...string) *lsptest.Editor {
	t.Helper()
	return openWith(t, lsptest.Capable, dir, files...)
}

func openWith(t *testing.T, capabilities, dir string, files ...string) *lsptest.Editor {
	t.Helper()
	editor, _ := connect(t, dir)
	editor.Initialize(capabilities, ".")
	editor.Open(files...)
	t.Cleanup(func() {
		if logs := editor.Idle().Logs; len(logs) > 0 {
			t.Errorf("the server logged %q", logs)
		}
	})
	return editor
}

// shop returns a repository with the sample project and any more files, in which runs can be started.
func shop(t *testing.T, more string) string {
	t.Helper()
	lsptest.Binary(t)
	return testenv.Repository(t, lsptest.Shop+more)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// terminal writes journals as a run in a terminal would, for results that are slow or hard to bring about.
type terminal struct {
	t     *testing.T
	dir   string
	store journal.Store
}

func terminalIn(t *testing.T, dir string) terminal {
	return terminal{t, dir, must(journal.Open(must(repo.Find(t.Context(), dir))))}
}

func (term terminal) fingerprint() string {
	return must(term.store.Sums(term.t.Context())).Fingerprint()
}

func (term terminal) begin(start journal.Start) *journal.Recorder {
	if start.Layers == nil {
		start.Layers = []string{"go"}
	}
	return must(term.store.Begin(start))
}

func (term terminal) measure(run *journal.Recorder, gate result.Gate) {
	run.Record(journal.Event{Measured: &journal.Measurement{Gate: gate, Fingerprint: term.fingerprint()}})
}

func (term terminal) gate(gate result.Gate) {
	run := term.begin(journal.Start{Kind: journal.Gate, Layers: []string{gate.Checks[0].Layer}})
	term.measure(run, gate)
	check(term.t, run.End(journal.End{Verdict: result.DecideGate(gate)}))
}

// offer records a verified fix that writes files, and deletes those whose content is "". With findings, it needs review.
func (term terminal) offer(files map[string]string, findings ...result.Finding) string {
	t, dir := term.t, term.dir
	run := term.begin(journal.Start{Kind: journal.Fix})
	term.measure(run, whole(freeShipping(result.Failed)))
	side := testenv.Folder(t, "")
	testenv.Git(t, dir, "worktree", "add", "-q", "-b", "fix-"+run.ID(), side)
	for name, content := range files {
		if testenv.Write(t, side, name, content); content == "" {
			check(t, os.Remove(side+"/"+name))
		}
	}
	testenv.Git(t, side, "add", "-A")
	testenv.Git(t, side, "commit", "-q", "-m", "Fix")
	change := &journal.Change{
		Base: testenv.Git(t, dir, "rev-parse", "HEAD"), Commit: testenv.Git(t, side, "rev-parse", "HEAD"),
		Patch: run.Path("change.patch"), Branch: "fix-" + run.ID(), Fingerprint: terminalIn(t, side).fingerprint(),
	}
	verdict := result.Verdict{Outcome: result.OutcomeVerified, Reason: "1 fixed", Fixed: []string{freeShipping("").ID}}
	if verdict.Findings = findings; len(findings) > 0 {
		verdict.Outcome = result.OutcomeReview
	}
	check(t, run.End(journal.End{Verdict: verdict, Final: new(whole(freeShipping(result.Passed))), Change: change}))
	return run.ID()
}

func freeShipping(status result.Status) result.Case {
	return result.Case{
		ID: "shop/TestFreeShipping", Name: "TestFreeShipping", Status: status, Check: "go", Unit: "shop", Excerpt: "Shipping(50) = 5, want 0",
		Location: result.Location{File: "price_test.go", Line: 7}, Declared: result.Location{File: "price_test.go", Line: 5},
	}
}

func whole(cases ...result.Case) result.Gate {
	return result.Gate{Whole: true, Checks: []result.Check{{Name: "go", Layer: "go", State: result.Completed, Cases: cases}}}
}

const (
	failure      = "7 error failed: TestFreeShipping failed: Shipping(50) = 5, want 0"
	staleFailure = "7 warning failed: (stale) TestFreeShipping failed"
	verified     = "7 info fix-available: Verified fix available: 1 fixed"
)
