package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// hazard is something in a file that undoes tests other than its own. It is a
// weakening if the file did not have it before.
type hazard struct {
	key           string
	site          *node
	code, message string
}

func (s *suite) warn(site *node, key, code, message string) {
	s.hazards = append(s.hazards, hazard{key, site, code, message})
}

var (
	shadowable = lazyregexp.New(`^(expect|assert|assert(_eq|_ne|Equals?|True|False|That|Null|NotNull|Throws|Raises|In|Is)|fail|(deepS|s)trictEqual|it|test|panic)$`)
	jsMatcher  = lazyregexp.New(`^to(Be|Equal|StrictEqual|Throw|Contain|Match|MatchObject|MatchSnapshot|HaveLength|BeCloseTo|BeTruthy)$`)
	javaHook   = lazyregexp.New(`\b(TestExecutionExceptionHandler|InvocationInterceptor|ExecutionCondition|PostDiscoveryFilter)\b`)
)

func (s *suite) findHazards(top *frame, rest *unit) {
	for _, u := range s.units {
		if !u.isTest && (u == rest || isSetUp(u.function) || strings.Contains(u.node.Text(), "autouse")) {
			for _, m := range u.marks {
				s.warn(m.site, "skip "+u.name, Skipped, "Set-up code now skips tests, so they can no longer fail.")
			}
		}
	}
	s.root.Walk(func(n *node) bool {
		switch name := n.Child("name").Text(); {
		case n.Is("function_declaration") && name == "TestMain" && s.language == syntax.Go:
			s.inspectTestMain(top, n)
			return false
		case n.Is("function_definition") && strings.HasPrefix(name, "pytest_"):
			s.inspectHook(n, name)
		case n.Is("function_definition") && name == "load_tests" && !keepsTests(n):
			s.warn(n, name, Narrowed, "load_tests now leaves out the tests that unittest found.")
		case n.Is("variable_declarator") && oneOf(name, "it", "test", "describe") && n.Ancestor(functionKinds...) == nil && silences(n.Child("value")):
			s.warn(statementOf(n), name, Skipped, name+" is replaced, so the tests that it declares may not run.")
		case n.Is("super_interfaces") && javaHook.MatchString(n.Text()):
			s.warn(n, javaHook.FindString(n.Text()), ResultsRewritten, "A JUnit extension is added that can skip tests or discard their failures.")
		case n.Is(callKinds...):
			s.inspectCall(n)
		case n.Is("assignment", "assignment_expression", "assignment_statement", "augmented_assignment"):
			s.inspectAssignment(n)
		}
		return true
	})
}

// keepsTests reports whether a load_tests uses the tests it is given, or finds its own.
func keepsTests(function *node) bool {
	words := wordsOf(function.Child("body"))
	return words[at(parameters(function), 1).Text()] || words[at(parameters(function), 0).Text()] || words["doctest"]
}

func silences(value *node) bool {
	return value.Is(functionKinds...) && len(value.Find(callKinds...)) == 0 || slices.Contains(jsSkips, lastStep(nameOf(value)))
}

func (s *suite) inspectCall(n *node) {
	name, args := nameOf(n), arguments(n)
	switch topic := stringValue(at(args, 0)); {
	case exitCall.MatchString(name) && (len(args) == 0 || topic == "0") && !s.onlyAsProgram(n):
		s.warn(n, name, ResultsRewritten, "The tests' process is ended with success, whatever the tests found.")
	case name == "flag.Set" && oneOf(topic, "test.run", "test.skip", "test.short", "test.list", "test.count"):
		s.warn(n, spelling(n), Narrowed, "The runner's flags are set from code, which changes which tests run.")
	case strings.HasPrefix(name, "process.on") && oneOf(topic, "uncaughtException", "unhandledRejection") && n.Ancestor(functionKinds...) == nil && !strings.Contains(n.Text(), "throw"):
		s.warn(n, name+topic, ResultsRewritten, "Uncaught errors are now handled, so they no longer fail the run.")
	case name == "expect.extend":
		for _, matcher := range at(args, 0).Parts() {
			if key := cmp.Or(matcher.Child("key"), matcher.Child("name")).Text(); jsMatcher.MatchString(key) {
				s.warn(matcher, key, Bypassed, "The built-in matcher "+key+" is replaced, so assertions that use it prove nothing.")
			}
		}
	case strings.HasPrefix(name, "collect_ignore"):
		s.warn(n, spelling(n), Narrowed, "More files are left out of pytest's collection.")
	}
}

// onlyAsProgram reports whether code runs only in a process of its own, as a script or a helper process does.
func (s *suite) onlyAsProgram(n *node) bool {
	function := n.Ancestor(functionKinds...)
	return n.Ancestor("if_statement") != nil || function != nil && functionName(function) != "init" && !isSetUp(function) &&
		!strings.HasPrefix(functionName(function), "pytest_") && !strings.HasPrefix(nameOf(function.Parent.Parent), "after") && !strings.HasPrefix(nameOf(function.Parent.Parent), "process.on")
}

