package mutate

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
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

// Faults lists the mutants of a file in source order. It leaves out logging, and
// whatever outside a function is no plain declaration, since that runs when the file is loaded.
func Faults(file *syntax.File) []Fault {
	m := &mutator{file: file}
	file.Root.Walk(func(node *syntax.Node) bool {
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
		if len(m.edits) > before && clamps(node) {
			m.edits = slices.Delete(m.edits, before, before+1)
		}
		if len(m.edits) > before && node.Ancestor(functionKinds...) == nil && !isDeclared(node) {
			m.edits = m.edits[:before]
		}
		return true
	})
	slices.SortStableFunc(m.edits, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(b.Weight, a.Weight)) })

	var faults []Fault
	functions, sharp := Functions(file), map[int]bool{}
	for i, edit := range m.edits {
		for len(functions) > 0 && functions[0].End <= edit.Offset {
			functions = functions[1:]
		}
		second := i > 0 && m.edits[i-1].Offset == edit.Offset && m.edits[i-1].Old == edit.Old
		fault := Fault{Edit: edit, Spare: second || edit.Weight < .3 || edit.Kind == Bound && edit.Weight < .7}
		if len(functions) > 0 && functions[0].Holds(edit.Offset) {
			fault.Function = functions[0].Name
		}
		if edit.Weight >= .25 && !m.orphansImport(edit) {
			faults = append(faults, fault)
			sharp[edit.Line] = sharp[edit.Line] || !fault.Spare && !isBlunt(edit)
		}
	}
	for i, fault := range faults {
		faults[i].Spare = fault.Spare || isBlunt(fault.Edit) && sharp[fault.Line]
	}
	return faults
}

// isBlunt reports whether an edit replaces a whole statement or value.
func isBlunt(edit Edit) bool { return edit.Kind == Removal || edit.Kind == Result }

var logging = lazyregexp.New(`(?i)^((self|this|\w{1,3})\.)?_?(s?log(ger|ging)?|k?log|tracing|warnings)(\.|::)|^console\.(debug|trace|warn|error)|^(debug|trace|info|warn|dbg|debug_assert\w*)!`)

// isArid reports whether a node is code that nobody would write a test for.
func isArid(node *syntax.Node) bool {
	if node.Is(calls...) && node.Child("function").Text() == "make" && len(node.Child("arguments").Parts()) == 3 {
		return true // A capacity changes no result.
	}
	return node.Is("decorator", "annotation", "assert_statement", "array_type") ||
		node.Is("expression_statement") && logging.MatchString(node.Text()[:min(node.End-node.Start, 40)])
}

// isDeclared reports whether a node outside any function is part of a constant's or a variable's value.
func isDeclared(node *syntax.Node) bool {
	return node.Ancestor("const_spec", "var_spec", "variable_declarator", "assignment", "const_item", "static_item",
		"field_definition", "public_field_definition") != nil && node.Ancestor("if_statement", "try_statement") == nil
}

// boundary is constant, but a number that is compared is first made one greater, since tests miss that most.
func (m *mutator) boundary(node *syntax.Node) {
	first := len(m.edits)
	if m.constant(node); len(m.edits) > first && node.Parent.Is(binaries...) && comparisons[operatorOf(node.Parent).Text()] {
		m.edits[first].Weight = .6
	}
}

var clamp = lazyregexp.New(`^[{:]?(.+?)=(.+?);?}?$`)

// clamps reports whether an operator is that of `if a > b { b = a }`, where adding or dropping an equals sign changes nothing.
func clamps(operator *syntax.Node) bool {
	comparison := operator.Parent
	if !operator.Is("<", "<=", ">", ">=") || !comparison.Is(binaries...) {
		return false
	}
	branch := comparison.Ancestor("if_statement", "if_expression")
	bare := func(node *syntax.Node) string { return space.ReplaceAllString(node.Text(), "") }
	sides, left, right := clamp.FindStringSubmatch(bare(branch.Child("consequence"))), bare(comparison.Part(0)), bare(comparison.Part(1))
	return sides != nil && single(branch.Child("condition")) == comparison && branch.Child("alternative") == nil &&
		(sides[1] == left && sides[2] == right || sides[1] == right && sides[2] == left)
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
	m.replace(node, Removal, map[bool]string{true: "pass"}[m.in(syntax.Python)], .5)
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

var qualifier = lazyregexp.New(`\b[a-z]\w*\.`)

// orphansImport reports whether an edit drops a Go file's only use of a package, and so cannot build.
func (m *mutator) orphansImport(edit Edit) bool {
	if !m.in(syntax.Go) || !isBlunt(edit) {
		return false
	}
	if m.qualifiers == nil {
		m.qualifiers = map[string]int{}
		for _, use := range m.file.Root.Find("selector_expression", "qualified_type") {
			m.qualifiers[use.Part(0).Text()+"."]++
		}
		for _, spec := range m.file.Root.Find("import_spec") {
			m.imports += spec.Text()
		}
	}
	return slices.ContainsFunc(qualifier.FindAllString(edit.Old, -1), func(name string) bool {
		return m.qualifiers[name] <= strings.Count(edit.Old, name) && !strings.Contains(edit.New, name) && strings.Contains(m.imports, name[:len(name)-1])
	})
}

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
