package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

var killSeeds = flag.Int("kill-seeds", 5, "how many seeds the kill trial tries")

// killPlan says whom to kill, in which command, and by which clock.
//
// The scripts count the clocks "commands" (each call of git, each test and each step of the agent), "agent" and
// "service", and kill at an exact step. The test watches "events" in the journal and applied "files", and kills just after one.
type killPlan struct {
	victim, command, agent, clock string
	// undisturbed is the outcome when nothing is killed.
	undisturbed result.Outcome
}

// The first five, which every run of the tests tries, have each victim and each of gate, fix, grow and apply.
var killPlans = []killPlan{
	{"run", "fix lamps", "honest", "commands", result.OutcomeVerified},
	{"run", "apply", "honest", "files", result.OutcomePassed},
	{"agent", "grow post --rounds 1", "tester", "agent", result.OutcomeVerified},
	{"service", "gate lamps", "honest", "service", result.OutcomeFailed},
	{"server", "fix lamps", "honest", "events", result.OutcomeVerified},
	{"run", "gate lamps", "honest", "commands", result.OutcomeFailed},
	{"run", "fix lamps", "honest", "events", result.OutcomeVerified},
	{"run", "fix lamps --rounds 1", "cheat", "commands", result.OutcomePartial},
	{"run", "grow post --rounds 1", "tester", "commands", result.OutcomeVerified},
	{"run", "verify", "honest", "commands", result.OutcomeVerified},
	{"run", "apply", "honest", "commands", result.OutcomePassed},
	{"agent", "fix lamps --rounds 1", "honest", "agent", result.OutcomeVerified},
	{"agent", "fix lamps --rounds 1", "cheat", "agent", result.OutcomePartial},
	{"service", "fix lamps", "honest", "service", result.OutcomeVerified},
	{"server", "gate lamps", "honest", "events", result.OutcomeFailed},
}

func (p killPlan) verb() string { return strings.Fields(p.command)[0] }

// TestKill sends SIGKILL at seeded moments. A seed picks a plan, and one of the steps that a rehearsal of it counted.
func TestKill(t *testing.T) {
	t.Parallel()
	rehearsals := make([]struct {
		sync.Once
		steps int
	}, len(killPlans))
	for seed := range *killSeeds {
		plan, rehearsal := killPlans[seed%len(killPlans)], &rehearsals[seed%len(killPlans)]
		t.Run(fmt.Sprintf("%d-%s-%s", seed, plan.victim, plan.verb()), func(t *testing.T) {
			t.Parallel()
			rehearsal.Do(func() {
				r := plan.prepare(t)
				rehearsal.steps = plan.perform(r, math.MaxInt32)
			})
			if rehearsal.steps == 0 {
				t.Fatal("the rehearsal counted no step")
			}
			plan.try(t, 1+rand.New(rand.NewPCG(uint64(seed), 0)).IntN(rehearsal.steps), rehearsal.steps)
		})
	}
}

func (p killPlan) prepare(t *testing.T) *rig {
	r := newRig(t, p.agent)
	switch p.verb() {
	case "apply":
		r.run("fix lamps", 0)
	case "verify":
		testenv.Write(t, r.checkout, "src/hall", "on\n")
		testenv.Write(t, r.checkout, "src/porch", "on\n")
	}
	return r
}

