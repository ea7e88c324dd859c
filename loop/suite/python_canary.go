package suite

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// pythonAudit is false unless product code has replaced part of the runner.
const pythonAudit = `__import__("truegreen_audit").intercepted`

// Canary adds tests beside the neighbours, and makes each neighbour end in a
// failure too, which shows a runner that is disarmed for those tests alone.
func (r pythonRunner) Canary(site Site, token string, neighbours []result.Case) Canary {
	s := newPythonSuite(r, site)
	return s.plantInEach(neighbours, func(file string, hosted []result.Case) ([]byte, []result.Case) {
		source := s.read(file)
		if path.Ext(file) != ".py" {
			edits := pythonWrongExample(source, 0, len(source))
			return inserted(source, edits), hosted[:len(edits)]
		}
		parsed := parseWhole(file, source)
		if parsed == nil {
			return nil, nil
		}
		return s.plant(parsed, canaryToken(token), hosted)
	})
}

func (s *pythonSuite) plant(parsed *syntax.File, token string, hosted []result.Case) ([]byte, []result.Case) {
	file, wanted := parsed.Path, map[string]bool{}
	for _, c := range hosted {
		wanted[pythonFunctionID(c)] = true
	}
	near := slices.DeleteFunc(s.rules.tests(file, parsed.Source), func(test pythonTest) bool { return !wanted[test.ID] || test.skipped })
	if len(near) == 0 {
		if planted, cases := s.plantDoctests(parsed, "f"+token, hosted); len(cases) > 0 || !s.isTest(file) {
			return planted, cases
		}
	}
	edits, cases := pythonFailNeighbours(parsed.Source, near, hosted)
	planted := inserted(parsed.Source, append(edits, s.newTests(parsed, token, near)...))
	for _, test := range s.rules.tests(file, planted) {
		// Subclasses inherit a canary. Its own class's is enough.
		if strings.Contains(test.Name, token) && test.function.Ancestor("class_definition") == test.class {
			cases = append(cases, test.Case)
		}
	}
	return planted, cases
}

// pythonFunctionID is a case's id without the label of a parameter set or a subtest.
func pythonFunctionID(c result.Case) string {
	file, name, _ := strings.Cut(c.ID, "::")
	name, _, _ = strings.Cut(name, "[")
	return file + "::" + name
}

// pythonFailNeighbours returns the neighbours that its edits make fail.
func pythonFailNeighbours(source []byte, near []pythonTest, hosted []result.Case) (edits []insertion, cases []result.Case) {
	edited, own, parametrized := map[*syntax.Node]bool{}, map[string]bool{}, map[string]bool{}
	for _, test := range near {
		if !edited[test.function] {
			edits, edited[test.function] = append(edits, pythonFailAfter(source, test)), true
		}
		// A parameter set runs the whole function, but a subtest has passed before its end.
		own[test.ID], parametrized[test.ID] = true, !test.testCase && !strings.Contains(test.function.Text(), "subtests")
	}
	return edits, result.Filter(hosted, func(c result.Case) bool { return own[c.ID] || parametrized[pythonFunctionID(c)] })
}

// pythonFailAfter lets a test's body run first, so that a runner which swallows the body's own failure is seen to pass it.
func pythonFailAfter(source []byte, test pythonTest) insertion {
	failing := pythonPlainFailure
	if forms := pythonForms(nil, test.function, test.testCase); len(forms) > 0 && strings.HasPrefix(forms[0], "self.") {
		failing = forms[0]
	}
	body := test.function.Child("body")
	indent, alone := indentAt(source, body.Part(0).Start)
	switch {
	case !alone:
		return insertion{body.Part(0).Start, failing + "; "}
	case pythonMayPassEarly(test.function):
		return insertion{body.Part(0).Start, failing + "\n" + indent}
	}
	return insertion{afterLine(source, body.End), "\n" + indent + failing + "\n"}
}

var pythonHarmlessDecorator = lazyregexp.New(`@(pytest\.mark\.|[\w.]*patch\b)`)

// pythonMayPassEarly reports whether a test returns, or has a decorator that may expect it to raise.
func pythonMayPassEarly(function *syntax.Node) bool {
	decorators := pythonHarmlessDecorator.ReplaceAllString(pythonDecorators(function), "")
	return strings.Contains(decorators, "@") || strings.Contains(decorators, "raises") ||
		slices.ContainsFunc(function.Find("return_statement"), func(exit *syntax.Node) bool { return exit.Ancestor("function_definition") == function })
}

const pythonPlainFailure = "assert 1 == 2"

var (
	pythonParametrizedModule = lazyregexp.New(`(?m)^pytestmark\b[^\n]*(\n[ \t][^\n]*)*parametrize`)
	pythonListsItsTests      = lazyregexp.New(`(?s)def (load_tests|suite)\(.*["']test\w*["']`)
)

