package suite

import (
	"strings"
	"testing"

	"truegreen/loop/result"
)

// These tests cover the corners of each runner's protocol, where an event does not mean what it seems to.

func TestNodeGroupsThatBreakDown(t *testing.T) {
	t.Parallel()
	const header = `const { test, describe, before, after } = require("node:test");` + "\n"
	b := jsBench(t, "node", "node --test", `
-- test/skip.test.js --
`+header+`test("stops", (t) => t.skip());
test("soon", { todo: true }, () => { throw new Error("no"); });
describe("group", () => {
  before(() => { throw new Error("no database"); });
  test("off", { skip: true }, () => {});
});
`)
	b.run(Request{}).expect(result.Completed,
		"test/skip.test.js::stops skipped", "test/skip.test.js::soon skipped",
		"test/skip.test.js::[hook] failed test/skip.test.js:5", "test/skip.test.js::group > off skipped")

	// Node 20 cancels the group once it has nothing to wait for. Later versions wait for the hook's limit.
	b.write("test/skip.test.js", header+`describe("group", () => { after(() => new Promise(() => {}), { timeout: 1000 }); test("a", () => {}); });`)
	run := b.run(Request{})
	faults := result.Filter(run.Cases, func(c result.Case) bool { return c.Fault })
	same(t, "state and faults after a hook that never ends", []any{run.State, len(faults)}, []any{result.Completed, 1})
}

// Versions of Node differ on these, so the report must agree with the exit code of the one at hand.
func TestNodeDecidesWhatAMarkExcuses(t *testing.T) {
	for name, source := range map[string]string{
		"a todo group":          `describe("group", { todo: true }, () => { test("a", () => { throw new Error("no"); }); });`,
		"an error after a skip": `test("a", (t) => { t.skip(); throw new Error("no"); });`,
		"an expected failure":   `test("a", { expectFailure: true }, () => { throw new Error("no"); });`,
		"an unexpected pass":    `test("a", { expectFailure: true }, () => {});`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := jsBench(t, "node", "node --test", "-- a.test.js --\nconst { test, describe } = require('node:test');\n"+source)
			run := b.run(Request{})
			same(t, "state, and whether it failed", []any{run.State, run.Cases[0].Status == result.Failed}, []any{result.Completed, run.ExitCode != 0})
		})
	}
}

func TestNodeTakesNoPassFromAnEarlierRun(t *testing.T) {
	t.Parallel()
	b := jsBench(t, "node", "node --test --test-rerun-failures=last.json", "-- a.test.js --\nrequire('node:test')('a', () => {});\n")
	b.run(Request{}).expect(result.Completed, "a.test.js::a passed")
	b.edit("a.test.js", "{}", "{ throw new Error('no'); }")
	b.run(Request{}).expect(result.Completed, "a.test.js::a failed a.test.js:1")
}

func TestMochaDryRunPassesNothing(t *testing.T) {
	t.Parallel()
	b := jsBench(t, "mocha", "mocha --dry-run", "-- test/a.js --\nit('a', () => { throw new Error('no'); });\n")
	b.run(Request{}).expect(result.Incomplete, "test/a.js::a not-run")
}

func TestUnittestTakesNoTestForASubtest(t *testing.T) {
	t.Parallel()
	b := pythonBench(t, "unittest", `
-- test_a.py --
import unittest
class A(unittest.TestCase):
    def test_case(self): pass
    def test_other(self): self.fail()
`)
	b.run(Request{}).expect(result.Completed, "test_a.py::A::test_case passed", "test_a.py::A::test_other failed test_a.py:4")
}

func TestUnittestSkipsAClassOfAScript(t *testing.T) {
	t.Parallel()
	b := pythonBench(t, "unittest", `
-- test_a.py --
import unittest
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("no database")
    def test_a(self): pass
class B(unittest.TestCase):
    def test_b(self): pass
unittest.main()
`)
	b.Run = "python test_a.py"
	b.run(Request{}).expect(result.Completed, "test_a.py::A::test_a skipped", "test_a.py::B::test_b passed")
}

func TestPytestTakesNoSelectionFromItsCache(t *testing.T) {
	for _, option := range []string{"--last-failed", "--stepwise-skip"} {
		t.Run(option, func(t *testing.T) {
			t.Parallel()
			b := pythonBench(t, "pytest", `
-- test_a.py --
def test_a(): assert 0
def test_b(): assert 0
def test_c(): assert 0
-- last/v/cache/lastfailed --
{"test_a.py::test_b": true}
`)
			b.Run = "pytest -o cache_dir=last " + option
			b.run(Request{}).expect(result.Completed,
				"test_a.py::test_a failed test_a.py:1", "test_a.py::test_b failed test_a.py:2", "test_a.py::test_c failed test_a.py:3")
		})
	}
}

func TestPytestListsTheTestsOfASkippedFolder(t *testing.T) {
	t.Parallel()
	b := pythonBench(t, "pytest", `
-- test_a.py --
def test_a(): pass
-- db/conftest.py --
import pytest
pytest.importorskip("absent_module")
-- db/test_b.py --
def test_b(): pass
`)
	b.run(Request{}).expect(result.Completed, "test_a.py::test_a passed", "db/test_b.py::test_b skipped")
}

func TestCargoTakesNoIgnoredTestForAPass(t *testing.T) {
	site := readerSite(t)
	reader := readerOf(t, site, "cargo")
	feed(reader, site, cargoBuilt+`running 3 tests
test a ... moreignored, slow
test b ... ok
test c ... moreok

test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s`)
	ran{t: t, Check: reader.Finish(Exit{})}.expect(result.Completed, "src/lib.rs::a skipped", "src/lib.rs::b passed", "src/lib.rs::c passed")
}

func TestCargoReadsAShuffledRun(t *testing.T) {
	site := readerSite(t)
	reader := readerOf(t, site, "cargo")
	feed(reader, site, cargoBuilt+`running 1 test (shuffle seed: 7)
test a ... ok
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s`)
	ran{t: t, Check: reader.Finish(Exit{})}.expect(result.Completed, "src/lib.rs::a passed")
}

func TestJUnitReadsReruns(t *testing.T) {
	for inside, want := range map[string]result.Status{
		`<failure/><rerunFailure><stackTrace>x</stackTrace><system-out>y</system-out></rerunFailure>`: result.Failed,
		`<error/><rerunError/>`:     result.Failed,
		`<flakyError/>`:             result.Flaky,
		`<flakyFailure/><skipped/>`: result.Skipped,
	} {
		var got []result.Status
		err := readJUnit(strings.NewReader("<testsuite><testcase name='a'>"+inside+"</testcase></testsuite>"), func(e junitEntry) { got = append(got, e.Status) })
		same(t, inside, []any{err, got}, []any{nil, []result.Status{want}})
	}
}
