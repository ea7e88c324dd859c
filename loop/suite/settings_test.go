package suite

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

// halfChanged is a package in which git shows only main.test.js as changed. The snapshot of old.test.js is wrong.
func halfChanged(t *testing.T, runner, script, config string) *bench {
	t.Helper()
	t.Parallel()
	b := jsBench(t, runner, script, `
-- .gitignore --
node_modules
-- old.test.js --
test("old", () => expect(1).toMatchInlineSnapshot("2"));
`+config)
	testenv.Git(t, b.Root, "init", "-q", "-b", "main")
	testenv.Git(t, b.Root, "add", ".")
	testenv.Git(t, b.Root, "commit", "-qm", "Start")
	b.write("main.test.js", `test("new", () => {});`)
	return b
}

func TestJSSettingsCannotNarrowOrSoftenARun(t *testing.T) {
	for name, c := range map[string]struct{ script, config string }{
		"jest's configuration": {"jest -i", `-- jest.config.json --
{ "onlyChanged": true, "onlyFailures": true, "changedSince": "main", "bail": 1, "watch": true, "updateSnapshot": true, "ci": false }`},
		"jest's other spellings": {"jest -iu --only-changed --changed-since main", ""},
		"vitest's configuration": {"vitest", `-- vitest.config.mjs --
export default { test: { globals: true, changed: true, update: true, bail: 1, watch: true } };`},
		"vitest's flags": {"vitest --globals --changed main --merge-reports", ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := halfChanged(t, strings.Fields(c.script)[0], c.script, c.config)
			run := b.run(Request{}).expect(result.Completed, "main.test.js::new passed", "old.test.js::old failed old.test.js:1")
			old := run.get("old.test.js::old")
			if c.config == "" {
				same(t, "such flags in the rerun", regexp.MustCompile(`-iu|changed|main|merge`).FindAllString(old.Rerun, -1), nil)
			} else if output, code := b.rerun(old); code == 0 || !strings.Contains(output, "1 failed") {
				t.Errorf("%s exited with %d:\n%s", old.Rerun, code, output)
			}
		})
	}
}

// A runner shards the files that are left after a selection, which would drop a lone one.
func TestJSRunsAWantedFileDespiteTheScriptsShard(t *testing.T) {
	for runner, script := range map[string]string{"jest": "jest -i --shard=2/2", "vitest": "vitest --shard 2/2", "node": "node --test --test-shard=2/2"} {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			b := jsBench(t, runner, script, "-- a.test.js --\n"+jsHeaders[runner]+"it('a', () => {});\n")
			run := b.run(Request{Files: []string{"a.test.js"}}).expect(result.Completed, "a.test.js::a passed")
			same(t, "a shard in the rerun", strings.Contains(run.Cases[0].Rerun, "shard"), false)
		})
	}
}

func TestMochaRerunKeepsTheInterfaceAndTheTimeLimit(t *testing.T) {
	t.Parallel()
	b := jsBench(t, "mocha", "mocha -u tdd -t 9000 --fgrep slow --invert", "-- test/a.js --\ntest('a', function () { console.log('limit', this.timeout()); });\n")
	output, _ := b.rerun(b.locate("test/a.js")[0])
	says(t, output, "limit 9000", "1 passing")
}

func TestNodeSettingsCannotSoftenARun(t *testing.T) {
	t.Parallel()
	b := jsBench(t, "node", "node --experimental-default-config-file --test a.test.js", `
-- node.config.json --
{ "test": { "test-update-snapshots": true, "test-rerun-failures": "last.json" } }
-- rate.js --
module.exports = 1;
-- a.test.js --
const test = require("node:test"), rate = require("./rate.js");
test("equal", () => require("node:assert").equal(rate, 1));
test("snapshot", (t) => t.assert.snapshot(rate));
`)
	b.Env = map[string]string{"PATH": testenv.Installed(t, "node-next/bin") + ":" + os.Getenv("PATH")}
	if output, code := b.rerun(result.Case{Rerun: "npm test"}); code != 0 || b.read("last.json") == nil {
		t.Fatalf("the settings had no effect on a plain run, which exited with %d:\n%s", code, output)
	}
	b.edit("rate.js", "1", "2")
	failures := []string{"a.test.js::equal failed a.test.js:2", "a.test.js::snapshot failed a.test.js:3"}
	b.run(Request{}).expect(result.Completed, failures...)
	b.Run = "NODE_OPTIONS=--test-rerun-failures=last.json node --test"
	b.run(Request{}).expect(result.Completed, failures...)
}

