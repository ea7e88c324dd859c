package mutate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// Selector is the int variable, declared by the caller, that picks an edit in Switched source.
const Selector = "truegreenEdit"

var blame = lazyregexp.New(`^\S*truegreen-edit-([1-9]\d{0,8}):`)

// Blamed returns the number of the edit that a compiler's message about Switched source concerns.
func Blamed(message string) (number int, ok bool) {
	if match := blame.FindStringSubmatch(message); match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	return number, number > 0
}

// Switched rewrites a Go file so that it behaves as if it had the edit whose
// number, from 1, is in Selector: one build then serves for all of them. It
// returns the numbers that it could include, which leaves out constants and some
// declarations. In the others the original value is computed first, so one that panics still does.
func Switched(file *syntax.File, edits map[int]Edit) (source []byte, included []int) {
	numbers := slices.Sorted(maps.Keys(edits))
	slices.SortStableFunc(numbers, func(a, b int) int { return edits[a].Offset - edits[b].Offset })
	copied := 0
	file.Root.Walk(func(node *syntax.Node) bool {
		render := hostOf(node)
		if render == nil || len(node.Find("func_literal")) > 0 {
			return true
		}
		var variants []variant
		for ; len(numbers) > 0 && edits[numbers[0]].Offset < node.End; numbers = numbers[1:] {
			if edit := edits[numbers[0]]; edit.Offset >= node.Start && edit.Offset+len(edit.Old) <= node.End {
				edit.Offset -= node.Start
				variants = append(variants, variant{numbers[0], string(edit.Apply([]byte(node.Text())))})
				included = append(included, numbers[0])
			}
		}
		if len(variants) > 0 {
			source = append(append(source, file.Source[copied:node.Start]...), render(node.Text(), variants)...)
			copied = node.End
		}
		return false
	})
	return append(source, file.Source[copied:]...), included
}

// variant is the text of a host with one edit.
type variant struct {
	number int
	text   string
}

// blamable marks a variant's text, so that the compiler names the edit in an error there.
func (v variant) blamable() string {
	return fmt.Sprintf("/*line truegreen-edit-%d:1*/%s/*line truegreen-original:1*/", v.number, v.text)
}

// hostOf returns the way to hold variants of a node in its place, or nil if there is none.
func hostOf(node *syntax.Node) func(original string, variants []variant) string {
	parent := node.Parent
	inList := node.Field == "" && parent.Is("block", "statement_list", "expression_case", "default_case", "type_case", "communication_case")
	switch {
	case !node.Named || node.IsComment():
	case node.Field == "condition",
		parent.Is("for_statement") && !node.Is("for_clause", "range_clause", "block"),
		parent.Is("expression_list") && parent.Parent.Is("expression_case") && parent.Parent.Parent.Child("value") == nil:
		return asCondition
	case node.Field == "update":
		return func(original string, variants []variant) string {
			return "func() {" + asStatement(original, variants) + "}()"
		}
	case node.Is("int_literal") && parent.Field == "right" && parent.Parent.Is("short_var_declaration"):
		return asInt
	case inList && node.Is("short_var_declaration") && isRepeatable(node):
		return asDeclaration
	case inList && node.Is("continue_statement") && !inEndlessFor(node),
		inList && node.Is("assignment_statement", "inc_statement", "dec_statement", "expression_statement", "return_statement", "break_statement"):
		return asStatement
	}
	return nil
}

func asCondition(original string, variants []variant) string {
	var chosen, none strings.Builder
	for _, v := range variants {
		fmt.Fprintf(&chosen, "%s == %d && (%s) || ", Selector, v.number, v.blamable())
		fmt.Fprintf(&none, "%s != %d && ", Selector, v.number)
	}
	return "(" + chosen.String() + none.String() + "(" + original + "))"
}

func asStatement(original string, variants []variant) string {
	var chain strings.Builder
	for _, v := range variants {
		fmt.Fprintf(&chain, "if %s == %d { %s } else ", Selector, v.number, v.blamable())
	}
	return chain.String() + "{ " + original + " }"
}

func asInt(original string, variants []variant) string {
	for i := range variants {
		variants[i].text = "return " + variants[i].text
	}
	return "func() int { " + asStatement("return "+original, variants) + " }()"
}

// asDeclaration lets the original give the variable its type, then assigns again.
func asDeclaration(original string, variants []variant) string {
	for i := range variants {
		variants[i].text = strings.Replace(variants[i].text, ":=", "=", 1)
	}
	return original + "; " + asStatement("", variants)
}

var pure = lazyregexp.New(`^(len|cap|min|max|make|string|byte|rune|(u?int|float)\d*|(strings|bytes|strconv|math|unicode|utf8)\.\w+|fmt\.S\w*print\w*)$`)

// isRepeatable reports whether a declaration's value has no effect, and does
// not use a name that the declaration shadows.
func isRepeatable(declaration *syntax.Node) bool {
	declared := strings.Split(space.ReplaceAllString(declaration.Child("left").Text(), ""), ",")
	repeatable := true
	declaration.Child("right").Walk(func(node *syntax.Node) bool {
		switch {
		case node.Is("call_expression") && !pure.MatchString(node.Child("function").Text()),
			node.Is("<-"),
			node.Is("identifier") && slices.Contains(declared, node.Text()):
			repeatable = false
		}
		return repeatable
	})
	return repeatable
}

// inEndlessFor reports whether a break here could leave the function without a final return.
func inEndlessFor(node *syntax.Node) bool {
	head := node.Ancestor("for_statement").Part(0)
	return head.Is("block") || head.Is("for_clause") && head.Child("condition") == nil
}
