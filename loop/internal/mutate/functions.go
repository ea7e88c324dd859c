package mutate

import (
	"cmp"
	"slices"

	"truegreen/loop/internal/syntax"
)

// Function is a function of the product that lies in no other.
type Function struct {
	Name string
	// Start and End are the bytes of its body, and First is where its first statement starts.
	Start, End, First int
	Line, EndLine     int

	node *syntax.Node
}

// Functions lists a file's outermost functions, in source order.
func Functions(file *syntax.File) []Function {
	var functions []Function
	file.Root.Walk(func(node *syntax.Node) bool {
		body := node.Child("body")
		if IsTestPart(node) || !node.Is(functionKinds...) || body == nil {
			return !IsTestPart(node)
		}
		first := body
		if at := slices.IndexFunc(body.Parts(), takesProbe); at >= 0 && body.Is(blocks...) {
			first = body.Part(at)
		}
		functions = append(functions, Function{nameOf(node), body.Start, body.End, first.Start, node.Line, node.EndLine, node})
		return false
	})
	return functions
}

// nameOf falls back on what a function without a name is assigned to.
func nameOf(function *syntax.Node) string {
	holder := function.Parent
	if holder.Is("expression_list") {
		holder = holder.Parent
	}
	return cmp.Or(function.Child("name").Text(), holder.Child("name").Text(), holder.Child("left").Text(), holder.Child("key").Text())
}

// Holds reports whether a byte lies in the function's body.
func (f Function) Holds(offset int) bool { return f.Start <= offset && offset < f.End }

// Spans reports whether a byte lies in the function's body or signature.
func (f Function) Spans(offset int) bool { return f.node.Start <= offset && offset < f.End }

// bodyWith returns the function's body with an edit that lies in it.
func (f Function) bodyWith(source []byte, edit Edit) string {
	edit.Offset -= f.Start
	return string(edit.Apply(source[f.Start:f.End]))
}