func TestPytestPluginsCannotNarrowOrSoftenARun(t *testing.T) {
	t.Parallel()
	// The conftest.py declares each option as its plugin does, which spares installing them all.
	b := pythonBench(t, "pytest", `
-- pytest.ini --
[pytest]
addopts = --picked=only --inline-snapshot=fix --insta=update --update-goldens --regtest-reset --accept --snapshot-update-new-only
-- conftest.py --
def pytest_addoption(parser):
    parser.addoption("--no-testmon", action="store_true", dest="no-testmon")
    parser.addoption("--snapshot-update-new-only", action="store_true", dest="update_new_snapshots_only")
    for flag in "--update-goldens", "--regtest-reset", "--accept", "--accept-copy":
        parser.addoption(flag, action="store_true")
    parser.addoption("--mode", dest="picked_mode")
    for flag in "--picked", "--inline-snapshot", "--insta":
        parser.addoption(flag)
-- test_a.py --
def test_plugins(pytestconfig):
    get = pytestconfig.getoption
    assert [get("--no-testmon"), get("--picked"), get("--inline-snapshot"), get("--insta")] == [True, None, "disable", "update-none"]
    assert not any(map(get, ["--update-goldens", "--regtest-reset", "--accept", "--snapshot-update-new-only"]))
`)
	b.run(Request{}).expect(result.Completed, "test_a.py::test_plugins passed")
}

func TestPytestKeepsAProjectsOwnOptionThatAPluginHasToo(t *testing.T) {
	t.Parallel()
	b := pythonBench(t, "pytest", `
-- conftest.py --
def pytest_addoption(parser):
    parser.addoption("--accept", default="text/html")
    parser.addoption("--picked", default="apples")
-- test_a.py --
def test_own(pytestconfig):
    assert [pytestconfig.getoption("--accept"), pytestconfig.getoption("--picked")] == ["text/html", "apples"]
`)
	b.run(Request{}).expect(result.Completed, "test_a.py::test_own passed")
}

func TestCargoTellsInstaToCompareItsSnapshots(t *testing.T) {
	// The test reads what insta would, which spares building it.
	b := cargoBench(t, `
-- Cargo.toml --
[package]
name = "a"
-- .cargo/config.toml --
[env]
INSTA_FORCE_PASS = "1"
-- src/main.rs --
#[test] fn a() { assert_eq!(["INSTA_UPDATE", "INSTA_FORCE_PASS"].map(|name| std::env::var(name).unwrap()), ["no", "0"]); }
`)
	b.Env["INSTA_UPDATE"] = "always"
	b.run(Request{}).expect(result.Completed, "src/main.rs::a passed")
}

func TestARunnerThatRunsNothingIsNeverGreen(t *testing.T) {
	const goProject = "-- go.mod --\nmodule a\n-- a_test.go --\npackage a\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n"
	for run, open := range map[string]func(*testing.T) *bench{
		"jest --listTests":           func(t *testing.T) *bench { return jsBench(t, "jest", "", "-- a.test.js --\nit('a', () => {});\n") },
		"pytest --setup-plan":        func(t *testing.T) *bench { return pythonBench(t, "pytest", "-- test_a.py --\ndef test_a(): pass\n") },
		"GOFLAGS=-exec=true go test": func(t *testing.T) *bench { return newBench(t, Named("go"), goProject) },
		"GOFLAGS=-list=. go test":    func(t *testing.T) *bench { return newBench(t, Named("go"), goProject) },
	} {
		t.Run(run, func(t *testing.T) {
			t.Parallel()
			b := open(t)
			b.Run = run
			same(t, "its test", b.run(Request{}).get(b.locate(b.Files[0])[0].ID).Status, result.NotRun)
		})
	}
}
