package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"truegreen/internal/testenv"
)

const workflows = "../../docs/workflows"

func TestActionlintAcceptsTheExampleWorkflows(t *testing.T) {
	actionlint := testenv.Program(t, "actionlint")
	for _, name := range []string{"verify.yml", "nightly.yml"} {
		if out, err := exec.Command(actionlint, filepath.Join(workflows, name)).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
	mistaken := exec.Command(actionlint, "-")
	mistaken.Stdin = strings.NewReader(strings.Replace(testenv.Read(t, workflows, "nightly.yml"), "matrix.shard", "matrix.shrad", 1))
	if out, err := mistaken.CombinedOutput(); err == nil || !strings.Contains(string(out), "shrad") {
		t.Errorf("actionlint passes a mistake: %s", out)
	}
}

// runJob runs the shell steps of a job, as far as they succeed. One temporary folder stands in for artifacts.
func runJob(t *testing.T, on machine, file, job string, env ...string) (printed string, passed bool) {
	t.Helper()
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(testenv.Read(t, workflows, file)), &workflow); err != nil || len(workflow.Jobs[job].Steps) == 0 {
		t.Fatalf("%s has no job %s: %v", file, job, err)
	}
	path := filepath.Join(t.TempDir(), "path")
	testenv.Write(t, "/", path, "")
	for _, step := range workflow.Jobs[job].Steps {
		command := exec.Command("bash", "-ec", step.Run)
		command.Dir, command.Env = on.dir, append(append(os.Environ(), on.env...), env...)
		command.Env = append(command.Env, "GITHUB_PATH="+path, "PATH="+strings.ReplaceAll(testenv.Read(t, "/", path), "\n", ":")+"/usr/bin:/bin")
		out, err := command.CombinedOutput()
		if printed += string(out); err != nil {
			return printed, false
		}
	}
	return printed, true
}

// TestTheArchiveRunsTheExampleWorkflows installs what `make dist` builds as they do, far from this checkout.
func TestTheArchiveRunsTheExampleWorkflows(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"make", "curl", "sha256sum"} {
		testenv.Program(t, program)
	}
	dist, temp := t.TempDir(), t.TempDir()
	if out, err := exec.Command("make", "-C", "../..", "dist", "VERSION=v1.2.3", "DIST="+dist).CombinedOutput(); err != nil {
		t.Fatalf("make dist: %v\n%s", err, out)
	}
	archive := "truegreen-v1.2.3-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"
	sum, named, _ := strings.Cut(testenv.Read(t, dist, archive+".sha256"), "  ")
	if named != archive+"\n" {
		t.Errorf("the checksum is that of %q", named)
	}
	runner := machine{testenv.Repository(t, `
-- truegreen.json --
{"layers": [{"name": "ci", "checks": [{"run": "grep -q on lamp"}, {"run": "test -f lamp"}]}]}
-- lamp --
on
`), []string{
		"TRUEGREEN_URL=file://" + filepath.Join(dist, archive), "TRUEGREEN_SHA256=" + sum, "LAYER=ci", "RUNNER_TEMP=" + temp,
		"GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=" + filepath.Join(temp, "summary"), "XDG_CACHE_HOME=" + t.TempDir(),
	}}
	testenv.Git(t, runner.dir, "checkout", "-qb", "change")
	testenv.Write(t, runner.dir, "lamp", "off\n")
	testenv.Git(t, runner.dir, "commit", "-qam", "Turn it off")

	if printed, passed := runJob(t, runner, "verify.yml", "verify", "BASE=main"); passed || !strings.Contains(printed, "\n::error title=grep -q on lamp failed") {
		t.Errorf("verify passed: %t\n%s", passed, printed)
	}
	if sarif := testenv.Read(t, temp, "truegreen.sarif"); !strings.Contains(sarif, `"version": "v1.2.3"`) {
		t.Errorf("the archive's program has another version:\n%s", sarif)
	}
	if testenv.Read(t, temp, "bin/LICENSE") != testenv.Read(t, "../..", "LICENSE") || !strings.Contains(testenv.Read(t, temp, "bin/THIRD-PARTY-LICENSES"), "Apache License") {
		t.Error("the archive lacks a licence")
	}

	runJob(t, runner, "nightly.yml", "timings")
	for _, shard := range []string{"1", "2"} {
		runJob(t, runner, "nightly.yml", "shard", "SHARD="+shard, "SHARDS=2")
	}
	if printed, passed := runJob(t, runner, "nightly.yml", "verdict"); passed || !strings.Contains(printed, "\nFailed: 1 failed, 1 passed\n") {
		t.Errorf("the nightly gate passed: %t\n%s", passed, printed)
	}
	for file, want := range map[string]string{"summary": "Merged from: 2 shards", "junit.xml": `tests="2" failures="1"`, "timings.json": "test -f lamp"} {
		if got := testenv.Read(t, temp, file); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", file, want, got)
		}
	}
}
