package mutate

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	wholeNumber = lazyregexp.New(`^(u?int\d*|byte|rune|long|short|[iu](\d+|size)|time\.Duration)$`)
	fraction    = lazyregexp.New(`^(float\d*|double|f32|f64)$`)
	goNillable  = lazyregexp.New(`^(error$|\*|\[\]|map\[|func\()`)
)

// result makes a function return something else.
func (m *mutator) result(node *syntax.Node) {
	parent := node.Parent
	place := 0
	if parent.Is("expression_list") && m.in(syntax.Go) {
		place, parent = slices.Index(parent.Parts(), node), parent.Parent
	}
	if place < 0 { // It is a comma or a comment.
		return
	}
	returned := parent.Is("return_statement", "return_expression") || isTail(node) && !node.Is("statement_block") && !strings.HasSuffix(node.Kind, "_statement") &&
		node == parent.Part(len(parent.Parts())-1)
	if !returned || !node.Named || node.Is("expression_list") && m.in(syntax.Go) || node.Is(absences...) || node.Is(numbers...) || node.Is("boolean_literal") {
		return
	}
	if other := m.otherValue(node, m.resultType(node.Ancestor(functionKinds...), place)); other != "" && node.Ancestor("closure_expression") == nil {
		m.replace(node, Result, other, .45)
	}
}

// resultType is the declared type of a function's result, or "".
func (m *mutator) resultType(function *syntax.Node, place int) string {
	results := function.Child("result")
	if !results.Is("parameter_list") {
		return results.Text() + function.Child("type").Text() + function.Child("return_type").Text()
	}
	for _, declared := range results.Parts() {
		if place -= max(1, len(declared.Parts())-1); place < 0 {
			return declared.Child("type").Text()
		}
	}
	return ""
}

func (m *mutator) otherValue(node *syntax.Node, kind string) string {
	operand := node.Text()
	if !node.Is(values...) && !node.Is(texts...) {
		operand = "(" + operand + ")"
	}
	switch {
	case m.in(syntax.Python):
		return "None"
	case m.in(syntax.JS):
		return "undefined"
	case wholeNumber.MatchString(kind), fraction.MatchString(kind) && !m.in(syntax.Rust):
		return operand + " + 1"
	case fraction.MatchString(kind):
		return operand + " + 1.0"
	case kind == "bool" || kind == "boolean":
		return "!" + operand
	case m.in(syntax.Go) && kind == "string", m.in(syntax.Java) && kind == "String":
		return operand + ` + "x"`
	case m.in(syntax.Go) && goNillable.MatchString(kind):
		return "nil"
	case m.in(syntax.Java) && kind != "" && kind != "char":
		return "null"
	case m.in(syntax.Rust):
		container, _, _ := strings.Cut(kind, "<")
		return map[string]string{"String": operand + ` + "x"`, "Option": "None", "Vec": "Vec::new()"}[container]
	}
	return ""
}
