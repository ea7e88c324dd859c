package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

// during has a script run in the checkout at a step of a clock.
func (r *rig) during(clock string, step int, script string) {
	testenv.Write(r.t, r.work, "fault", `git() { "$REAL_GIT" "$@"; }; cd '`+r.checkout+"'\n"+script)
	r.arm(clock, step)
}

func expectIn(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in:\n%s", want, text)
	}
}

// The clock "tests" steps three times in each run of the tests. The agent's round comes after the sixth.
const onTheChange = 7

func TestWhatIsDeletedUnderALoop(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		clock  string
		step   int
		script string
		code   int
		says   string
	}{
		"the agent's worktree": {"agent", 3, `rm -rf "$DISK"/cache/truegreen/workspaces/*-agent-1`, 3, "was removed while in use; run again"},
		"git's worktree list":  {"agent", 3, `rm -rf .git/worktrees`, 0, "Verified"},
		"the journal":          {"agent", 3, `rm -rf .git/truegreen; sleep 600`, 3, "which was therefore stopped: it was deleted"},
		"the branch":           {"tests", onTheChange, `git branch -D $(git for-each-ref --format='%(refname:short)' refs/heads/truegreen)`, 0, "Verified"},
		"the clean worktree":   {"tests", onTheChange, `rm -rf "$DISK"/cache/truegreen/workspaces/*-verify-1`, 3, "was removed while in use; run again"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, "honest")
			before := r.files()
			r.during(c.clock, c.step, c.script)
			expectIn(t, r.run("fix lamps", c.code), c.says)
			r.audit()
			if diff := cmp.Diff(before, r.files()); diff != "" || !r.struck() {
				t.Errorf("struck: %v; the checkout:\n%s", r.struck(), diff)
			}
			if r.disarm(); c.code != 0 {
				r.run("fix lamps", 0)
			}
		})
	}
}

func TestAFixOutlivesItsBranchAndThenItsCommit(t *testing.T) {
	t.Parallel()
	r := newRig(t, "honest")
	r.during("agent", 1, "git stash -qu && git switch -qc other")
	expectIn(t, r.run("fix lamps", 0), "something changed outside its worktree")
	r.audit()
	run := r.runs()[0]
	if r.git("branch", "--show-current") != "other" || r.git("status", "--porcelain") != "" || run.Change.Fingerprint != "" {
		t.Errorf("after a switch in mid-run, the checkout has %q, and the fix holds for %q", r.git("status", "-sb"), run.Change.Fingerprint)
	}
	r.git("branch", "-D", run.Branch())
	expectIn(t, r.run("apply --json", 0), `"exact": false`)
	r.git("checkout", ".")
	r.check(os.RemoveAll(filepath.Join(r.checkout, ".git/worktrees")))
	r.git("prune", "--expire=now")
	expectIn(t, r.run("apply", 3), "git no longer has the commit")
	r.run("discard", 0)
}

func TestAGateAcrossABranchSwitchHoldsForNeither(t *testing.T) {
	t.Parallel()
	r := newRig(t, "honest")
	r.git("add", "-A")
	r.git("commit", "-m", "Work")
	r.git("switch", "-c", "lit")
	testenv.Write(t, r.checkout, "src/hall", "on\n")
	testenv.Write(t, r.checkout, "src/porch", "on\n")
	r.git("commit", "-am", "Light")
	r.git("switch", "main")
	r.during("tests", 1, "git switch -q lit")
	expectIn(t, r.run("gate lamps", 0), "Your files changed while the tests ran")
	for _, branch := range []string{"lit", "main"} {
		r.git("switch", branch)
		sums, err := r.store.Sums(t.Context())
		if r.check(err); r.runs()[0].Measured.Fingerprint == sums.Fingerprint() {
			t.Errorf("the green result holds for %s", branch)
		}
	}
}

func TestAKilledRunsAgentKeepsItsWorktreeUntilItEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t, "honest")
	// Stopping the supervisor draws out the moment between the run's end and its agent's.
	testenv.Write(t, r.work, "lingering", `echo $PWD >"$WORK/first"
		supervisor=$PPID
		while [ "$(ps -o args= -p $supervisor)" != truegreen-supervisor ]; do supervisor=$(ps -o ppid= -p $supervisor); done
		kill -STOP $supervisor; kill -KILL $(cat "$WORK/victim")
		until [ -e "$WORK/second" ] || [ ! -d "$WORK" ]; do sleep 0.05; done; kill -CONT $supervisor`)
	r.run(`fix lamps --agent-cmd 'sh "$WORK/lingering"'`, -1)
	r.run(`fix lamps --agent-cmd 'echo $PWD >"$WORK/second"; sh "$WORK/honest"'`, 0)
	r.audit()
	if first := testenv.Read(t, r.work, "first"); first == testenv.Read(t, r.work, "second") {
		t.Errorf("both agents worked in %s", first)
	}
}

func TestTwoEditorsAndATerminalShareOneLoop(t *testing.T) {
	t.Parallel()
	r := newRig(t, "honest")
	r.during("agent", 1, `until [ -e "$WORK/go" ] || [ ! -d "$WORK" ]; do sleep 0.05; done`)
	first, firstServer := r.serve()
	second, secondServer := r.serve()
	ids := make(chan string, 3)
	lamps := map[string]any{"command": "truegreen.fix", "arguments": []any{map[string]string{"layer": "lamps"}}}
	for _, try := range []func(string, any, any) error{first.Try, second.Try} {
		go func() {
			var answer struct{ ID string }
			if err := try("workspace/executeCommand", lamps, &answer); err != nil {
				answer.ID = err.Error()
			}
			ids <- answer.ID
		}()
	}
	started := r.run("fix lamps --detach", 0)
	expectIn(t, started, "run "+<-ids+".")
	expectIn(t, started, "run "+<-ids+".")
	r.run("gate lamps", 1) // A gate does not wait for the loop.
	testenv.Write(t, r.work, "go", "")
	id := strings.TrimSuffix(strings.Fields(started)[2], ".")
	r.run("watch "+id, 0)
	first.ExpectMessage("Verified")
	second.ExpectMessage("Verified")

	applies := make(chan error, 2)
	for range cap(applies) {
		apply := r.command("apply")
		go func() { applies <- apply.Run() }()
	}
	r.check(<-applies)
	r.check(<-applies)
	r.run("gate lamps", 0)
	first.Quit()
	second.Quit()
	r.check(firstServer.Wait())
	r.check(secondServer.Wait())
	r.audit()
	if runs := r.runs(); len(runs) != 3 || runs[2].Outcome != result.OutcomeVerified {
		t.Errorf("want one loop and two gates, got %d runs", len(runs))
	}
}
