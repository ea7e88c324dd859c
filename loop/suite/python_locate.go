package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// pythonRules say what a runner collects. Files are globs; classes and functions are prefixes or globs.
type pythonRules struct {
	files, classes, functions []string
	// folders limit the search, where there are any. Top is the folder that unittest imports tests from.
	folders []string
	top     string
	// flags are the arguments without which pytest would not find a case again, or would not pass it alone.
	flags                   []string
	onlyTestCases, doctests bool
}

// pythonTest is a test in a Python file, with what a canary needs to stand beside it.
type pythonTest struct {
	sourceTest
	// class is the one that the test runs in, which may have inherited the function.
	function, class *syntax.Node
	testCase        bool
}

func (s *pythonSuite) inTestFolders(file string) bool {
	local, inside := s.local(file)
	return inside && path.Ext(file) == ".py" && (len(s.rules.folders) == 0 || slices.ContainsFunc(s.rules.folders, func(folder string) bool {
		matched, _ := doublestar.Match(path.Clean(folder)+"/**", local)
		return matched || withinFolder(path.Clean(folder), local)
	}))
}

func (s *pythonSuite) isTest(file string) bool {
	return s.inTestFolders(file) && slices.ContainsFunc(s.rules.files, func(glob string) bool {
		matched, _ := doublestar.Match("**/"+glob, file)
		return matched
	})
}

func pythonNamed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched || strings.HasPrefix(name, pattern)
	})
}

// pythonDefinitions lists a block's functions and classes. A later one replaces an earlier one of its name.
func pythonDefinitions(block *syntax.Node) []*syntax.Node {
	var definitions []*syntax.Node
	seen := map[string]bool{}
	for _, node := range slices.Backward(block.Parts()) {
		if node.Is("decorated_definition") {
			node = node.Child("definition")
		}
		if name := node.Child("name").Text(); node.Is("function_definition", "class_definition") && !seen[name] {
			seen[name], definitions = true, append(definitions, node)
		}
	}
	slices.Reverse(definitions)
	return definitions
}

// pythonDecorators returns the text of a definition's decorators.
func pythonDecorators(definition *syntax.Node) string {
	if definition == nil || !definition.Parent.Is("decorated_definition") {
		return ""
	}
	return definition.Parent.Text()[:definition.Start-definition.Parent.Start]
}

var (
	pythonSkips   = lazyregexp.New(`[.@](skip|xfail|expectedFailure)\b`)
	pythonNoTest  = lazyregexp.New(`[.@](fixture|property)\b`)
	pythonOptsOut = lazyregexp.New(`(?m)^\s*__test__\s*=\s*False`)
)

func (r pythonRules) tests(file string, source []byte) []pythonTest {
	parsed := syntax.Parse(file, source)
	if parsed == nil || parsed.Language != syntax.Python {
		return nil
	}
	finder := pythonFinder{pythonRules: r, file: file, known: map[string]*syntax.Node{}}
	for _, definition := range pythonDefinitions(parsed.Root) {
		if definition.Is("class_definition") {
			finder.known[definition.Child("name").Text()] = definition
		}
	}
	finder.add(pythonDefinitions(parsed.Root), "", nil, false)
	return finder.found
}

type pythonFinder struct {
	pythonRules
	file string
	// known holds the file's own classes.
	known map[string]*syntax.Node
	found []pythonTest
}

func (f *pythonFinder) add(definitions []*syntax.Node, prefix string, class *syntax.Node, testCase bool) {
	for _, definition := range definitions {
		name := definition.Child("name").Text()
		if definition.Is("class_definition") {
			members, isCase := f.members(definition, map[*syntax.Node]bool{})
			constructed := slices.ContainsFunc(members, func(member *syntax.Node) bool { return member.Child("name").Text() == "__init__" })
			if !testCase && (isCase || !f.onlyTestCases && pythonNamed(f.classes, name) && !constructed) && (f.onlyTestCases || !pythonOptsOut.MatchString(definition.Text())) {
				f.add(members, prefix+name+"::", definition, isCase)
			}
			continue
		}
		decorators := pythonDecorators(definition)
		if (testCase && strings.HasPrefix(name, "test") || !testCase && !f.onlyTestCases && pythonNamed(f.functions, name)) && !pythonNoTest.MatchString(decorators) {
			test := pythonTest{newSourceTest(f.file, prefix+name, name, definition.Line), definition, class, testCase}
			test.skipped = pythonSkips.MatchString(decorators + pythonDecorators(class))
			f.found = append(f.found, test)
		}
	}
}

// members lists what a class defines or inherits in its file, and whether it is a TestCase.
func (f *pythonFinder) members(class *syntax.Node, seen map[*syntax.Node]bool) (members []*syntax.Node, testCase bool) {
	seen[class] = true
	members = pythonDefinitions(class.Child("body"))
	for _, base := range class.Child("superclasses").Parts() {
		parent := f.known[base.Text()]
		if parent == nil || seen[parent] {
			// Under unittest, a class with tests and a base from elsewhere can hardly be anything else.
			foreign := parent == nil && base.Is("identifier", "attribute") && base.Text() != "object"
			testCase = testCase || strings.Contains(base.Text(), "TestCase") || f.onlyTestCases && foreign
			continue
		}
		inherited, isCase := f.members(parent, seen)
		testCase = testCase || isCase
		for _, member := range inherited {
			if !slices.ContainsFunc(members, func(own *syntax.Node) bool { return own.Child("name").Text() == member.Child("name").Text() }) {
				members = append(members, member)
			}
		}
	}
	return members, testCase
}

// moduleName is a file's dotted name, from the top of its package.
func (s *pythonSuite) moduleName(file string) string {
	parts := []string{stemOf(file)}
	for dir := path.Dir(file); dir != "." && s.has(dir+"/__init__.py"); dir = path.Dir(dir) {
		parts = slices.Insert(parts, 0, path.Base(dir))
	}
	return strings.TrimSuffix(strings.Join(parts, "."), ".__init__")
}

// doctests lists the docstrings that have examples.
func (s *pythonSuite) doctests(file string, source []byte) []sourceTest {
	parsed := syntax.Parse(file, source)
	if parsed == nil || parsed.Language != syntax.Python {
		return nil
	}
	var tests []sourceTest
	for _, docstring := range pythonDocstrings(parsed.Root, s.moduleName(file), true) {
		tests = append(tests, newSourceTest(file, docstring.name, docstring.name, docstring.Line))
	}
	return tests
}

// pythonDocstring is a docstring with examples, and the dotted name of what it describes.
type pythonDocstring struct {
	*syntax.Node
	name string
}

// pythonDocstrings looks into modules and classes, as doctest does, but not into functions.
func pythonDocstrings(block *syntax.Node, name string, descend bool) []pythonDocstring {
	var found []pythonDocstring
	if docstring := block.Part(0).Part(0); block.Part(0).Is("expression_statement") && docstring.Is("string") && strings.Contains(docstring.Text(), ">>> ") {
		found = append(found, pythonDocstring{docstring, name})
	}
	for _, definition := range pythonDefinitions(block) {
		if descend {
			found = append(found, pythonDocstrings(definition.Child("body"), name+"."+definition.Child("name").Text(), definition.Is("class_definition"))...)
		}
	}
	return found
}
