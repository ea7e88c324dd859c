package suite

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// goTestifyFailures gives arguments with which each of testify's assertions fails.
var goTestifyFailures = map[string]string{
	"Equal": "1, 2", "EqualValues": "1, 2", "Exactly": "1, 2", "NotEqual": "1, 1", "True": "false", "False": "true",
	"Nil": "1", "NotNil": "nil", "Error": "nil", "Empty": "1", "NotEmpty": "0", "Zero": "1", "NotZero": "0",
	"Len": `"a", 2`, "Contains": `"a", "b"`, "NotContains": `"a", "a"`, "Greater": "1, 2", "Less": "2, 1",
	"InDelta": "1, 3, 1", "ElementsMatch": "[]int{1}, []int{2}", "JSONEq": `"1", "2"`, "EqualError": `nil, "a"`,
	"ErrorContains": `nil, "a"`, "Panics": "func() {}", "Regexp": `"a", "b"`, "NoError": "struct{ error }{}",
}

// goFailures gives the failing calls of each assertion package.
var goFailures = map[string]map[string]string{
	"github.com/stretchr/testify/assert":  goTestifyFailures,
	"github.com/stretchr/testify/require": goTestifyFailures,
	"gotest.tools/v3/assert":              {"Equal": "1, 2", "DeepEqual": "1, 2", "Assert": "false", "Check": "false"},
}

func (goRunner) Canary(site Site, token string, neighbours []result.Case) Canary {
	s := newGoSuite(site)
	added := site.plantCanaries(neighbours, func(hosted []result.Case, source []byte, serial int) ([]byte, []result.Case) {
		file := hosted[0].Declared.File
		testType, forms := goAssertionForms(source)
		if testType == "" || !s.isTestFile(file) {
			return nil, nil
		}
		prefix := fmt.Sprintf("Test_%s_%d_", canaryToken(token), serial)
		for i, form := range forms {
			source = fmt.Appendf(source, "\nfunc %s%d(t *%s) {\n\t%s\n}\n", prefix, i, testType, form)
		}
		var cases []result.Case
		tests, _ := s.declarations(file, source)
		for _, test := range tests {
			if strings.HasPrefix(test.Name, prefix) {
				cases = append(cases, test.Case)
			}
		}
		return source, cases
	})
	canary := site.rigNeighbours(added, neighbours, s.rig)
	for file, source := range canary.Files {
		if formatted, err := format.Source(source); err == nil { // The check may run gofmt before its tests.
			canary.Files[file] = formatted
		}
	}
	return canary
}

var goOutputComment = lazyregexp.New(`(?i)^(//|/\*)\s*(unordered )?output:`)

// rig makes each test fail as it returns, and each example expect one more word.
func (s *goSuite) rig(hosted []result.Case, source []byte) (edits []insertion, cases []result.Case) {
	positions, groups := token.NewFileSet(), byDeclaration(hosted)
	tree, err := parser.ParseFile(positions, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, nil
	}
	unit, offset := hosted[0].Unit, positions.File(tree.Pos()).Offset
	for _, declaration := range tree.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || function.Recv != nil || function.Body == nil || groups[unit+"::"+function.Name.Name] == nil {
			continue
		}
		var edit insertion
		for _, comment := range tree.Comments {
			if marker := goOutputComment.FindString(comment.List[0].Text); marker != "" && function.Pos() < comment.Pos() && comment.End() < function.End() {
				edit = insertion{offset(comment.Pos()) + len(marker), " more"}
			}
		}
		if goIsTest(function) {
			names := function.Type.Params.List[0].Names
			if len(names) == 0 || names[0].Name == "_" {
				continue
			}
			edit = insertion{offset(function.Body.Lbrace) + 1, "\ndefer " + names[0].Name + ".Fail();"}
		}
		if edit.text != "" {
			edits, cases = append(edits, edit), append(cases, s.newCase(unit, function.Name.Name, hosted[0].Declared))
		}
	}
	return edits, cases
}

// goAssertionForms returns how a file spells testing.T, and a failing statement for each way in which it asserts.
func goAssertionForms(source []byte) (string, []string) {
	tree, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return "", nil
	}
	testType, imports := "", map[string]string{}
	for _, spec := range tree.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		name := path.Base(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if imports[name] = imported; imported == "testing" && name != "_" {
			testType = strings.TrimPrefix(name+".T", "..")
		}
	}
	forms := map[string]bool{}
	ast.Inspect(tree, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			receiver, _ := selector.X.(*ast.Ident)
			if form := goFailingCall(receiver.String(), imports[receiver.String()], selector.Sel.Name); form != "" {
				forms[form] = true
			}
		}
		return true
	})
	if len(forms) == 0 {
		forms[goFailingCall("t", "", "Error")] = true
	}
	return testType, slices.Sorted(maps.Keys(forms))[:min(len(forms), maxCanaryForms)]
}

func goFailingCall(receiver, imported, method string) string {
	if arguments, ok := goFailures[imported][method]; ok {
		return fmt.Sprintf("%s.%s(t, %s)", receiver, method, arguments)
	}
	switch {
	case receiver != "t":
	case method == "Error" || method == "Fatal":
		return "if got := 1; got != 2 {\n\t\tt." + method + "(got)\n\t}"
	case method == "Errorf" || method == "Fatalf":
		return "if got := 1; got != 2 {\n\t\tt." + method + "(\"got %d, want 2\", got)\n\t}"
	}
	return ""
}
