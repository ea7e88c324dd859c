package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"truegreen/internal/testenv"
)

// machine is a checkout with an environment of its own.
type machine struct {
	dir string
	env []string
}

func (m machine) truegreen(t *testing.T, args ...string) gjson.Result {
	var progress strings.Builder
	command := exec.Command("truegreen", append(args, "--json")...)
	command.Dir, command.Env, command.Stderr = m.dir, m.env, &progress
	stdout, _ := command.Output()
	run := gjson.ParseBytes(stdout)
	if outcome := run.Get("outcome").String(); outcome != "passed" && outcome != "failed" {
		t.Errorf("truegreen %s: %s\n%s", strings.Join(args, " "), stdout, &progress)
	}
	return run
}

func (m machine) shell(t *testing.T, script string) {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = m.dir, m.env
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func casesOf(run gjson.Result) (cases []string) {
	for _, c := range run.Get("cases").Array() {
		cases = append(cases, fmt.Sprintf("%s %s %s:%s", c.Get("status"), c.Get("id"), c.Get("file"), c.Get("line")))
	}
	slices.Sort(cases)
	return cases
}

// TestShardTrials runs four shards as four processes in four clones, with real runners, and compares their merge with one whole gate.
// It does so on a green tree without timings, and then on a red one with the first merge's.
func TestShardTrials(t *testing.T) {
	projects, _ := filepath.Glob("testdata/shards/*.txtar")
	if len(projects) == 0 {
		t.Fatal("no trials")
	}
	for _, project := range projects {
		script, _, _ := strings.Cut(testenv.Read(t, ".", project), "\n-- ")
		if !*allTrials && directives(script, "quick") == nil {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(project), ".txtar"), func(t *testing.T) {
			t.Parallel()
			dir, env := prepareTrial(t, project)
			home, timings := machine{dir, env}, filepath.Join(t.TempDir(), "timings.json")
			clones := make([]machine, 4)
			for i := range clones {
				clones[i] = machine{filepath.Join(t.TempDir(), fmt.Sprint("clone ", i)), append(slices.Clip(env), "XDG_CACHE_HOME="+t.TempDir())}
				testenv.Git(t, dir, "clone", "-q", dir, clones[i].dir)
				clones[i].shell(t, script)
			}
			green := compareWithWhole(t, home, clones, script, "passed", timings)
			for _, pattern := range directives(script, "unlocated") {
				if !slices.ContainsFunc(green, regexp.MustCompile("^passed .*"+pattern).MatchString) {
					t.Errorf("no case that passed matches %s: %q", pattern, green)
				}
			}
			for _, each := range append(clones, home) {
				each.shell(t, directives(script, "break")[0])
			}
			compareWithWhole(t, home, clones, script, "failed", timings, "--timings", timings)
		})
	}
}

func compareWithWhole(t *testing.T, home machine, clones []machine, script, want, timings string, flags ...string) []string {
	results, shards := t.TempDir(), make([]gjson.Result, len(clones))
	var running sync.WaitGroup
	for i, clone := range clones {
		running.Go(func() {
			out := filepath.Join(results, fmt.Sprint(i, ".json"))
			shards[i] = clone.truegreen(t, append([]string{"gate", "--shard", fmt.Sprintf("%d/%d", i+1, len(clones)), "--out", out}, flags...)...)
		})
	}
	whole := home.truegreen(t, "gate")
	running.Wait()
	merged := home.truegreen(t, "merge", results, "--save-timings", timings)
	if got := whole.Get("outcome").String(); got != want {
		t.Fatalf("the whole gate %s, want %s: %s", got, want, whole)
	}
	summary := func(run gjson.Result) []string {
		return append(casesOf(run), run.Get("[outcome,reason,checks.#.name,checks.#.state]").Raw)
	}
	if diff := cmp.Diff(summary(whole), summary(merged)); diff != "" {
		t.Fatalf("the merge differs from the whole gate (-whole +merged):\n%s", diff)
	}
	ran, busy := map[string]bool{}, 0
	for _, shard := range shards {
		busy += min(1, len(casesOf(shard)))
		for _, c := range casesOf(shard) {
			excused := slices.ContainsFunc(directives(script, "twice"), func(name string) bool { return strings.Contains(c, name) })
			if strings.HasPrefix(c, "passed ") && ran[c] && !excused {
				t.Errorf("two shards ran %s", c)
			}
			ran[c] = true
		}
	}
	if busy < 3 && want == "passed" { // Measured times may leave more of them idle.
		t.Errorf("only %d shards had work", busy)
	}
	return casesOf(merged)
}