func (p killPlan) try(t *testing.T, step, steps int) {
	r := p.prepare(t)
	before := r.files()
	p.perform(r, step)
	r.audit()
	after, left := r.files(), "no run"
	if runs := r.runs(); len(runs) > 0 {
		last := runs[0]
		left = strings.TrimSpace(string(last.Outcome) + " " + string(last.Settled))
		switch {
		case p.victim == "server" && last.Outcome != p.undisturbed, p.victim != "run" && last.Crashed,
			p.victim == "service" && p.verb() == "gate" && last.Outcome != result.OutcomeError,
			last.Outcome.ExitCode() == 0 && p.undisturbed.ExitCode() != 0:
			t.Errorf("the run ended as %s: %s", last.Outcome, last.Reason)
		}
		if p.verb() == "grow" && last.Branch() != "" { // Or the next run would find the gap finished.
			r.run("discard", 0)
		}
	}
	t.Logf("%s %d of %d, killed: %v, left: %s", p.clock, step, steps, r.struck(), left)
	if !r.struck() && step == 1 {
		t.Error("nothing was killed")
	}

	if p.victim == "server" {
		editor, server := r.serve()
		editor.Call("truegreen/status", map[string]any{}, nil)
		editor.Quit()
		r.check(server.Wait())
	}
	out := r.run(p.command+" --json", p.undisturbed.ExitCode())
	r.audit()
	if p.verb() == "apply" {
		auditApply(t, before, after, r.files(), out)
	} else if diff := cmp.Diff(before, after) + cmp.Diff(before, r.files()); diff != "" {
		t.Errorf("the checkout changed:\n%s", diff)
	} else if next := r.runs()[0]; next.Outcome != p.undisturbed {
		t.Errorf("the next run ended as %s: %s", next.Outcome, next.Reason)
	}
}

// auditApply wants each file whole, as it was or as it will be, and the second try to have finished the work.
func auditApply(t *testing.T, before, killed, finished map[string]string, said string) {
	for _, files := range []map[string]string{before, killed} {
		for name := range files {
			if killed[name] != before[name] && killed[name] != finished[name] {
				t.Errorf("%s was left as %q", name, killed[name])
			}
		}
	}
	if !strings.Contains(said, `"exact": true`) || finished[".git/index"] != before[".git/index"] {
		t.Errorf("applying again did not give the verified files with the old index:\n%s", said)
	}
}

// perform carries out the command, with a kill at that step, and returns how many steps it saw.
func (p killPlan) perform(r *rig, step int) int {
	r.arm(p.clock, step)
	defer r.disarm()
	count := map[string]func() int{"events": r.countEvents, "files": r.countApplied}[p.clock]
	ended := make(chan struct{})
	var victim *exec.Cmd
	if p.victim == "server" {
		var editor *lsptest.Editor
		editor, victim = r.serve()
		go func() {
			defer close(ended)
			// The answer may be lost with the server.
			_ = editor.Try("workspace/executeCommand", json.RawMessage(`{"command": "truegreen.`+p.verb()+`", "arguments": [{"layer": "lamps"}]}`), nil)
			for _, start := range r.store.List() {
				for run, _ := r.store.Read(start.ID); run.Running; run, _ = r.store.Read(start.ID) {
					time.Sleep(20 * time.Millisecond)
				}
			}
		}()
		defer func() { _, _ = victim.Process.Kill(), victim.Wait() }()
	} else {
		victim = r.command(p.command)
		r.check(victim.Start())
		go func() {
			defer close(ended)
			_ = victim.Wait()
		}()
	}
	if count == nil {
		<-ended
		ticks, _ := os.ReadFile(filepath.Join(r.work, "ticks"))
		return len(ticks)
	}
	for running := true; running && !r.struck(); time.Sleep(time.Millisecond) {
		select {
		case <-ended:
			running = false
		default:
		}
		if count() >= step {
			_ = victim.Process.Kill() // It may have just ended.
			r.check(os.Mkdir(filepath.Join(r.work, "struck"), 0o700))
		}
	}
	<-ended
	return count()
}

func (r *rig) countEvents() (events int) {
	journals, _ := filepath.Glob(filepath.Join(r.store.RunsDir(), "*", "events.jsonl"))
	for _, journal := range journals {
		content, _ := os.ReadFile(journal)
		events += bytes.Count(content, []byte("\n"))
	}
	return events
}

func (r *rig) countApplied() int {
	entries, _ := os.ReadDir(filepath.Join(r.checkout, "wiring"))
	return len(entries)
}

// serve starts the language server, with an editor that has the tests open.
func (r *rig) serve() (*lsptest.Editor, *exec.Cmd) {
	server := r.command("lsp")
	in, err := server.StdinPipe()
	r.check(err)
	out, err := server.StdoutPipe()
	r.check(err)
	r.check(server.Start())
	editor := lsptest.Connect(r.t, r.checkout, struct {
		io.WriteCloser
		io.Reader
	}{in, out})
	editor.Initialize(lsptest.Capable, ".")
	editor.Open("tests/run.sh")
	return editor, server
}
