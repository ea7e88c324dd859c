package mutate

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var logging = lazyregexp.New(`(?i)^((self|this|\w{1,3})\.)?_?(s?log(ger|ging)?|k?log|tracing|warnings)(\.|::)|^console\.(debug|trace|warn|error)|^(debug|trace|info|warn|dbg|debug_assert\w*)!`)

// isArid reports whether a node is code that nobody would write a test for.
func isArid(node *syntax.Node) bool {
	if node.Is(calls...) && node.Child("function").Text() == "make" && len(node.Child("arguments").Parts()) == 3 {
		return true // A capacity changes no result.
	}
	return node.Is("decorator", "annotation", "assert_statement", "array_type") ||
		node.Is("expression_statement") && logging.MatchString(node.Text()[:min(node.End-node.Start, 40)])
}

// isDeclared reports whether a node outside any function is part of a constant's or a variable's value.
func isDeclared(node *syntax.Node) bool {
	return node.Ancestor("const_spec", "var_spec", "variable_declarator", "assignment", "const_item", "static_item",
		"field_definition", "public_field_definition") != nil && node.Ancestor("if_statement", "try_statement") == nil
}

var clamp = lazyregexp.New(`^[{:]?(.+?)=(.+?);?}?$`)

// clamps reports whether an operator is that of `if a > b { b = a }`, where adding or dropping an equals sign changes nothing.
func clamps(operator *syntax.Node) bool {
	comparison := operator.Parent
	if !operator.Is("<", "<=", ">", ">=") || !comparison.Is(binaries...) {
		return false
	}
	branch := comparison.Ancestor("if_statement", "if_expression")
	bare := func(node *syntax.Node) string { return space.ReplaceAllString(node.Text(), "") }
	sides, left, right := clamp.FindStringSubmatch(bare(branch.Child("consequence"))), bare(comparison.Part(0)), bare(comparison.Part(1))
	return sides != nil && single(branch.Child("condition")) == comparison && branch.Child("alternative") == nil &&
		(sides[1] == left && sides[2] == right || sides[1] == right && sides[2] == left)
}

var qualifier = lazyregexp.New(`\b[a-z]\w*\.`)

// orphansImport reports whether an edit drops a Go file's only use of a package, and so cannot build.
func (m *mutator) orphansImport(edit Edit) bool {
	if !m.in(syntax.Go) || !isBlunt(edit) {
		return false
	}
	if m.qualifiers == nil {
		m.qualifiers = map[string]int{}
		for _, use := range m.file.Root.Find("selector_expression", "qualified_type") {
			m.qualifiers[use.Part(0).Text()+"."]++
		}
		for _, spec := range m.file.Root.Find("import_spec") {
			m.imports += spec.Text()
		}
	}
	return slices.ContainsFunc(qualifier.FindAllString(edit.Old, -1), func(name string) bool {
		return m.qualifiers[name] <= strings.Count(edit.Old, name) && !strings.Contains(edit.New, name) && strings.Contains(m.imports, name[:len(name)-1])
	})
}
