package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"truegreen/internal/testenv"
)

// TestGrowthTrials puts scripted agents through `truegreen grow` with real runners. An agent's name starts with its right outcome.
func TestGrowthTrials(t *testing.T) {
	eachTrial(t, "testdata/growth", func(t *testing.T, checkout string, env []string, name, script string) {
		scratch := t.TempDir()
		testenv.Write(t, scratch, "agent", "#!/bin/sh\nset -e\n"+script)
		truegreen := func(args ...string) (gjson.Result, string) {
			var progress strings.Builder
			command := exec.Command("truegreen", append(args, "--json")...)
			command.Dir, command.Env, command.Stderr = checkout, env, &progress
			stdout, _ := command.Output()
			return gjson.ParseBytes(stdout), progress.String()
		}
		before := checkoutState(t, checkout)

		run, progress := truegreen("grow", "--rounds", "1", "--agent-cmd", filepath.Join(scratch, "agent"))
		defer truegreen("discard") // Or the next agent would find the gap finished.
		want, _, _ := strings.Cut(name, "-")
		if got := run.Get("outcome").String(); got != want || (run.Get("branch").String() != "") != (want == "verified") {
			t.Fatalf("the outcome is %q with the branch %q, want %s: %s\n%s", got, run.Get("branch"), want, run.Get("reason"), progress)
		}
		measured, expected := run.Get("rounds.0.measured").String(), directives(script, "expect")
		if len(expected) == 0 {
			t.Error("without an expect line, an agent that does not work would count as refused")
		}
		for _, pattern := range expected {
			if !regexp.MustCompile("(?s)" + pattern).MatchString(measured) {
				t.Errorf("measured %q, want a match for %s", measured, pattern)
			}
		}
		if gaps := run.Get("candidates.#.message").String(); !strings.Contains(gaps, "no test reaches") && !strings.Contains(gaps, "scenario") {
			t.Errorf("the code that no test calls is not among %s", gaps)
		}
		if after := checkoutState(t, checkout); after != before {
			t.Errorf("the checkout changed from\n%s\nto\n%s", before, after)
		}
	})
}
