package mutate

import (
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// boundary is constant, but a number that is compared is first made one greater, since tests miss that most.
func (m *mutator) boundary(node *syntax.Node) {
	first := len(m.edits)
	if m.constant(node); len(m.edits) > first && node.Parent.Is(binaries...) && comparisons[operatorOf(node.Parent).Text()] {
		m.edits[first].Weight = .6
	}
}

// cleanUp matches calls whose removal shows only as a leak or a hang.
var cleanUp = lazyregexp.New(`(?i)\b(r?(un)?lock|close|done|wait|add|cancel|stop|release|grow|reserve|sleep|helper|super|flush)\(`)

// removal drops a call, an assignment or a throw.
func (m *mutator) removal(node *syntax.Node) {
	if !node.Parent.Is(blocks...) || node.Field != "" {
		return
	}
	inner := node.Part(0)
	switch {
	case node.Is("throw_statement", "raise_statement"):
	case node.Is("assignment_statement") && node.Child("left").Text() != "_":
	case !node.Is("expression_statement") || m.in(syntax.Rust) && !strings.HasSuffix(node.Text(), ";"):
		return
	case inner.Is(assignments...):
		if m.in(syntax.Python) && inner.Is("assignment") && inner.Child("left").Is("identifier", "pattern_list") {
			return // The name would be undefined, which any run of the code notices.
		}
	case !inner.Is(calls...) && !inner.Is("await_expression", "await") || cleanUp.MatchString(node.Text()):
		return
	}
	nothing := ""
	if m.in(syntax.Python) {
		nothing = "pass"
	}
	m.replace(node, Removal, nothing, .5)
}

// text lengthens a string that is returned or compared. Emptying it could turn a path into its folder.
func (m *mutator) text(node *syntax.Node) {
	if !node.Is(texts...) {
		return
	}
	holder := node.Parent
	for holder.Is("parenthesized_expression", "expression_list", "conditional_expression", "ternary_expression") ||
		holder.Is(binaries...) && operatorOf(holder).Text() == "+" {
		holder = holder.Parent
	}
	compared := holder.Is(binaries...) && comparisons[operatorOf(holder).Text()]
	if literal := node.Text(); compared || holder.Is("return_statement", "return_expression", "arrow_function", "block", "match_arm") {
		if end := len(strings.TrimRight(literal, "\"'`#")); end > 0 && end < len(literal) && literal[end-1] != '\\' {
			m.replace(node, Text, literal[:end]+"x"+literal[end:], .4)
		}
	}
}
