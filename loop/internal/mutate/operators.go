package mutate

import (
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// swaps gives each operator the ones that it is mistaken for.
var swaps = map[string][]choice{
	"<":   {{"<=", 1}, {">", .6}, {">=", .4}, {"==", .1}, {"!=", .08}},
	"<=":  {{"<", 1}, {">=", .6}, {">", .4}, {"==", .15}, {"!=", .05}},
	">":   {{">=", 1}, {"<", .6}, {"<=", .4}, {"==", .1}, {"!=", .1}},
	">=":  {{">", 1}, {"<=", .6}, {"<", .4}, {"==", .15}, {"!=", .05}},
	"==":  {{"!=", .7}, {">=", .15}, {"<=", .15}, {">", .07}, {"<", .07}},
	"!=":  {{"==", .7}, {">", .1}, {"<", .1}},
	"===": {{"!==", .7}, {">=", .15}, {"<=", .15}, {">", .07}, {"<", .07}},
	"!==": {{"===", .7}, {">", .1}, {"<", .1}},
	"is":  {{"is not", .7}}, "is not": {{"is", .7}},
	"in": {{"not in", .7}}, "not in": {{"in", .7}},
	"&&": {{"||", .8}}, "||": {{"&&", .8}, {"??", .3}}, "??": {{"||", .3}},
	"and": {{"or", .8}}, "or": {{"and", .8}},
	"+":  {{"-", .9}, {"*", .3}, {"/", .05}},
	"-":  {{"+", .9}, {"*", .1}, {"/", .1}},
	"*":  {{"/", .5}, {"+", .4}, {"-", .1}, {"**", .1}},
	"/":  {{"*", .5}, {"//", .5}, {"%", .25}, {"-", .1}},
	"//": {{"/", .6}, {"%", .3}, {"*", .3}},
	"%":  {{"/", .4}, {"//", .4}, {"*", .1}},
	"**": {{"*", .4}},
	"&":  {{"|", .5}, {"^", .15}}, "|": {{"&", .5}, {"^", .15}}, "^": {{"|", .3}, {"&", .3}},
	"<<": {{">>", .5}}, ">>": {{"<<", .5}, {">>>", .2}}, ">>>": {{">>", .3}},
	"+=": {{"-=", .8}, {"=", .4}, {"*=", .15}},
	"-=": {{"+=", .8}, {"=", .15}},
	"*=": {{"/=", .4}, {"+=", .4}, {"=", .15}},
	"/=": {{"*=", .4}, {"//=", .3}, {"%=", .15}},
	"|=": {{"&=", .4}, {"=", .3}}, "&=": {{"|=", .4}},
	"<<=": {{">>=", .5}}, ">>=": {{"<<=", .5}},
	"=":  {{"+=", .15}},
	"++": {{"--", .6}}, "--": {{"++", .6}},
	"..": {{"..=", 1}}, "..=": {{"..", 1}},
	"break": {{"continue", .4}}, "continue": {{"break", .4}},
}

// dialects lists the operators that only some languages have.
var dialects = map[string][]syntax.Language{
	"//": {syntax.Python}, "//=": {syntax.Python}, "**": {syntax.Python, syntax.JS},
	"??": {syntax.JS}, ">>>": {syntax.JS, syntax.Java},
}

func (m *mutator) operator(node *syntax.Node) {
	parent := node.Parent
	if node.Named || !parent.Is(binaries...) && !parent.Is(assignments...) && !parent.Is(otherOperations...) {
		return
	}
	for _, to := range swaps[node.Kind] {
		if only, ok := dialects[to.text]; (!ok || m.in(only...)) && m.fits(node, to.text) {
			m.replace(node, Operator, m.spaced(node, to.text), to.weight)
		}
	}
}

// fits rules out the swaps that the syntax alone shows to be useless.
func (m *mutator) fits(operator *syntax.Node, to string) bool {
	parent := operator.Parent
	has := func(kinds []string) bool {
		return slices.ContainsFunc(parent.Parts(), func(part *syntax.Node) bool { return single(part).Is(kinds...) })
	}
	switch {
	case operator.Kind == "=":
		return m.accumulates(parent) && !has(absences)
	case operator.Kind == "in" || to == "??" || operator.Kind == "??":
		mixed := parent.Parent.Is(binaries...) || has(binaries)
		return m.in(syntax.Python) || operator.Kind != "in" && !mixed
	case to == "continue":
		return parent.Ancestor(loops...) != nil && len(parent.Parts()) == 0
	case to == "..=":
		return operator != parent.Children[len(parent.Children)-1]
	case to == "**":
		return !parent.Child("left").Is(unaries...)
	case has(texts) || has(absences):
		return !slices.Contains([]string{"<", "<=", ">", ">=", "-", "*", "/", "//", "-=", "*="}, to)
	}
	return true
}

// accumulates reports whether an assignment could have been meant to add up.
func (m *mutator) accumulates(assignment *syntax.Node) bool {
	return assignment.Ancestor(loops...) != nil && assignment.Child("type") == nil &&
		!assignment.Parent.Is(assignments...) && !assignment.Child("right").Is(assignments...) &&
		!strings.Contains(assignment.Child("left").Text(), ",")
}

// spaced keeps an operator from merging with a sign that follows it, as in a+-b.
func (m *mutator) spaced(operator *syntax.Node, text string) string {
	if rest := m.file.Source[operator.End:]; len(rest) > 0 && strings.ContainsRune("+-*/&^!", rune(rest[0])) {
		return text + " "
	}
	return text
}
