package weaken

import (
	"cmp"
	"strings"

	"truegreen/loop/internal/syntax"
)

type node = syntax.Node

// These lists name one construct in all five grammars.
var (
	functionKinds = []string{"function_declaration", "method_declaration", "func_literal", "function_definition", "lambda",
		"arrow_function", "function_expression", "function", "generator_function", "generator_function_declaration", "method_definition",
		"lambda_expression", "constructor_declaration", "function_item", "closure_expression"}
	blockKinds = []string{"block", "statement_block", "constructor_body", "source_file", "module", "program", "class_body", "declaration_list",
		"expression_case", "default_case", "type_case", "communication_case", "switch_case", "switch_default", "switch_block_statement_group"}
	callKinds   = []string{"call_expression", "call", "method_invocation", "new_expression", "object_creation_expression"}
	memberKinds = []string{"selector_expression", "attribute", "member_expression", "field_access", "field_expression"}
	loopKinds   = []string{"for_statement", "for_in_statement", "enhanced_for_statement", "for_expression", "while_statement", "while_expression",
		"do_statement", "loop_expression"}
	listKinds    = []string{"list", "tuple", "set", "dictionary", "array", "object", "literal_value", "array_initializer", "array_expression", "tuple_expression", "element_value_array_initializer"}
	pairKinds    = []string{"pair", "keyed_element", "keyword_argument", "field_initializer", "element_value_pair"}
	classKinds   = []string{"class_definition", "class_declaration"}
	wrapperKinds = []string{"parenthesized_expression", "await_expression", "await", "literal_element", "expression_statement", "non_null_expression",
		"as_expression", "satisfies_expression", "try_expression", "reference_expression"}
)

// unwrap strips what surrounds an expression without changing its value.
func unwrap(n *node) *node {
	for {
		parts := n.Parts()
		switch {
		case len(parts) == 0:
			return n
		case n.Is("reference_expression"):
			n = parts[len(parts)-1]
		case n.Is(wrapperKinds...), n.Is("expression_list") && len(parts) == 1:
			n = parts[0]
		default:
			return n
		}
	}
}

// link is one step of a chain such as expect(x).not.toBe(y).
type link struct {
	name   string
	called bool
	args   []*node
	// node spans the chain up to and including this step.
	node *node
}

// chain takes calls and member accesses apart. Base is what the first link is
// applied to, and nil if the chain starts with a name.
func chain(n *node) (base *node, links []link) {
	n = unwrap(n)
	switch {
	case n.Is("identifier", "type_identifier", "this", "self", "package_identifier"):
		return nil, []link{{name: n.Text(), node: n}}
	case n.Is("scoped_identifier") && n.Child("path") != nil:
		base, links = chain(n.Child("path"))
		return base, append(links, link{name: n.Child("name").Text(), node: n})
	case n.Is("generic_function", "generic_type"):
		return chain(n.Part(0))
	case n.Is(memberKinds...) && len(n.Parts()) > 1:
		parts := n.Parts()
		base, links = chain(parts[0])
		return base, append(links, link{name: parts[len(parts)-1].Text(), node: n})
	case n.Is("method_invocation"):
		if object := n.Child("object"); object != nil {
			base, links = chain(object)
		}
		return base, append(links, link{n.Child("name").Text(), true, arguments(n), n})
	case n.Is(callKinds...):
		base, links = chain(cmp.Or(n.Child("function"), n.Child("constructor"), n.Child("type")))
		if last := len(links) - 1; last >= 0 && !links[last].called {
			return base, append(links[:last], link{links[last].name, true, arguments(n), n})
		}
		return base, append(links, link{"", true, arguments(n), n})
	}
	return n, nil
}

func arguments(call *node) []*node {
	list := call.Child("arguments")
	if list.Is("template_string", "generator_expression") {
		return []*node{list}
	}
	return list.Parts()
}

// dotted spells a chain's names, such as "pytest.mark.skip".
func dotted(links []link) string {
	var names []string
	for _, link := range links {
		if link.name != "" {
			names = append(names, link.name)
		}
	}
	return strings.Join(names, ".")
}

func nameOf(n *node) string {
	_, links := chain(n)
	return dotted(links)
}

func lastStep(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

func contains(outer, inner *node) bool {
	return outer != nil && outer.Start <= inner.Start && inner.End <= outer.End
}

// statementOf returns the whole statement that holds n. In a file that is cut short, the root may be no block.
func statementOf(n *node) *node {
	for n.Parent != nil && n.Parent.Parent != nil && !n.Parent.Is(blockKinds...) {
		n = n.Parent
	}
	return n
}

func isString(n *node) bool {
	return n.Is("string", "string_literal", "interpreted_string_literal", "raw_string_literal", "template_string", "char_literal", "rune_literal", "character_literal")
}

// stringValue returns a literal's text without its quotes.
func stringValue(n *node) string {
	if !isString(n) {
		return n.Text()
	}
	text := strings.TrimLeft(n.Text(), "rbuRBUfF#")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`, "`"} {
		if rest, found := strings.CutPrefix(text, quote); found {
			text = strings.TrimSuffix(strings.TrimRight(rest, "#"), quote)
			break
		}
	}
	return unescaper.Replace(text)
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t", "\r\n", "\n")

// spelling is a node's source without layout and comments.
func spelling(n *node) string {
	var out strings.Builder
	n.Walk(func(n *node) bool {
		switch {
		case n.IsComment(), n.Is(",", ";"):
		case isString(n):
			out.WriteString(`"` + stringValue(n) + `"`)
		case len(n.Children) == 0:
			out.WriteString(n.Text())
		default:
			return true
		}
		return false
	})
	return out.String()
}

// pairOf returns the key and the value of a field, option or named argument.
func pairOf(n *node) (key string, value *node, ok bool) {
	if n.Is("shorthand_property_identifier") {
		return n.Text(), n, true
	}
	if parts := n.Parts(); n.Is(pairKinds...) && len(parts) > 1 {
		return stringValue(unwrap(parts[0])), parts[len(parts)-1], true
	}
	return "", nil, false
}
