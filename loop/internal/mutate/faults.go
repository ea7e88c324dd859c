package mutate

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// The families of edits that are faults only, and never repairs.
const (
	Removal Kind = "removal"
	Result  Kind = "result"
	Text    Kind = "text"
)

// Fault is an edit that a good test notices.
type Fault struct {
	Edit
	// Function names the function that holds it, or is "".
	Function string
	// Spare marks a fault that says little beside a likelier one in its place.
	Spare bool
}

// An edit is a fault from faultWeight, and is no spare from usualWeight or, if it moves a bound, from usualBoundWeight.
const faultWeight, usualWeight, usualBoundWeight = .25, .3, .7

// Faults lists the mutants of a file in source order. It leaves out logging, and
// whatever outside a function is no plain declaration, since that runs when the file is loaded.
func Faults(file *syntax.File) []Fault {
	m := &mutator{file: file}
	file.Root.Walk(m.faultsAt)
	slices.SortStableFunc(m.edits, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(b.Weight, a.Weight)) })
	var faults []Fault
	functions, sharpLines := Functions(file), map[int]bool{}
	for i, edit := range m.edits {
		if edit.Weight < faultWeight || m.orphansImport(edit) {
			continue
		}
		for len(functions) > 0 && functions[0].End <= edit.Offset {
			functions = functions[1:]
		}
		second := i > 0 && m.edits[i-1].Offset == edit.Offset && m.edits[i-1].Old == edit.Old
		fault := Fault{Edit: edit, Spare: second || edit.Weight < usualWeight || edit.Kind == Bound && edit.Weight < usualBoundWeight}
		if len(functions) > 0 && functions[0].Holds(edit.Offset) {
			fault.Function = functions[0].Name
		}
		faults = append(faults, fault)
		sharpLines[edit.Line] = sharpLines[edit.Line] || !fault.Spare && !isBlunt(edit)
	}
	for i, fault := range faults {
		faults[i].Spare = fault.Spare || isBlunt(fault.Edit) && sharpLines[fault.Line]
	}
	return faults
}

// faultsAt adds the edits of one node, and reports whether those below it may have any.
func (m *mutator) faultsAt(node *syntax.Node) bool {
	if node.IsComment() || node.Is(inert...) || IsTestPart(node) || isArid(node) {
		return false
	}
	before := len(m.edits)
	m.operator(node)
	m.boundary(node)
	m.negation(node)
	m.bound(node)
	m.removal(node)
	m.result(node)
	m.text(node)
	if len(m.edits) > before && clamps(node) { // An operator's first swap adds or drops its equals sign.
		m.edits = slices.Delete(m.edits, before, before+1)
	}
	if len(m.edits) > before && node.Ancestor(functionKinds...) == nil && !isDeclared(node) {
		m.edits = m.edits[:before]
	}
	return true
}

// isBlunt reports whether an edit replaces a whole statement or value.
func isBlunt(edit Edit) bool { return edit.Kind == Removal || edit.Kind == Result }

// Change words a fault for a sentence: "`<=` becoming `<`".
func (f Fault) Change() string {
	if f.Kind == Removal {
		return "the removal of " + quote(strings.TrimSuffix(f.Old, ";"))
	}
	return quote(f.Old) + " becoming " + quote(strings.TrimSpace(f.New))
}

func quote(code string) string {
	const half = 24
	if runes := []rune(code); len(runes) > 2*half+1 {
		code = string(runes[:half]) + "…" + string(runes[len(runes)-half:])
	}
	return "`" + code + "`"
}
