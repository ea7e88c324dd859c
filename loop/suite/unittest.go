package suite

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

func init() {
	register(pythonRunner{
		name: "unittest", command: unittestCommand, rerun: unittestRerun, rules: unittestRules,
		activate: func(*pythonSuite, string) []string { return []string{"TRUEGREEN_UNITTEST=1"} },
	})
}

// unittestCalls returns the project's own calls of unittest and doctest, or else a discovery that finds its tests.
func unittestCalls(s *pythonSuite) []pythonCall {
	calls := slices.DeleteFunc(slices.Clone(s.own), func(call pythonCall) bool {
		// A call that starts in no folder here was meant to run somewhere else.
		start, _, _, _ := unittestDiscovery(call.args)
		return call.module == "pytest" || len(s.under(s.in(start)))+len(s.under(s.in(strings.ReplaceAll(start, ".", "/")))) == 0
	})
	if slices.ContainsFunc(calls, func(call pythonCall) bool { return call.module == "unittest" }) {
		return calls
	}
	discover := pythonCall{module: "unittest", args: []string{"discover"}}
	for _, folder := range []string{"test", "tests"} {
		// Discovery enters packages only.
		if slices.ContainsFunc(s.under(s.in(folder)), isPythonTestName) && !s.has(s.in(folder+"/__init__.py")) {
			discover.args = []string{"discover", "-s", folder}
		}
	}
	if len(calls) > 0 && !slices.ContainsFunc(s.under(s.Dir), isPythonTestName) {
		return calls
	}
	return append(calls, discover)
}

// usesDjango reports whether tests need the settings and the database that `manage.py test` gives them.
func usesDjango(site Site) bool {
	return site.has(site.in("manage.py")) && bytes.Contains(site.read(site.in("manage.py")), []byte("DJANGO_SETTINGS_MODULE"))
}

var djangoTest = []string{"manage.py", "test", "--noinput"}

// unittestCommand runs every call, whatever became of the one before.
func unittestCommand(s *pythonSuite) string {
	if usesDjango(s.Site) {
		return Quote(append([]string{s.python}, djangoTest...)...)
	}
	line := "worst=0\n"
	for _, call := range unittestCalls(s) {
		line += Quote(slices.Concat([]string{"env"}, call.env, []string{s.python, "-m", call.module})...) + " " + strings.Join(call.written(), " ") +
			` || { code=$?; [ "$code" = 5 ] || worst=$code; }` + "\n"
	}
	return line + `exit "$worst"`
}

var unittestValuedFlag = lazyregexp.New(`^(-[sptk]|--(start-directory|pattern|top-level-directory|durations))$`)

// unittestDiscovery reads the start folder, the pattern and the top folder from a call's arguments.
func unittestDiscovery(args []string) (start, pattern, top string, names []string) {
	values := map[string]string{}
	discovers := len(args) > 0 && args[0] == "discover"
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		switch short := strings.TrimLeft(flag, "-"); {
		case i == 0 && discovers:
		case short == flag:
			names = append(names, args[i])
		case unittestValuedFlag.MatchString(flag):
			if !joined && i+1 < len(args) {
				i++
				value = args[i]
			}
			values[short[:1]] = value
		}
	}
	if discovers {
		for i, name := range names[:min(len(names), 3)] {
			values["spt"[i:i+1]] = name
		}
		names = nil
	}
	start = cmp.Or(values["s"], ".")
	return start, cmp.Or(values["p"], "test*.py"), cmp.Or(values["t"], start), names
}

func unittestRules(s *pythonSuite) pythonRules {
	rules := pythonRules{functions: []string{"test"}, onlyTestCases: true}
	for _, call := range unittestCalls(s) {
		if call.module != "unittest" {
			continue
		}
		start, pattern, top, names := unittestDiscovery(call.args)
		if rules.top == "" {
			rules.top = path.Clean(top)
		}
		if len(names) == 0 {
			rules.files, rules.folders = append(rules.files, pattern), append(rules.folders, start)
		}
		for _, name := range names {
			module := strings.ReplaceAll(strings.TrimSuffix(name, ".py"), ".", "/")
			rules.files = append(rules.files, path.Base(module)+".py", "test*.py")
			rules.folders = append(rules.folders, module+".py", module)
		}
	}
	return rules
}

// pythonOneDoctest runs the docstring that its second argument names, in the module that its first names.
const pythonOneDoctest = `import doctest,importlib,sys,unittest; ` +
	`tests=[t for t in doctest.DocTestSuite(importlib.import_module(sys.argv[1])) if t.id()==sys.argv[2]]; ` +
	`sys.exit(not unittest.TextTestRunner().run(unittest.TestSuite(tests)).wasSuccessful())`

func unittestRerun(s *pythonSuite, c result.Case, selector string) []string {
	local, _ := s.local(c.Unit)
	name, _, _ := strings.Cut(strings.TrimPrefix(c.ID, c.Unit+"::"), "[")
	name, _, _ = strings.Cut(name, " #")
	program := []string{"-m", "unittest"}
	if usesDjango(s.Site) {
		program = slices.Clip(djangoTest)
	}
	switch {
	case c.Unit == s.Dir && usesDjango(s.Site):
		return program
	case c.Unit == s.Dir:
		calls := unittestCalls(s)
		return append([]string{"-m", calls[len(calls)-1].module}, calls[len(calls)-1].args...)
	case path.Ext(local) != ".py":
		return []string{"-m", "doctest", local}
	case selector == "doctest":
		return []string{"-c", pythonOneDoctest, s.moduleName(c.Unit), name}
	}
	local = strings.TrimPrefix(local, s.rules.top+"/")
	module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(local, ".py"), "/__init__"), "/", ".")
	return append(program, strings.TrimSuffix(module+"."+strings.ReplaceAll(name, "::", "."), "."))
}