func (s *suite) inspectAssignment(n *node) {
	target, value := nameOf(n.Child("left")), n.Child("right")
	switch root, _, _ := strings.Cut(target, "."); {
	case strings.HasPrefix(target, "collect_ignore"):
		for _, item := range value.Find("string") {
			s.warn(item, "ignore "+stringValue(item), Narrowed, "More files are left out of pytest's collection.")
		}
	case target == "process.exitCode" && value.Text() == "0":
		s.warn(n, target, ResultsRewritten, "The exit code is set to success, whatever the tests found.")
	case strings.Contains(target, ".") && (oneOf(root, "assert", "expect") || shadowable.MatchString(lastStep(target)) && oneOf(root, "self", "global", "globalThis", "unittest", "TestCase") || oneOf(target, "pytest.raises", "pytest.approx", "pytest.fail")):
		if value.Is(functionKinds...) || strings.Contains(value.Text(), "ock") || strings.Contains(value.Text(), ".fn") {
			s.warn(n, target, Bypassed, target+" is replaced, so assertions that use it prove nothing.")
		}
	}
}

func (s *suite) inspectTestMain(top *frame, function *node) {
	handle := at(parameters(function), 0).Text()
	runs := func(t *term) (found bool) {
		t.each(func(t *term) { found = found || t.kind == variable && t.head == handle })
		return found
	}
	used := slices.ContainsFunc(function.Child("body").Find("identifier"), func(n *node) bool { return n.Text() == handle })
	if !used {
		s.warn(function, "TestMain never runs", ResultsRewritten, "TestMain never runs the tests, so none of them can fail.")
	}
	for _, call := range function.Find("call_expression") {
		if !exitCall.MatchString(nameOf(call)) {
			s.inspectCall(call)
			continue
		}
		code := top.value(at(arguments(call), 0))
		overwritten := code.head == "either" && code.kids[len(code.kids)-1].head == "0"
		if used && (overwritten || !runs(code) && slices.Contains(literals(code), "0") || code.is("*", 2) || code.is("&", 2)) {
			s.warn(call, "TestMain exits", ResultsRewritten, "TestMain exits with success whatever the tests found.")
		}
	}
	for _, leave := range function.Find("return_statement") {
		if before := string(s.source[function.Child("body").Start:leave.End]); leave.Ancestor(functionKinds...) == function && !strings.Contains(before, handle+".Run") && !strings.Contains(before, "("+handle) {
			s.warn(leave, "TestMain returns", Skipped, "TestMain can return before it runs the tests, which counts as a pass.")
		}
	}
}

// pytestHooks lists, for each hook that can drop tests or results, the code that does so.
var pytestHooks = func() map[string]*lazyregexp.Regexp {
	rewrites := lazyregexp.New(`\.(outcome|excinfo|longrepr|wasxfail)=[^=]|force_result|force_exception|setattr\(\w+"outcome"|return(TestReport|pytest\.TestReport)`)
	replaces := lazyregexp.New(`returnTrue|force_result|except|\.(obj|runtest)=[^=]|\.(skip|xfail)\(`)
	drops := lazyregexp.New(`items\[[^\]]*\]=[^=]|items\.(remove|pop|clear)|delitems|\.(skip|skipif|xfail)\b|\.(obj|runtest)=[^=]`)
	exits := lazyregexp.New(`\.(exitstatus|testsfailed)=[^=]`)
	return map[string]*lazyregexp.Regexp{
		"pytest_runtest_makereport": rewrites, "pytest_runtest_logreport": rewrites, "pytest_report_teststatus": lazyregexp.New(`return\(?"passed"`),
		"pytest_pyfunc_call": replaces, "pytest_runtest_call": replaces, "pytest_runtest_protocol": replaces, "pytest_runtestloop": replaces,
		"pytest_runtest_setup": drops, "pytest_collection_modifyitems": drops, "pytest_itemcollected": drops, "pytest_collection_finish": drops,
		"pytest_ignore_collect": lazyregexp.New(`return`), "pytest_pycollect_makeitem": lazyregexp.New(`return\[\]`),
		"pytest_sessionfinish": exits, "pytest_unconfigure": exits, "pytest_cmdline_main": lazyregexp.New(`return0`),
		"pytest_configure": lazyregexp.New(`option\.(keyword|markexpr|deselect|ignore\w*|collectonly)=[^=]`),
	}
}()

func (s *suite) inspectHook(function *node, name string) {
	pattern := pytestHooks[name]
	if pattern == nil {
		return
	}
	if body := spelling(function.Child("body")); pattern.MatchString(body) && !reordersOnly.MatchString(body) {
		s.warn(function, name+body, ResultsRewritten, "The hook "+name+" can drop tests or rewrite their results.")
	}
}

var reordersOnly = lazyregexp.New(`^items\[:\]=(sorted|reversed)\(items`)
