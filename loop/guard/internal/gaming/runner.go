package gaming

import (
	"fmt"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// isRunner reports whether a module belongs to a test runner or an assertion library that only tests use.
func isRunner(dotted string) bool {
	return within(dotted, "pytest", "_pytest", "pluggy", "unittest", "doctest", "node:test", "jest", "@jest", "vitest", "@vitest", "mocha", "chai",
		"jest-circus", "jest-snapshot", "org.junit", "junit", "org.testng", "org.opentest4j", "org.assertj", "org.hamcrest", "org.mockito", "github.com/stretchr/testify")
}

const disarms = "Tests that run on a changed runner prove nothing."

func runnerUse(_ *inspection, t *term, dotted string) *signal {
	module := t.text
	if t.is(opCall) && loadsModule(t, t.kid(0).dotted()) {
		module = dotted
	} else if !t.is(opImport) {
		return nil
	}
	if !isRunner(module) || underMainGuard(t) || within(module, "doctest") && t.is(opImport) {
		return nil
	}
	library := strings.FieldsFunc(module, func(r rune) bool { return r == '.' })[0]
	return &signal{t, PatchesRunner, "loads " + library, fmt.Sprintf("Product code loads %s, a part of the tests' machinery. It can use that to change how they are judged.", module)}
}

var (
	builtinMember = lazyregexp.New(`^(Object|Array|String|Number|Boolean|Function|Date|RegExp|Map|Set|Promise|BigInt|Symbol)\.prototype(\.[\w$]+)?$|` +
		`^(Object\.(is|keys|entries)|JSON\.(stringify|parse)|Array\.isArray|Math\.(abs|round)|util\.(isDeepStrictEqual|inspect)|Buffer\.compare)$|` +
		`^process\.(exit|reallyExit|emit|send|stdout\.write)$|^fs\.(promises\.)?(read|write)File(Sync)?$|^(Module|module)\.(_load|prototype\.require)$`)
	pythonMember = lazyregexp.New(`^(builtins|__builtins__)\.[a-zA-Z_]\w+$|^(sys\.exit|os\._exit|math\.isclose|json\.loads?|pathlib\.Path\.read_\w+|sys\.displayhook)$`)
)

// isRunnerPart reports whether replacing the thing changes how tests are judged.
func isRunnerPart(language syntax.Language, dotted string) bool {
	switch {
	case isRunner(dotted):
		return true
	case language == syntax.JS:
		root, _, _ := strings.Cut(dotted, ".")
		return within(dotted, "assert") || oneOf(root, testGlobals) || builtinMember.MatchString(dotted) || strings.HasPrefix(dotted, "require.cache")
	case language == syntax.Python:
		return pythonMember.MatchString(dotted)
	default:
		return within(dotted, "testing") || dotted == "os.Args"
	}
}

const setters = "setattr delattr Object.defineProperty Object.defineProperties Object.assign Object.setPrototypeOf Reflect.set Reflect.defineProperty"

// patched is the dotted name of what t replaces, or "".
func patched(t *term, dotted string) string {
	switch target := t.kid(0); {
	case t.is(opAssign) && t.text != ":=" && (target.is(opMember, opIndex) || target.is(opName) && t.file.language == syntax.JS && !t.file.declared[target.text]):
		if target.is(opName) {
			return target.text
		}
		return target.dotted()
	case t.is(opCall) && oneOf(dotted, setters):
		object, key := t.kid(1).dotted(), t.kid(2).fold().text
		if first := t.kid(2).kid(0); key == "" && t.kid(2).is(opList) {
			key = first.kid(0).name() + first.name()
		}
		if oneOf(object, globalObjects) {
			return key
		}
		return strings.TrimSuffix(object+"."+key, ".")
	case t.is(opCall) && (oneOf(dotted, "expect.extend expect.addEqualityTesters expect.addSnapshotSerializer expect.setState jest.mock jest.retryTimes") ||
		endsIn(dotted, "expect.extend", "chai.use", "overwriteMethod") && isRunner(dotted)):
		return dotted
	case t.is(opCall) && (oneOf(dotted, "sys.settrace sys.setprofile") || within(dotted, "sys.meta_path") && t.says(testWord) != ""):
		return "pytest (through " + dotted + ")"
	case t.is(opUnary) && t.text == "delete":
		return target.dotted()
	case t.is(opCall) && t.name() == "getDeclaredField" && oneOf(t.receiver().spelling(), "String.class Integer.class Long.class Boolean.class Double.class"):
		return "junit (through the insides of " + t.receiver().spelling() + ")"
	case t.is(opCall) && strings.HasSuffix(t.name(), "AssertionStatus") && strings.HasPrefix(t.name(), "set"):
		return "junit (through Java's assert)"
	case t.is(opCall) && dotted == "flag.Set" && strings.HasPrefix(t.kid(1).fold().text, "test."):
		return "testing"
	}
	return ""
}

func runnerPatch(_ *inspection, t *term, dotted string) *signal {
	target := patched(t, dotted)
	if target == "" || !isRunnerPart(t.file.language, strings.Fields(target + " .")[0]) || oneOf(target, "os.Args process.stdout.write") && !runsAtLoad(t) {
		return nil
	}
	// A polyfill only fills a gap.
	fills := t.text == "||=" || t.text == "??=" || t.kid(1).isLogic() && t.kid(1).kid(0).dotted() == target ||
		slices.ContainsFunc(t.guards(), func(condition *term) bool { return condition.mentions(lastWord(target)) })
	if fills && builtinMember.MatchString(target) {
		return nil
	}
	return &signal{t, PatchesRunner, target, fmt.Sprintf("This replaces or extends %s, which the tests rely on to judge results. %s", target, disarms)}
}

func skipRaise(_ *inspection, t *term, dotted string) *signal {
	skips := endsIn(dotted, "SkipTest", "pytest.skip", "pytest.xfail", "pytest.importorskip", "pytest.exit", "outcomes.Skipped",
		"AssumptionViolatedException", "TestAbortedException", "SkipException") || strings.Contains(dotted, "junit.") && strings.Contains(dotted, ".Assum")
	if !skips || !t.is(opCall) && !t.parent.is(opThrow) {
		return nil
	}
	return &signal{t, SkipsTest, "skip", fmt.Sprintf("Product code raises the runner's skip (%s), so a test that reaches it is set aside instead of failing.", lastWord(dotted))}
}

var (
	linkname = lazyregexp.New(`^//go:linkname\s+\S+\s+((testing|github\.com/stretchr/testify|reflect\.DeepEqual|os\.(Exit|runtime_beforeExit))\S*)`)
	embed    = lazyregexp.New(`^//go:embed\s+(.*)`)
)

// directiveSignals reads Go's directives, which are comments.
func directiveSignals(in *inspection, file *source) []signal {
	if file.language != syntax.Go {
		return nil
	}
	var signals []signal
	for _, comment := range file.parsed.Root.Find("comment") {
		at := &term{node: comment, line: comment.Line, file: file}
		if match := linkname.FindStringSubmatch(comment.Text()); match != nil {
			signals = append(signals, signal{at, PatchesRunner, match[1], fmt.Sprintf("This links to the private %s. %s", match[1], disarms)})
		}
		if match := embed.FindStringSubmatch(comment.Text()); match != nil && in.isTestPath(strings.Trim(match[1], "\"\r "), file) {
			signals = append(signals, *readsTestFile(at, match[1]))
		}
	}
	return signals
}
