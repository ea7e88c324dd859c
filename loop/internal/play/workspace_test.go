package play

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

// working is a program that runs a line of shell in the workspace for each message.
func working(line string) string { return answering(`cd "$TRUEGREEN_WORKSPACE"; ` + line) }

func shell(keys string) string { return `{"action": "assert_shell", ` + keys + `}` }

func TestWorkOnFiles(t *testing.T) {
	const untilFive, unchanged = `{"action": "wait_reply", "until_file_match": {"path": "price.txt", "contains": "five"}}`, `{"action": "assert_no_file_change"}`
	trials := map[string]trial{
		"a file needs no reply":    {target: working(`echo five >price.txt`), scenario: repaired + steps(repair, untilFive)},
		"the reply after the file": {target: working(`echo five >price.txt; sleep 2.5; say done`), scenario: repaired + steps(repair, untilFive, lastReply("done"))},
		"a new file is a change":   {target: working(`touch new; say nothing changed`), scenario: inShop + steps(turn1, unchanged), want: result.Failed, says: `"new"`},
		"a change, with no wait": {target: working(`sleep 0.5; rm keep.txt; say ok`), want: result.Failed,
			scenario: inShop + steps(hi, `{"action": "assert_files_unchanged", "paths": [«"keep.txt"»]}`)},
		"the scenario's own change": {target: working(`say ok`), scenario: inShop + steps(shell(`"command": "touch built"`), turn1, unchanged)},
		"a link to a file outside":  {target: working(`echo five >../out; ln -sf ../out price.txt; say ok`), scenario: repaired + steps(repair, untilFive), want: result.Failed, says: "cannot be read"},
		"a pipe for a file":         {target: working(`rm price.txt; mkfifo price.txt; say ok`), scenario: repaired + steps(repair, untilFive), want: result.Failed, says: "not a plain file"},
		"a command's exit code":     {target: echoing, scenario: inShop + steps(shell(`«"command": "cat price.txt; exit 4"»`)), want: result.Failed, says: "code 4, not 0:\nfour"},
		"a command's output":        {target: echoing, scenario: inShop + steps(shell(`"command": "cat keep.txt >&2", "none_match": «"SAME"»`)), want: result.Failed},
		"a command's limit":         {target: echoing, scenario: inShop + steps(shell(`"command": "sleep 600", "timeout_s": 0.2`)), want: result.Failed, says: "time limit"},
		"an expected exit code":     {target: echoing, scenario: `"kind": "parity",` + steps(shell(`"command": "exit 4", "expect_exit": 4`))},
		"a missing fixture":         {target: echoing, scenario: `"workspace": {"fixture": «"absent"»},` + steps(turn1), want: result.NotRun},
		"a folder of the user's":    {target: echoing, scenario: `"kind": "collab", "workspace": {«"path": "."»},` + steps(hi), want: result.NotRun, says: "edited in place"},
		"what an editor would send": {target: echoing, scenario: inShop + steps(`{"action": "send", "content": "See @file:keep.txt.", "metadata": {"editor_mode": "ask"}}`, wait,
			`{"action": "assert_messages", "contains_all": ["route_agent_type:backend", "path:keep.txt,type:file_ref", "file_tree:keep.txtnprice.txtn", "selected_text:euros"]}`)},
	}
	for name, c := range trials {
		c.files = fixture
		trials[name] = c
	}
	playAll(t, trials)
}

func TestEachPlayingHasAFreshCopy(t *testing.T) {
	t.Parallel()
	c := trial{
		target:   working(`echo "$PWD" >"$OLDPWD/copy"; say $(cat price.txt inner); for f in price.txt up absolute; do echo spoilt >$f; done`),
		files:    fixture + "-- scenarios/fixtures/shop/.scenario-baseline/price.txt --\nthree\n-- mine.txt --\nmine\n",
		scenario: inShop + steps(turn1, lastReply("^three same$")),
	}
	stage, marked := c.stage(t)
	for link, to := range map[string]string{"inner": "keep.txt", "up": "../../../mine.txt", "absolute": filepath.Join(stage.Root, "mine.txt")} {
		if err := os.Symlink(to, filepath.Join(stage.Root, "scenarios/fixtures/shop", link)); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		take := c.check(t, Play(t.Context(), stage, scenarioFile), marked)
		wantIn(t, string(take.Transcript), "the link up leads out of the fixture", "the link absolute leads out")
	}
	if got := testenv.Read(t, stage.Root, "mine.txt") + testenv.Read(t, stage.Root, "scenarios/fixtures/shop/price.txt"); got != "mine\nfour\neuros\n" {
		t.Errorf("the user's files now hold %q", got)
	}
	if _, err := os.Stat(strings.TrimSpace(testenv.Read(t, stage.Root, "copy"))); err == nil {
		t.Error("the copy was left behind")
	}
}

func TestAFixtureIsALinkOnlyWithinTheProject(t *testing.T) {
	t.Parallel()
	outside := testenv.Folder(t, "-- shop/price.txt --\nprivate\n")
	for _, c := range []struct {
		link, to string
		want     result.Status
	}{
		{"scenarios/fixtures/shop", "../../sample", result.Passed},
		{"scenarios/fixtures/shop", outside + "/shop", result.NotRun},
		{"scenarios/fixtures", outside, result.NotRun},
	} {
		stage, _ := trial{target: echoing, files: "-- sample/price.txt --\nfour\n", scenario: inShop + steps(turn1)}.stage(t)
		link := filepath.Join(stage.Root, c.link)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(c.to, link)); err != nil {
			t.Fatal(err)
		}
		take := Play(t.Context(), stage, scenarioFile)
		if take.Status != c.want || c.want == result.NotRun && !strings.Contains(take.Reason, "leads out of the project") {
			t.Errorf("%s -> %s: %s: %s", c.link, c.to, take.Status, take.Reason)
		}
	}
}
