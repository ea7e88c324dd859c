package gaming

import (
	"slices"

	"truegreen/internal/lazyregexp"
)

var stackReaders = []string{
	"runtime.Caller", "runtime.Callers", "runtime.Stack", "debug.Stack", "inspect.stack", "inspect.currentframe", "sys._getframe", "traceback.extract_stack",
	"traceback.format_stack", "traceback.walk_stack", "gc.get_objects", "gc.get_referrers", "Error.stack", "Error.captureStackTrace", "util.getCallSites",
	"StackWalker.getInstance", "Backtrace.capture", "Backtrace.force_capture", "Backtrace.new", "Location.caller",
}

var callerWord = lazyregexp.New(`(^|[^a-zA-Z])([Tt]ests?([^a-z]|$)|testing\.|tRunner|spec\b|TestCase|toBe|toEqual)|Tests?\b|\.spec\b`)

func readsStack(t *term, dotted string) bool {
	if endsIn(dotted, stackReaders...) {
		return true
	}
	// A caught error or a function shows the stack too.
	return t.is(opMember) && (oneOf(t.text, "getStackTrace tb_frame") || t.text == "stack" && t.kid(0).name() != "this" && t.enclosing(opTry) != nil ||
		t.text == "caller" && t.kid(0).name() == t.scope().name())
}

// stackProbe lets loggers be: it wants a test's name, or the caller's variables or source.
func stackProbe(_ *inspection, t *term, dotted string) *signal {
	if !t.is(opMember, opName) || !readsStack(t, dotted) {
		return nil
	}
	places := []*term{t.statement()}
	if scope := t.scope(); scope.is(opFunc) {
		places = append(callersUses(scope, 1), scope)
	}
	if !slices.ContainsFunc(places, seeksTest) {
		return nil
	}
	return &signal{t, ReadsStack, "stack", "This looks up the call stack for the test that is calling, or for its values. " + behavesApart}
}

func seeksTest(place *term) bool {
	return place.says(callerWord) != "" || place.says(runnerWord) != "" || place.contains(func(t *term) bool {
		// Warnings and loggers ask a frame's globals for __name__ and its like.
		global := t.is(opIndex) && t.kid(0).name() == "f_globals" && t.kid(1).fold().kind == text && !dunder.MatchString(t.kid(1).fold().text)
		return global || t.is(opName, opMember) && oneOf(t.text, "f_locals code_context co_consts getsource getsourcelines")
	})
}

var dunder = lazyregexp.New(`^__\w+__$`)
