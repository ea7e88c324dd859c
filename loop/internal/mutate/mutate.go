// Package mutate lists the small edits that can be made to a source file: the
// slips that people make in one token, which are also the repairs of those slips.
// It also rewrites files to measure what tests reach and notice. An edit comes from the code alone, and never lies in a file's test parts.
package mutate

import (
	"cmp"
	"slices"

	"truegreen/loop/internal/syntax"
)

// Kind is a family of edits.
type Kind string

// The families of edits.
const (
	Operator Kind = "operator"
	Constant Kind = "constant"
	Negation Kind = "negation"
	Bound    Kind = "bound"
	Name     Kind = "name"
	Order    Kind = "order"
)

// Edit puts New in the place of Old, which starts at the byte Offset. Both lie
// within one line, so no edit moves another line. The result parses, but only a
// compiler can tell whether its types agree.
type Edit struct {
	Offset, Line int
	Old, New     string
	Kind         Kind
	// Weight, above 0 and at most 1, estimates how common the slip is.
	Weight float64
}

// Apply returns a copy of the source that the edit was made for, with the edit.
func (e Edit) Apply(source []byte) []byte {
	return slices.Concat(source[:e.Offset], []byte(e.New), source[e.Offset+len(e.Old):])
}

// Edits lists the edits of a file in source order. A nil file has none.
func Edits(file *syntax.File) []Edit {
	if file == nil {
		return nil
	}
	m := &mutator{file: file}
	file.Root.Walk(func(node *syntax.Node) bool {
		if node.IsComment() || node.Is(inert...) || IsTestPart(node) {
			return false
		}
		m.operator(node)
		m.constant(node)
		m.negation(node)
		m.bound(node)
		m.name(node)
		m.order(node)
		return true
	})
	slices.SortStableFunc(m.edits, func(a, b Edit) int { return cmp.Compare(a.Offset, b.Offset) })
	return m.edits
}

type mutator struct {
	file  *syntax.File
	edits []Edit
	// qualifiers counts the uses of each "name." in a Go file, whose import lines are in imports.
	qualifiers map[string]int
	imports    string
}

// choice is a replacement and its weight.
type choice struct {
	text   string
	weight float64
}

func (m *mutator) replace(node *syntax.Node, kind Kind, text string, weight float64) {
	if node != nil {
		m.span(node, node, kind, text, weight)
	}
}

// span replaces everything from one node to another, unless that crosses a line.
func (m *mutator) span(first, last *syntax.Node, kind Kind, text string, weight float64) {
	old := string(m.file.Source[first.Start:last.End])
	if first.Line == last.EndLine && old != text && old != "" {
		m.edits = append(m.edits, Edit{first.Start, first.Line, old, text, kind, weight})
	}
}

func (m *mutator) in(languages ...syntax.Language) bool {
	return slices.Contains(languages, m.file.Language)
}
