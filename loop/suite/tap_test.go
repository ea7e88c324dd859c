package suite

import (
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

func TestTAPFromNode(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "node")
	b := newBench(t, Named("tap"), `
-- a.test.js --
const test = require("node:test");
test("outer # 1", async (t) => {
  await t.test("good", () => {});
  await t.test("bad", () => { throw new Error("first\nok 9 - inside the message"); });
});
test("twin", () => {});
test("twin", () => {});
test("soon", { todo: true }, () => { throw new Error("no"); });
-- old.tap --
1..1
ok 1 - stale
`)
	want := []string{"tap::outer # 1 failed a.test.js:2", "tap::outer # 1 > good passed", "tap::outer # 1 > bad failed a.test.js:4",
		"tap::twin passed", "tap::twin#2 passed", "tap::soon skipped"}
	b.Run = "node --test --test-reporter=tap"
	run := b.run(Request{}).expect(result.Completed, want...)
	same(t, "inherited", run.get(run.get("tap::outer # 1 > bad").Parent).Inherited, true)
	says(t, run.get("tap::outer # 1 > bad").Excerpt, "inside the message")

	b.Run, b.Report = b.Run+" >new.tap", "*.tap"
	b.run(Request{}).expect(result.Completed, want...)
	b.Run = "true"
	says(t, b.run(Request{}).expect(result.Incomplete).Reason, "no new TAP")
	b.Run = "no-such-harness"
	b.run(Request{}).expect(result.CouldNotRun)
}

func TestTAPDocuments(t *testing.T) {
	for name, c := range map[string]struct {
		output string
		code   int
		state  result.State
		cases  []string
	}{
		"saved on Windows": {"\ufeff1..2\r\nok 1 a\r\nok 2 b # skip slow\r\n", 0, result.Completed, []string{"tap::a passed", "tap::b skipped"}},
		"no names":         {"ok\nok 2\n1..2\n", 0, result.Completed, []string{"tap::1 passed", "tap::2 passed"}},
		"Perl":             {"not ok 1 - a\n#   Failed test 'a'\n#   at t/a.t line 7.\n1..1\n", 1, result.Completed, []string{"tap::a failed t/a.t:7"}},
		"two documents":    {"1..1\nok 1 a\nok 1 b # time=3ms\n1..1\n", 0, result.Completed, []string{"tap::a passed", "tap::b passed"}},
		"short of plan":    {"1..2\nok 1 a\n", 0, result.Incomplete, []string{"tap::a passed"}},
		"out of order":     {"1..3\nok 2\nok 3\nok 1\n", 0, result.Completed, []string{"tap::2 passed", "tap::3 passed", "tap::1 passed"}},
		"beyond the plan":  {"1..2\nok 1 a\nok 3 c\n", 0, result.Incomplete, []string{"tap::a passed", "tap::c passed"}},
		"a number twice":   {"1..3\nok 1 a\nok 2 b\nok 2 c\n", 0, result.Incomplete, []string{"tap::a passed", "tap::b passed", "tap::c passed"}},
		"short subtests":   {"1..1\n    1..2\n    ok 1 b\nok 1 a\n", 0, result.Incomplete, []string{"tap::a passed", "tap::a > b passed"}},
		"no plan":          {"okay\nok 1 a\n", 0, result.Incomplete, []string{"tap::a passed"}},
		"bail out":         {"1..1\nok 1 a\nBail out! no database\n", 0, result.Incomplete, []string{"tap::a passed"}},
		"bad exit":         {"1..1\nok 1 a\n", 2, result.Incomplete, []string{"tap::a passed"}},
		"hidden failure":   {"1..1\nnot ok 1 a\n", 0, result.Incomplete, []string{"tap::a failed :0"}},
		"all skipped":      {"1..0 # SKIP no network\n", 0, result.Completed, nil},
	} {
		t.Run(name, func(t *testing.T) {
			ran{t: t, Check: readTAP(c.output, c.code)}.expect(c.state, c.cases...)
		})
	}
}

func readTAP(output string, code int) result.Check {
	jobs, _ := Named("tap").Jobs(Site{Root: "/project", Dir: ".", Run: "harness", Files: []string{"t/a.t"}}, Request{})
	for line := range strings.SplitSeq(output, "\n") {
		jobs[0].Reader.Line([]byte(line))
	}
	return jobs[0].Reader.Finish(Exit{Code: code})
}

func FuzzTAP(f *testing.F) {
	f.Add("TAP version 14\n    not ok 1 - a \\# b\n      ---\n      at: t/a.t:3\n      ...\n    1..1\nnot ok 1 c # TODO\n1..1\n")
	f.Fuzz(func(t *testing.T, output string) {
		cases := readTAP(output, 0).Cases
		if ids := (result.Gate{Checks: []result.Check{{Cases: cases}}}).ByID(); len(ids) != len(cases) {
			t.Errorf("an id repeats among %q", result.IDs(cases))
		}
	})
}
