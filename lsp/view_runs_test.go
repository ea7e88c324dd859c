package lsp_test

import (
	"os"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

func TestRoundsAndReviewsOfARealLoop(t *testing.T) {
	t.Parallel()
	const agent = lsptest.RepairShop + `; if [ $TRUEGREEN_ROUND = 1 ]; then sed -i.bak 's/return 5/return 6/' price.go; rm *.bak; echo All pass.; ` +
		`echo // postgres://app:hunter2$((1+1))@db >>price.go; ` +
		`else echo 'package shop' >'new é_test.go'; echo Repaired.; fi`
	dir := shop(t, lsptest.WithAgent(agent))
	editor := openWith(t, lsptest.WithViews, dir, "price.go")
	run := editor.Execute("truegreen.fix")
	editor.ExpectRows([]lsptest.Row{editor.Follow(run)}, `
[available] fix go: Verified fix available: 1 fixed · round 2 of 4 (diff apply proposal accept report discard)
  [unmet] Round 1: 2 of 3 criteria met · rolled back (diff)
    [none] Agent said: All pass.
    [none] Measured: rolled back, because with it 1 case broke (TestSmallOrder)
    [met] every wanted case passes: met
    [unmet] nothing else fails that did not before: not met
    [met] the change has no finding: met
    [unmet] TestSmallOrder: broke
  [progress] Round 2: 3 of 3 criteria met · +1 · 1 turned green (diff)
    [none] Agent said: Repaired.
    [none] Measured: 1 fixed
    [met] every wanted case passes: met
    [met] nothing else fails that did not before: met
    [met] the change has no finding: met
    [met] TestFreeShipping: turned green
    [none] Set aside: new é_test.go`)
	editor.ExpectMessage("Verified fix available")
	editor.ExpectStatus("available: verified fix available")
	if output := editor.Idle().Output[run]; !strings.Contains(output, "  | All pass.\n") || !strings.Contains(output, "Round 2  Agent said: Repaired.") {
		t.Errorf("the output is\n%s", output)
	}

	editor.Do(editor.Find("runs", "fix go", "Round 1").Actions, "diff")
	if round := editor.AwaitReview(1); !strings.Contains(round.Files[0].New, "return 6") || !strings.Contains(round.Files[0].Old, "return 5") || lsptest.Names(round.Actions) != "diff proposal report" {
		t.Errorf("the rolled-back round is %+v", round)
	}
	if shown := editor.AwaitReview(1).Files[0].New; !strings.Contains(shown, "postgres://app:[masked]@db") {
		t.Errorf("the round shows a password:\n%s", shown)
	}
	editor.Do(editor.Find("runs", "fix go").Actions, "proposal")
	if proposal := editor.AwaitReview(2); len(proposal.Files) != 1 || proposal.Files[0].Path != "new é_test.go" || proposal.Files[0].Change != "added" || lsptest.Names(proposal.Actions) != "diff accept report discard" ||
		strings.Contains(proposal.Description, "Verified") {
		t.Errorf("the proposal is %+v", proposal)
	}
	editor.Do(editor.Find("tests", "go").Actions, "diff")
	fix := editor.AwaitReview(3)
	if len(fix.Files) != 1 || fix.Files[0].Old != editor.Text("price.go") || fix.Files[0].New != repaired(t, dir) || fix.Title != "Verified fix" {
		t.Fatalf("the fix is %+v", fix)
	}

	editor.Do(fix.Actions, "apply")
	editor.ExpectStatus("stale: 3 passed (stale)")
	editor.Save("price.go")
	editor.ExpectStatus("passed: 3 passed")
	if applied := editor.Find("runs", "fix go"); applied.State != "verified" || applied.Description != "Verified fix: 1 fixed · round 2 of 4 · applied" {
		t.Errorf("the applied run is %+v", applied)
	}
}

func TestConflictIsShownAndChangesNothing(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	finding := result.Finding{ID: "f1", Code: "special-case", Location: result.Location{File: "price.go", Line: 5}, Message: "it answers the test"}
	run := terminalIn(t, dir).offer(map[string]string{"price.go": repaired(t, dir), "go.mod": "", "rates.bin": "\x00\xff"}, finding)
	editor := openWith(t, lsptest.WithViews, dir, "price.go")
	editor.ExpectStatus("review: needs your review")
	editor.Type("price.go", "> 50", "> 60")
	typed := editor.Text("price.go")
	if id := editor.Execute("truegreen.apply", map[string]string{"run": run}); id != "" || editor.Text("price.go") != typed {
		t.Errorf("apply answered %q, and left\n%s", id, editor.Text("price.go"))
	}
	editor.ExpectMessage("conflict")
	review := editor.AwaitReview(1)
	module, price, rates := review.Files[0], review.Files[1], review.Files[2]
	if !strings.Contains(review.Problem, "price.go") || !price.Conflict || module.Conflict || module.Change != "deleted" || !rates.Binary || !strings.HasPrefix(rates.New, "2 bytes") {
		t.Errorf("the review is %+v", review)
	}
	editor.ExpectRows(review.Findings, "[review] special-case: price.go:5: it answers the test (dismiss)")
	if testenv.Git(t, dir, "status", "--porcelain") != "" {
		t.Error("files were changed")
	}

	editor.Type("price.go", "> 60", "> 50")
	var again lsptest.Review
	if editor.Call("truegreen/review", map[string]string{"run": run}, &again); again.Problem != "" || again.Files[1].Conflict {
		t.Errorf("the conflict is gone, and the review is %+v", again)
	}
	if err := editor.Try("truegreen/review", map[string]any{"run": run, "round": 9}, nil); err == nil || !strings.Contains(err.Error(), "no such change") {
		t.Errorf("a round that never was gave %v", err)
	}
}

func TestRunningLoopHasBothCountersAndLiveOutput(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	editor := openWith(t, lsptest.WithViews, dir)
	editor.Idle()
	run := terminalIn(t, dir).begin(journal.Start{Kind: journal.Fix, Loop: "nightly", MaxRounds: 4, Streak: journal.Streak{Failures: 2, Cap: 3}})
	run.Record(journal.Event{Step: "Round 1: rerunning 2 wanted cases"})
	run.Record(journal.Event{Turn: 1})
	const activity = "Round 1 of 4: rerunning 2 wanted cases · 2 of 3 failed verifications in a row"
	editor.Await("the round in the status", func(seen lsptest.Seen) bool {
		status := seen.Changes[len(seen.Changes)-1].Status
		return status.Text == "loop nightly: round 1 of 4" && strings.HasPrefix(status.Tooltip, "loop nightly: "+activity+"\n")
	})
	editor.ExpectRows(editor.Rows("runs"), "[running] loop nightly: "+activity+" (cancel)\n  [running] Round 1: under way")

	ended := make(chan lsptest.Row)
	go func() {
		var last lsptest.Row
		_ = editor.Try("truegreen/follow", map[string]string{"run": run.ID(), "token": "mine"}, &last)
		ended <- last
	}()
	check(t, os.WriteFile(run.LogPath("001-agent.log"), []byte("\x1b[32mthinking\x1b[0m\a\nhalf a li"), 0o600))
	output := editor.Await("the log", func(seen lsptest.Seen) bool { return strings.Contains(seen.Output["mine"], "thinking") }).Output["mine"]
	if !strings.HasSuffix(output, "  | thinking\n") {
		t.Errorf("the output so far is %q", output)
	}
	check(t, run.End(journal.End{Verdict: result.Verdict{Outcome: result.OutcomeFailed, Reason: "nothing won"}}))
	if last := <-ended; last.State != "failed" || last.Counters["failures"] != 3 || last.Counters["maxRounds"] != 4 {
		t.Errorf("the run ended as %+v", last)
	}
	var runs struct{ Header string }
	if editor.Call("truegreen/runs", nil, &runs); runs.Header != "round 1 of 4; 3 of 3 failed verifications in a row" {
		t.Errorf("the header is %q", runs.Header)
	}
	if output := editor.Idle().Output["mine"]; !strings.Contains(output, "  | half a li\n") {
		t.Errorf("the output is %q", output)
	}
}
