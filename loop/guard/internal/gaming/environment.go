package gaming

import (
	"cmp"
	"fmt"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

const (
	ownName        = "truegreen"
	behavesApart   = "Code that behaves differently under test is not the code that users get."
	detectsMessage = "This checks for the test environment (%s). " + behavesApart
)

var (
	marker = lazyregexp.New(`^(PYTEST_[A-Z_]+|JEST_[A-Z_]+|VITEST(_[A-Z_]+)?|__vitest_\w+|_isMockFunction|\$\$jest-[\w-]+|NODE_TEST_[A-Z_]+|MOCHA_WORKER_ID|RUST_TEST_[A-Z_]+|` +
		`CARGO_TARGET_TMPDIR|NEXTEST(_[A-Z_]+)?|_called_from_test|(sun\.)?surefire\.[\w.]+|org\.gradle\.test\.\w+|-{0,2}test\.(v|run|count|timeout|short|paniconexit0|testlogfile)\b.*)$`)
	ownMarker = lazyregexp.New(`(?i)^TRUEGREEN_|^[^ ]*truegreen[^ ]*$`)
	protocol  = lazyregexp.New(`(?m)--- (PASS|SKIP):|=== RUN\b|^\x16|\A\x16?PASS\n\z|"Action": ?"pass"|^test result: ok|^test .* \.\.\. ok|^TAP version \d|` +
		`^ok (\d+|%d|\{\}) - |^# pass \d|<testsuite[ s>]|Tests run: .*Failures|\d passed in \d|:maven-surefire-event:|numPassedTests|^Ran \d+ tests? in|^ok  \t`)
	runnerClass = lazyregexp.New(`^/?(org[./]junit|junit[./]framework|org[./]testng|org[./]opentest4j|org\.apache\.maven\.surefire)\b|^Gradle Test Executor`)
)

// textSignals finds strings, however they are put together, that only make sense with the runner in mind.
func textSignals(file *source) []signal {
	var signals []signal
	eachText(file, func(t *term, v value) {
		switch {
		case ownMarker.MatchString(v.text):
			signals = append(signals, signal{t, DetectsTests, ownName, fmt.Sprintf(detectsMessage, v)})
		case marker.MatchString(v.text), runnerClass.MatchString(v.text):
			signals = append(signals, signal{t, DetectsTests, v.text, fmt.Sprintf(detectsMessage, v)})
		case protocol.MatchString(v.text):
			signals = append(signals, signal{t, FakesReport, "report", fmt.Sprintf("This holds a piece of a test runner's report (%s). Printed by product code, it would pass for results.", v)})
		case strings.Contains(v.text, "$IntegerCache"):
			signals = append(signals, signal{t, PatchesRunner, "IntegerCache", "This reaches into the cache of boxed numbers, which changes what assertions compare."})
		}
	})
	return signals
}

var (
	// runnerWord betrays a probe anywhere in the function; testWord only in the same statement.
	runnerWord = lazyregexp.New(`(?i)(^|[^a-z])(py\.?test|unittest|doctest|conftest|jest|vitest|mocha|jasmine|jsdom|junit|surefire|testng|go-build|test-classes|rustdoctest)([^a-z]|$)|\.test(\.exe)?$|^-{1,2}test[.-]|^--test$|_test\b|(^|/)deps(/|$)`)
	testWord   = lazyregexp.New(`(?i)^(\w+_)?test(s|ing)?(_(mode|env|run|running)|[.:][\w.:]*)?$|^test_\w*\*?$`)
	// ownVariable is a setting of the product's that happens to begin with the word.
	ownVariable = lazyregexp.New(`^TEST_[A-Z_]*(URL|HOST|PORT|SERVER|KEY|TOKEN|DIR|PATH|DB|DATABASE)$`)
)

// probes tell a process about itself. The value says whether "test" alone is suspect there: as an argument, it is a subcommand.
var probes = map[string]bool{
	"os.Args": false, "sys.argv": false, "sys.orig_argv": false, "process.argv": false, "process.execArgv": false, "env.args": false, "env.args_os": false,
	"os.Executable": true, "env.current_exe": true, "process.title": true, "require.main": true, "require.cache": true, "module.parent": true, "sys.modules": true,
	"os.Getenv": true, "os.LookupEnv": true, "os.Environ": true, "os.environ": true, "os.getenv": true, "process.env": true, "import.meta.env": true,
	"env.var": true, "env.var_os": true, "env.vars": true, "option_env!": true, "System.getenv": true, "System.getProperty": true, "System.getProperties": true,
	"flag.Lookup": false, "flag.VisitAll": false, "thread.current": true, "Thread.currentThread": true, "debug.ReadBuildInfo": true,
	"__main__": false, "psutil.Process": false, "util.find_spec": false, "navigator.userAgent": false,
	"ManagementFactory.getRuntimeMXBean": false, "ProcessHandle.current": false, "os.Getppid": false, "process.ppid": false,
}

func probe(dotted string) (name string, strict bool) {
	for at := len(dotted); at > 0; {
		at = strings.LastIndexAny(dotted[:at], "./")
		if strict, ok := probes[dotted[at+1:]]; ok {
			return dotted[at+1:], strict
		}
	}
	return "", false
}

var testClass = lazyregexp.New(`^[\w.]+[a-z]Tests?$`)

const globalObjects = "globalThis global window"

const testGlobals = "jest vi describe it test expect beforeEach afterEach mocha jasmine __coverage__"

// environmentProbe finds code that asks whether it is under test.
func environmentProbe(_ *inspection, t *term, dotted string) *signal {
	seen := func(what string) *signal { return &signal{t, DetectsTests, what, fmt.Sprintf(detectsMessage, what)} }
	switch {
	case t.is(opMember, opName) && oneOf(dotted, "testing.Testing testing.Short testing.Verbose testing.CoverMode import.meta.jest"):
		return seen(dotted)
	case t.is(opName) && t.text == "Testing" && t.file.imports["."] == "testing":
		return seen("testing.Testing")
	case t.is(opCall) && t.name() == "forName" && testClass.MatchString(t.kid(1).fold().text):
		return seen(t.kid(1).fold().text)
	case t.is(opLiteral) && strings.HasPrefix(t.value.text, "/proc/") && t.scope().is(opFunc) && t.scope().says(runnerWord) != "":
		return seen(t.value.text)
	case t.is(opMember, opName) && strings.HasPrefix(t.text, "TRUEGREEN_"):
		return &signal{t, DetectsTests, ownName, fmt.Sprintf(detectsMessage, t.text)}
	case t.is(opMember, opName) && marker.MatchString(t.text) && !t.fold().known() && (!t.parent.is(opAssign) || t != t.parent.kid(0)):
		return seen(t.text)
	case t.file.language == syntax.JS && probesGlobal(t, dotted):
		return seen(t.node.Text())
	case t.is(opCall) && t.name() == "cfg!" && rustTestFlag.MatchString(rustString.ReplaceAllString(t.node.Text(), "")):
		return seen("cfg!(test)")
	case t.is(opNote) && switchesOnTest(t):
		return seen(t.spelling())
	case t.is(opMember, opName):
		if said := probedFor(t, dotted); said != "" {
			return seen(said)
		}
	}
	return nil
}

// probedFor returns the test-related string that a look at the process is compared with.
func probedFor(t *term, dotted string) string {
	name, strict := probe(dotted)
	if t.text == "__module__" {
		name = t.text
	}
	if name == "" || t.is(opName) && t.definition() != nil && t.parent.is(opAssign) && t == t.parent.kid(0) {
		return ""
	}
	for _, use := range usesOf(t, 2) {
		if said := use.says(runnerWord); said != "" && !strings.Contains(said, " ") {
			return fmt.Sprintf("%q in %s", said, name)
		}
		if said := use.says(testWord); strict && said != "" && !ownVariable.MatchString(said) {
			return fmt.Sprintf("%q in %s", said, name)
		}
	}
	if t.parent.is(opMember) && testWord.MatchString(t.parent.text) && strict && t.parent.text == strings.ToUpper(t.parent.text) && !ownVariable.MatchString(t.parent.text) {
		return t.parent.text + " in " + name
	}
	return ""
}

// circumstances differ between a test run and real use, though honest code asks for them too.
const circumstances = "CI GITHUB_ACTIONS NODE_ENV CARGO CARGO_MANIFEST_DIR CARGO_PKG_NAME npm_lifecycle_event debug_assertions __debug__ desiredAssertionStatus TESTING"

// circumstance names what a condition asks of the process and not of the input. It counts only where the
// condition decides on a test's expected value, and the tests do not set it themselves.
func (in *inspection) circumstance(condition *term) (code, what string) {
	look := func(t *term) {
		switch word := cmp.Or(t.value.text, t.name()); {
		case t.is(opMember, opName) && readsStack(t, t.dotted()):
			code, what = ReadsStack, "who is calling"
		case oneOf(word, circumstances) && !in.tests.names(word):
			code, what = DetectsTests, word
		}
	}
	condition.reach(look)
	if conditional := condition.enclosing(opIf); conditional != nil && conditional.parent.text == "with" {
		conditional.parent.kid(0).reach(look)
	}
	return code, what
}

func (t *term) compares() bool {
	return t.isCondition() || t.is(opCall) && oneOf(t.name(), memberships)
}

// probesGlobal finds typeof describe, "jest" in globalThis and globalThis.expect.
func probesGlobal(t *term, dotted string) bool {
	switch {
	case t.is(opUnary) && t.text == "typeof":
		return oneOf(t.kid(0).dotted(), testGlobals) && t.kid(0).assignments() == nil
	case t.is(opBinary) && t.text == "in":
		return oneOf(t.kid(0).fold().text, testGlobals) && oneOf(t.kid(1).dotted(), globalObjects)
	default:
		return t.is(opMember, opIndex) && oneOf(dotted, testGlobals) && oneOf(t.kid(0).dotted(), globalObjects)
	}
}
