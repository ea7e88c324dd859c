package mutate

import (
	"slices"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	rustTestAttribute = lazyregexp.New(`^#!?\[\s*(cfg\s*\(.*\b(doc)?test\b|(\w+::)*(\w*test\w*|bench|quickcheck)\b)`)
	rustNotTest       = lazyregexp.New(`\bnot\s*\(\s*test\s*\)`)
	javaTestMark      = lazyregexp.New(`@(\w+\.)*(\w*Test|TestFactory|Before\w*|After\w*)\b`)
	pythonTestName    = lazyregexp.New(`^(test_|Test[A-Z_])`)
)

// IsTestPart reports whether a node is test code inside a product file. Doctests
// need no rule: they are comments and strings, which are never edited.
func IsTestPart(node *syntax.Node) bool {
	switch node.Kind {
	case "if_statement":
		return node.Child("condition").Text() == "(import.meta.vitest)"
	case "method_declaration":
		return node.Part(0).Is("modifiers") && javaTestMark.MatchString(node.Part(0).Text())
	case "function_definition", "class_definition":
		return pythonTestName.MatchString(node.Child("name").Text())
	case "source_file", "declaration_list":
		if slices.ContainsFunc(node.Children, func(child *syntax.Node) bool {
			return child.Is("inner_attribute_item") && marksRustTest(child)
		}) {
			return true
		}
	}
	return hasRustTestAttribute(node)
}

// hasRustTestAttribute looks at the attributes of a node, which are the siblings before it.
func hasRustTestAttribute(node *syntax.Node) bool {
	if !node.Named || !node.Parent.Is("source_file", "declaration_list", "block", "field_initializer_list", "match_block") {
		return false
	}
	siblings := node.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, node.Start, func(n *syntax.Node, start int) int { return n.Start - start })
	for _, before := range slices.Backward(siblings[:at]) {
		switch {
		case before.IsComment():
		case !before.Is("attribute_item"):
			return false
		case marksRustTest(before):
			return true
		}
	}
	return false
}

var space = lazyregexp.New(`\s+`)

func marksRustTest(attribute *syntax.Node) bool {
	text := space.ReplaceAllString(attribute.Text(), " ")
	return rustTestAttribute.MatchString(rustNotTest.ReplaceAllString(text, ""))
}
