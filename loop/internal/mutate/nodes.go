package mutate

import "truegreen/loop/internal/syntax"

// The names that the five grammars have for one sort of node.
var (
	binaries    = []string{"binary_expression", "binary_operator", "comparison_operator", "boolean_operator"}
	assignments = []string{
		"assignment_statement", "assignment_expression", "assignment",
		"augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr",
	}
	otherOperations = []string{
		"inc_statement", "dec_statement", "update_expression", "range_expression",
		"break_statement", "continue_statement", "break_expression", "continue_expression",
	}
	loops = []string{
		"for_statement", "for_in_statement", "enhanced_for_statement", "while_statement", "do_statement",
		"for_expression", "while_expression", "loop_expression",
	}
	texts = []string{
		"string", "string_literal", "interpreted_string_literal", "raw_string_literal", "template_string",
	}
	absences = []string{"nil", "null", "null_literal", "none", "undefined", "true", "false"}
)

// single looks through brackets and lists of one.
func single(node *syntax.Node) *syntax.Node {
	for node.Is("expression_list", "parenthesized_expression") && len(node.Parts()) == 1 {
		node = node.Part(0)
	}
	return node
}

// operatorOf returns the operator of a binary or unary expression, or nil.
func operatorOf(node *syntax.Node) *syntax.Node {
	for _, child := range node.Children {
		if !child.Named {
			return child
		}
	}
	return nil
}

// blocks are the nodes whose children are statements.
var blocks = []string{
	"block", "statement_block", "statement_list", "constructor_body", "switch_block_statement_group", "switch_case", "switch_default",
	"expression_case", "default_case", "type_case", "communication_case",
}

var functionKinds = []string{
	"function_declaration", "method_declaration", "func_literal", "constructor_declaration", "lambda_expression",
	"function_definition", "function_item", "method_definition", "arrow_function", "function_expression",
	"generator_function", "generator_function_declaration",
}

// inert lists the nodes that hold no behaviour to slip in.
var inert = []string{
	"ERROR", "import_declaration", "import_statement", "import_from_statement", "use_declaration",
	"attribute_item", "inner_attribute_item", "type_annotation", "type_arguments", "type_parameters",
	"type_alias_declaration", "type", "macro_definition",
}
