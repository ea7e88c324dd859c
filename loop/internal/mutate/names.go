package mutate

import (
	"strings"

	"truegreen/loop/internal/syntax"
)

// lookalikes lists groups of standard functions that are mistaken for each other.
var lookalikes = groups(
	"min max", "Min Max", "floor ceil round", "Floor Ceil Round", "any all", "some every",
	"HasPrefix HasSuffix", "TrimPrefix TrimSuffix", "TrimLeft TrimRight", "ToUpper ToLower",
	"Index LastIndex", "IndexByte LastIndexByte", "Before After",
	"startsWith endsWith", "toUpperCase toLowerCase", "indexOf lastIndexOf", "padStart padEnd",
	"trimStart trimEnd", "push unshift", "pop shift", "anyMatch allMatch", "isBefore isAfter",
	"startswith endswith", "upper lower", "lstrip rstrip strip", "find rfind", "append extend",
	"starts_with ends_with", "to_uppercase to_lowercase", "trim_start trim_end", "first last",
	"is_some is_none", "is_ok is_err", "saturating_add saturating_sub", "checked_add checked_sub",
)

func groups(lines ...string) map[string][]string {
	byName := map[string][]string{}
	for _, line := range lines {
		for name := range strings.FieldsSeq(line) {
			byName[name] = strings.Fields(line)
		}
	}
	return byName
}

// parameterized lists the functions whose parameters can be mistaken for each other.
var parameterized = []string{
	"function_declaration", "method_declaration", "constructor_declaration", "func_literal", "function_item",
	"function_definition", "method_definition", "function_expression", "arrow_function",
}

// name calls a function's lookalike, or computes with another of the parameters.
func (m *mutator) name(node *syntax.Node) {
	if node.Is(calls...) {
		callee := node.Child("name")
		if callee == nil {
			callee = node.Child("function")
		}
		for callee != nil && len(callee.Children) > 0 {
			callee = callee.Children[len(callee.Children)-1]
		}
		for _, other := range lookalikes[callee.Text()] {
			m.replace(callee, Name, other, .4)
		}
	}
	if node.Is("identifier") && (node.Parent.Is(binaries...) || node.Parent.Is("return_statement") || node.Parent.Is("expression_list") && node.Parent.Parent.Is("return_statement")) {
		for _, other := range fellowParameters(node) {
			m.replace(node, Name, other, .1)
		}
	}
}

// fellowParameters lists the parameters that have the same declared type as the one named.
func fellowParameters(use *syntax.Node) []string {
	byType := map[string][]string{}
	own, found := "", false
	for _, parameter := range use.Ancestor(parameterized...).Child("parameters").Parts() {
		declared := parameter.Child("type").Text()
		for _, name := range append(parameter.Parts(), parameter) {
			if name.Is("identifier") && name.Field != "value" && name.Field != "right" && name.Text() != "self" && name.Text() != "_" {
				byType[declared] = append(byType[declared], name.Text())
				if name.Text() == use.Text() {
					own, found = declared, true
				}
			}
		}
	}
	if !found {
		return nil
	}
	return byType[own]
}