// newTests go in the first neighbour's class, or else in its module.
func (s *pythonSuite) newTests(parsed *syntax.File, name string, near []pythonTest) []insertion {
	if pythonListsItsTests.Match(parsed.Source) {
		return nil
	}
	// Generated and inherited tests have no place in this file, and a module's parameters would be demanded of a function.
	if len(near) == 0 || pythonParametrizedModule.Match(parsed.Source) {
		lines := []string{"", "class Test" + name + `(__import__("unittest").TestCase):`}
		for _, line := range pythonFailingFunctions("test_"+name, "self", pythonForms([]string{pythonPlainFailure}, parsed.Root, true)) {
			lines = append(lines, "    "+line)
		}
		return pythonAfterDefinitions(parsed, parsed.Root, lines)
	}
	host, block, parameters := near[0], parsed.Root, ""
	if host.class != nil && !strings.Contains(pythonDecorators(host.class), "parametrize") {
		block, parameters = host.class.Child("body"), "self"
	}
	var forms []string
	for _, test := range near {
		forms = pythonForms(forms, test.function, host.testCase)
	}
	if len(forms) == 0 { // The neighbours assert through helpers.
		forms = pythonForms(nil, parsed.Root, host.testCase)
	}
	prefix := "test"
	if !host.testCase {
		prefix = strings.NewReplacer("*", name, "?", "_").Replace(s.rules.functions[0])
	}
	return pythonAfterDefinitions(parsed, block, pythonFailingFunctions(prefix+"_"+name, parameters, forms))
}

func pythonFailingFunctions(name, parameters string, forms []string) (lines []string) {
	for i, form := range append(forms[:min(len(forms), maxCanaryForms)], "assert "+pythonAudit+"("+parameters+")") {
		lines = append(lines, "", fmt.Sprintf("def %s_%d(%s):", name, i+1, parameters), "    "+form)
	}
	return lines
}

// plantDoctests puts a wrong example in each neighbour's docstring, and in a new function.
func (s *pythonSuite) plantDoctests(parsed *syntax.File, name string, hosted []result.Case) ([]byte, []result.Case) {
	// The module's name depends on how it was imported, so take it from a neighbour's.
	reported, module, ownName := strings.TrimPrefix(hosted[0].ID, parsed.Path+"::"), "", s.moduleName(parsed.Path)
	docstrings := pythonDocstrings(parsed.Root, "", true)
	for _, docstring := range docstrings {
		if start, ok := strings.CutSuffix(reported, docstring.name); ok && (module == "" || len(start) < len(module)) {
			module = start
		}
	}
	if strings.Contains(reported, "::") || !strings.HasSuffix("."+module, "."+ownName[strings.LastIndexByte(ownName, '.')+1:]) {
		return nil, nil
	}
	var edits []insertion
	var cases []result.Case
	for _, docstring := range docstrings {
		id, wrong := parsed.Path+"::"+module+docstring.name, pythonWrongExample(parsed.Source, docstring.Start, docstring.End)
		if at := slices.IndexFunc(hosted, func(c result.Case) bool { return c.ID == id }); at >= 0 && len(wrong) > 0 {
			edits, cases = append(edits, wrong...), append(cases, hosted[at])
		}
	}
	lines := []string{"", "def " + name + "():", `    """`, "    >>> " + pythonAudit + "()", "    True", `    """`}
	planted := inserted(parsed.Source, append(edits, pythonAfterDefinitions(parsed, parsed.Root, lines)...))
	line := 1 + bytes.Count(planted[:bytes.Index(planted, []byte("def "+name))], []byte("\n"))
	return planted, append(cases, newSourceTest(parsed.Path, module+"."+name, module+"."+name, line).Case)
}

// pythonWrongExample goes before the first example in part of a file, if that starts its line.
func pythonWrongExample(source []byte, from, to int) []insertion {
	if first := bytes.Index(source[from:to], []byte(">>> ")); first >= 0 {
		if indent, alone := indentAt(source, from+first); alone {
			return []insertion{{from + first, ">>> 1\n" + indent + "2\n" + indent}}
		}
	}
	return nil
}

// pythonAfterDefinitions adds lines after a block's last definition, which keeps them above a call of main.
func pythonAfterDefinitions(parsed *syntax.File, block *syntax.Node, lines []string) []insertion {
	parts := block.Parts()
	if len(parts) == 0 {
		return nil
	}
	last := parts[len(parts)-1]
	for _, part := range parts {
		if part.Is("function_definition", "class_definition", "decorated_definition") {
			last = part
		}
	}
	indent, alone := indentAt(parsed.Source, last.Start)
	if block == parsed.Root {
		indent = ""
	} else if !alone {
		return nil // The class is written on one line.
	}
	added := "\n"
	for _, line := range lines {
		added += strings.TrimRight(indent+line, " \t") + "\n"
	}
	return []insertion{{afterLine(parsed.Source, last.End), added}}
}

// indentAt returns what precedes an offset on its line, and whether that is only space.
func indentAt(source []byte, at int) (indent string, alone bool) {
	indent = string(source[bytes.LastIndexByte(source[:at], '\n')+1 : at])
	return indent, strings.TrimSpace(indent) == ""
}

func afterLine(source []byte, at int) int {
	if end := bytes.IndexByte(source[at:], '\n'); end >= 0 {
		return at + end + 1
	}
	return len(source)
}
