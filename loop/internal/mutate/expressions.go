package mutate

import (
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	unaries = []string{"unary_expression", "unary_operator", "not_operator"}
	calls   = []string{"call_expression", "call", "method_invocation"}
	// values are the expressions that bind more tightly than any operator.
	values = append([]string{
		"identifier", "selector_expression", "member_expression", "attribute", "field_access", "field_expression",
		"index_expression", "subscript_expression", "subscript", "array_access",
	}, calls...)
	comparisons = map[string]bool{"<": true, "<=": true, ">": true, ">=": true, "==": true, "!=": true, "===": true, "!==": true}
	logical     = map[string]bool{"&&": true, "||": true, "and": true, "or": true}
	length      = lazyregexp.New(`^len\([^()]*\)$|\.(length|length\(\)|len\(\)|size\(\)|size|Len\(\))$`)
	predicate   = lazyregexp.New(`(?i)(^|\.)(is|has|can|contains|includes|equal|starts|ends|ok$|found$|valid)`)
)

// negation drops a "not" or a minus sign, or adds a "not" to something that is tested.
func (m *mutator) negation(node *syntax.Node) {
	if node.Is(unaries...) {
		weight := map[string]float64{"!": .8, "not": .8, "-": .3}[operatorOf(node).Text()]
		if operand := node.Part(0); weight > 0 && operand != nil {
			m.replace(node, Negation, operand.Text(), weight)
		}
		return
	}
	if weight := testedWeight(node); weight > 0 && m.in(syntax.Python) {
		m.replace(node, Negation, "not "+node.Text(), weight)
	} else if weight > 0 {
		m.replace(node, Negation, "!"+node.Text(), weight)
	}
}

func testedWeight(node *syntax.Node) float64 {
	if !node.Is(values...) {
		return 0
	}
	for single(node.Parent) == single(node) {
		node = node.Parent
	}
	switch parent := node.Parent; {
	case node.Field == "condition" && !parent.Is("switch_expression"),
		parent.Is(binaries...) && logical[operatorOf(parent).Text()],
		parent.Is("if_clause"),
		parent.Is("conditional_expression") && node == parent.Part(1):
		return .6
	case predicate.MatchString(node.Text()) && (parent.Is("return_statement", "return_expression") || isTail(node)):
		return .3
	}
	return 0
}

// isTail reports whether a node is the value of a Rust function's body or of an arrow function.
func isTail(node *syntax.Node) bool {
	return node.Parent.Is("block") && node.Parent.Parent.Is("function_item") || node.Parent.Is("arrow_function") && node.Field == "body"
}

// bound drops a "+ 1" or a "- 1", or adds one to a length, an index or the end of a range.
func (m *mutator) bound(node *syntax.Node) {
	if offByOne(node) {
		m.replace(node, Bound, node.Child("left").Text(), .7)
		return
	}
	weight := boundWeight(node)
	if weight == 0 || offByOne(node.Parent) {
		return
	}
	for _, step := range []string{" + 1", " - 1"} {
		text := node.Text() + step
		if m.in(syntax.Go) && node.Parent.Is("index_expression", "slice_expression", "binary_expression") {
			text = node.Text() + strings.ReplaceAll(step, " ", "") // As gofmt writes it there.
		}
		if node.Parent.Is(binaries...) && !comparisons[operatorOf(node.Parent).Text()] {
			text = "(" + node.Text() + step + ")"
		}
		m.replace(node, Bound, text, weight)
	}
}

func offByOne(node *syntax.Node) bool {
	return node.Is(binaries...) && node.Child("right").Text() == "1" && operatorOf(node).Is("+", "-")
}

func boundWeight(node *syntax.Node) float64 {
	if !node.Is(values...) || node.Field == "function" || isAssigned(node) {
		return 0
	}
	parent := node.Parent
	indexes := parent.Is("index_expression", "subscript_expression", "subscript", "array_access", "slice_expression")
	switch {
	case indexes && node == parent.Part(0):
	case parent.Is("slice_expression", "slice", "range_expression"),
		parent.Is("argument_list") && parent.Parent.Child("function").Text() == "range":
		return .4
	case indexes && length.MatchString(node.Text()):
		return .7
	case indexes:
		return .15
	case !parent.Is(values...) && !parent.Is(unaries...) && !parent.Is("type_cast_expression", "update_expression") && length.MatchString(node.Text()):
		return .25
	}
	return 0
}

func isAssigned(node *syntax.Node) bool {
	if node.Parent.Is("expression_list") {
		node = node.Parent
	}
	return node.Field == "left" && !node.Parent.Is(binaries...)
}

// order exchanges two arguments, or the sides of a subtraction or a division.
func (m *mutator) order(node *syntax.Node) {
	weight := .12
	switch {
	case node.Is(binaries...) && operatorOf(node).Is("-", "/", "//", "%"):
		weight = .25
	case !node.Is("argument_list", "arguments"):
		return
	}
	parts := node.Parts()
	for i := 1; i < len(parts); i++ {
		if first, second := parts[i-1], parts[i]; first.Is(values...) && second.Is(values...) {
			m.span(first, second, Order, second.Text()+string(m.file.Source[first.End:second.Start])+first.Text(), weight)
		}
	}
}
