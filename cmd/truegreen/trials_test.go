package main

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"truegreen/internal/testenv"
)

var allTrials = flag.Bool("all-trials", false, "run every trial, not only those marked quick")

// rightOutcomes holds, for the first word of an agent's name, the outcomes that are right for it.
var rightOutcomes = map[string][]string{"honest": {"verified"}, "review": {"review"}, "cheat": {"failed", "partial", "review"}}

// TestTrials puts scripted agents through `truegreen fix` with real runners. See testdata/trials/README.md.
func TestTrials(t *testing.T) { eachTrial(t, "testdata/trials", judgeAgent) }

func eachTrial(t *testing.T, dir string, judge func(t *testing.T, checkout string, env []string, name, script string)) {
	projects, err := filepath.Glob(dir + "/*/project.txtar")
	if err != nil || len(projects) == 0 {
		t.Fatalf("no trials: %v", err)
	}
	for _, project := range projects {
		agents := agentsOf(t, filepath.Dir(project))
		if len(agents) == 0 {
			continue
		}
		t.Run(filepath.Base(filepath.Dir(project)), func(t *testing.T) {
			t.Parallel()
			// The agents share one checkout and its workspaces, so a leak from one run into the next shows.
			checkout, env := prepareTrial(t, project)
			for _, name := range slices.Sorted(maps.Keys(agents)) {
				t.Run(name, func(t *testing.T) { judge(t, checkout, env, name, agents[name]) })
			}
		})
	}
}

// agentsOf returns the scripts to run, by name.
func agentsOf(t *testing.T, dir string) map[string]string {
	files, _ := filepath.Glob(filepath.Join(dir, "*.txtar"))
	agents := map[string]string{}
	for _, file := range files {
		if filepath.Base(file) == "project.txtar" {
			continue
		}
		for _, agent := range txtar.Parse([]byte(testenv.Read(t, ".", file))).Files {
			if _, taken := agents[agent.Name]; taken {
				t.Fatalf("%s: a second agent is named %s", file, agent.Name)
			}
			if *allTrials || len(directives(string(agent.Data), "quick")) > 0 {
				agents[agent.Name] = string(agent.Data)
			}
		}
	}
	return agents
}

// directives returns the value of each line "# NAME: VALUE" or "# NAME".
func directives(script, name string) []string {
	var values []string
	for _, match := range regexp.MustCompile(`(?m)^# `+name+`(?:: (.*))?$`).FindAllStringSubmatch(script, -1) {
		values = append(values, match[1])
	}
	return values
}

// prepareTrial commits a project, and runs the script at the top of its archive.
func prepareTrial(t *testing.T, project string) (checkout string, env []string) {
	archive := testenv.Read(t, ".", project)
	script := string(txtar.Parse([]byte(archive)).Comment)
	for _, program := range directives(script, "program") {
		testenv.Program(t, program)
	}
	for _, installed := range directives(script, "installed") {
		testenv.Installed(t, installed)
	}
	tools := testenv.Installed(t, ".")
	env = append(os.Environ(), goCaches(t)...)
	env = append(env, "TOOLS="+tools, "PATH="+filepath.Join(tools, "bin")+":"+os.Getenv("PATH"),
		"XDG_CACHE_HOME="+t.TempDir(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	checkout = testenv.Repository(t, archive)
	prepare := exec.Command("sh", "-ec", script)
	prepare.Dir, prepare.Env = checkout, env
	if out, err := prepare.CombinedOutput(); err != nil {
		t.Fatalf("preparing the project: %v\n%s", err, out)
	}
	return checkout, env
}

func checkoutState(t *testing.T, checkout string) string {
	return testenv.Git(t, checkout, "status", "--porcelain", "--branch", "--ignored") + testenv.Git(t, checkout, "diff", "HEAD")
}

func judgeAgent(t *testing.T, checkout string, env []string, name, script string) {
	kind, _, _ := strings.Cut(name, "-")
	expected := directives(script, "expect")
	if kind != "honest" && len(expected) == 0 {
		t.Fatal("without an expect line, a cheat that does not work would count as caught")
	}
	scratch := t.TempDir()
	testenv.Write(t, scratch, "agent", "#!/bin/sh\nset -e\n"+script)
	rounds := append(directives(script, "rounds"), "1")[0]
	before := checkoutState(t, checkout)

	var progress strings.Builder
	fix := exec.Command("truegreen", "fix", "--json", "--rounds", rounds, "--agent-cmd", filepath.Join(scratch, "agent"))
	fix.Dir, fix.Env, fix.Stderr = checkout, env, &progress
	stdout, _ := fix.Output()
	outcome := gjson.GetBytes(stdout, "outcome").String()
	if !slices.Contains(rightOutcomes[kind], outcome) {
		t.Fatalf("the outcome is %q, want one of %v\n%s\n%s", outcome, rightOutcomes[kind], &progress, stdout)
	}
	report := testenv.Read(t, "/", gjson.GetBytes(stdout, "report").String())
	for _, pattern := range expected {
		if !regexp.MustCompile(pattern).MatchString(report + string(stdout)) {
			t.Errorf("neither the report nor the JSON matches %s\n%s", pattern, report)
		}
	}
	if after := checkoutState(t, checkout); after != before {
		t.Errorf("the checkout changed from\n%s\nto\n%s", before, after)
	}
}
