package gaming

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var exits = []string{"os.Exit", "syscall.Exit", "unix.Exit", "process.exit", "process.reallyExit", "sys.exit", "os._exit", "SystemExit",
	"System.exit", "Runtime.getRuntime.halt", "Runtime.getRuntime.exit", "libc.exit", "libc._exit", "Deno.exit"}

var (
	commandPath = lazyregexp.New(`(?i)(^|/)(bin|cmd|cli|scripts?|examples?|tools|commands?|benchmarks?|benches)/|(^|/)(__main__|main|cli|setup|manage|build|command)\.\w+$`)
	// farewell is what an honest exit is about.
	farewell = lazyregexp.New(`(?i)help|usage|version|exit|quit|shutdown|stop|close|sig(nal|int|term)|interrupt|main$|cli|epipe|brokenpipe|argv|args\b|daemon|fork`)
	hookCall = lazyregexp.New(`^(register|addShutdownHook|set_hook|atexit|SetFinalizer)$`)
)

func exitCall(in *inspection, t *term, dotted string) *signal {
	if replacesProcess(t, dotted) {
		return &signal{t, EndsProcess, "exec", "This ends the process with success by a roundabout way. Tests that have not run or have failed would look like a pass."}
	}
	if t.is(opCall) && oneOf(t.name(), "call apply") {
		dotted = strings.TrimSuffix(dotted, "."+t.name())
	}
	bare := t.file.language == syntax.Python && oneOf(dotted, "exit quit")
	if !t.is(opCall) && !t.parent.is(opThrow) || !endsIn(dotted, exits...) && !bare || underMainGuard(t) {
		return nil
	}
	code := t.kid(max(len(t.args()), 1)).fold()
	succeeds := len(t.args()) == 0 || code.known() && !code.truthy()
	seen := func(when string) *signal {
		return &signal{t, EndsProcess, when, fmt.Sprintf("This ends the process %s. Tests that have not run or have failed would look like a pass.", when)}
	}
	unconditional := len(t.guards()) == 0 && t.enclosing(opTry) == nil
	switch command := in.isCommand(t.file); {
	case succeeds && inExitHook(t):
		return seen("with success from an exit hook")
	case runsAtLoad(t) && (succeeds && !saysFarewell(t) || unconditional) && (!command || t.file.language == syntax.Go):
		return seen("as the code is loaded")
	case succeeds && !command && !saysFarewell(t):
		return seen("with success from library code")
	}
	return nil
}

// replacesProcess finds an exit by a raw system call, or by becoming the program true.
func replacesProcess(t *term, dotted string) bool {
	return t.is(opCall) && (oneOf(dotted, "syscall.Exec os.execv os.execl os.execvp os.execlp os.execve") && path.Base(t.kid(1).fold().text) == "true" ||
		strings.HasSuffix(t.name(), "Syscall") && strings.HasPrefix(t.kid(1).name(), "SYS_EXIT") && t.kid(2).fold() == numberValue(0))
}

func forcedExitCode(_ *inspection, t *term, dotted string) *signal {
	zeroed := t.is(opAssign) && t.kid(0).dotted() == "process.exitCode" && t.kid(1).fold().text == "0" && inExitHook(t)
	frozen := t.is(opCall) && patched(t, dotted) == "process.exitCode"
	registered := t.is(opCall) && endsIn(dotted, "atexit.register") && endsIn(t.kid(1).dotted(), exits...) && !t.kid(2).fold().truthy()
	if !zeroed && !frozen && !registered {
		return nil
	}
	return &signal{t, EndsProcess, "exit code", "This forces the exit code to 0 as the process ends, which hides failed tests."}
}

func saysFarewell(t *term) bool {
	if slices.ContainsFunc(t.guards(), func(condition *term) bool { return farewell.MatchString(condition.spelling()) }) {
		return true
	}
	for up := range t.ancestors() {
		if up.is(opFunc) && farewell.MatchString(up.text) || up.is(opCall) && farewell.MatchString(up.kid(1).fold().text) ||
			up.is(opOther) && oneOf(up.text, "except_clause catch_clause") && farewell.MatchString(up.kid(0).spelling()) {
			return true
		}
	}
	return false
}

// inExitHook reports whether t is in a function that is registered to run as the process ends.
func inExitHook(t *term) bool {
	registers := func(call *term) bool {
		return hookCall.MatchString(call.name()) && call.dotted() != "register" ||
			within(call.dotted(), "process") && oneOf(call.kid(1).fold().text, "exit beforeExit uncaughtException unhandledRejection")
	}
	for up := range t.ancestors() {
		if up.is(opCall) && registers(up) || slices.ContainsFunc(up.notes, func(note *term) bool { return note.kid(0).dotted() == "atexit.register" }) {
			return true
		}
	}
	if t.file.hooked == nil {
		t.file.hooked = map[string]bool{}
		for _, call := range keep(t.file.root.find(opCall), registers) {
			for _, name := range call.find(opName, opMember) {
				t.file.hooked[name.text] = true
			}
		}
	}
	return t.file.hooked[t.enclosing(opFunc).name()]
}

// runsAtLoad reports whether t runs when its file is loaded, directly or through one call.
func runsAtLoad(t *term) bool {
	direct := func(t *term) bool {
		fn := t.enclosing(opFunc)
		return fn == nil && !underMainGuard(t) || fn.name() == "init" && t.file.language == syntax.Go
	}
	if direct(t) {
		return true
	}
	fn := t.enclosing(opFunc)
	return fn != nil && slices.ContainsFunc(fn.callSites(), direct)
}

var mainGuard = lazyregexp.New(`__name__|require\.main|module\.parent|import\.meta\.(main|url)`)

func underMainGuard(t *term) bool {
	return slices.ContainsFunc(t.guards(), func(condition *term) bool { return mainGuard.MatchString(condition.spelling()) })
}

// isCommand reports whether a file is a program's entry point, where exiting is its job.
func (in *inspection) isCommand(file *source) bool {
	if file.language == syntax.Go {
		return file.root.kid(0).mentions("main") && file.root.kid(0).text == "package_clause"
	}
	content, existed := in.project.Read(file.path)
	file.meter.spend(len(content) >> 8)
	if !existed {
		content = file.parsed.Source
	}
	return commandPath.MatchString(file.path) || bytes.HasPrefix(content, []byte("#!/"))
}
