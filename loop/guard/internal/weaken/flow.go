package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

func (w *walker) branch(n *node, c context) {
	w.visit(n.Child("initializer"), c)
	w.visit(n.Child("condition"), c)
	site := cmp.Or(unwrap(n.Child("condition")), n)
	condition := w.value(site)
	then, otherwise := relations(condition, true, site), relations(condition, false, site)
	if consequence := n.Child("consequence"); w.fails(consequence) {
		w.record(n, c, otherwise...)
	} else {
		w.visit(consequence, c.under(n, conditional, then...))
		if !w.asserts(n.Child("condition")) {
			c = c.under(n, conditional, otherwise...)
		}
	}
	for _, alternative := range n.Parts() {
		if alternative.Field == "alternative" && !alternative.Is("if_statement", "elif_clause") && w.fails(alternative) {
			w.record(n, context{c.guards[:max(0, len(c.guards)-len(otherwise))], c.tables}, then...)
		} else if alternative.Field == "alternative" {
			w.visit(alternative, c)
		}
	}
}

// asserts reports whether a condition is an assertion, as in `if !assert.NoError(t, err)`.
func (w *walker) asserts(condition *node) bool {
	return slices.ContainsFunc(condition.Find(callKinds...), func(call *node) bool { return len(w.claims(call)) > 0 })
}

func (w *walker) leave(n *node, c context) {
	if !w.abandons(n) {
		return
	}
	var loop *node
	if !strings.HasPrefix(n.Kind, "return") {
		if loop = n.Ancestor(loopKinds...); loop == nil {
			return
		}
	}
	w.stop(n, loop, c)
}

// stop records that the code after n runs only if n was not reached.
func (w *walker) stop(n, loop *node, c context) {
	conditions := c.guards[min(w.base, len(c.guards)):]
	passed := newTerm(compound, "exit", n)
	for _, g := range conditions {
		passed = newTerm(compound, "exit", n, passed, g.term)
	}
	site := n
	if len(conditions) > 0 && conditions[len(conditions)-1].site.Is("if_statement", "if_expression") {
		site = conditions[len(conditions)-1].site
	}
	terms := []*term{passed}
	if len(conditions) > 0 && conditions[0].site == site && contains(site.Child("consequence"), n) {
		terms = relations(w.value(site.Child("condition")), false, site) // The same as an else.
	}
	const maxExits = 32 // Each later check carries them all.
	for _, t := range terms[:min(len(terms), max(0, maxExits-len(w.exits)))] {
		w.exits = append(w.exits, exit{guard{t, site, cutOff}, loop})
	}
}

func (w *walker) loop(n *node, c context) {
	clause := n
	if n.Part(0).Is("range_clause", "for_clause") {
		clause = n.Part(0)
	}
	if over := cmp.Or(clause.Child("right"), clause.Child("value")); over != nil {
		c = c.over(w.table(over))
		if stop := w.endsLoop(n); stop != nil {
			c = c.under(stop, "now stands in a loop that can end before its last row", fact("stops"))
		}
	} else if test := clause.Child("condition"); test != nil || w.language == syntax.Go && clause == n && len(n.Parts()) > 1 {
		condition := w.value(cmp.Or(test, n.Part(0)))
		if neverTrue(condition) {
			c = c.under(n, "now stands in a loop that never runs", condition)
		}
	}
	w.visit(n.Child("body"), c)
}

// endsLoop returns a statement that leaves a loop although nothing failed.
func (w *walker) endsLoop(loop *node) *node {
	var stop *node
	loop.Child("body").Walk(func(n *node) bool {
		if n.Is("break_statement", "break_expression", "return_statement", "return_expression") && stop == nil && w.abandons(n) {
			stop = statementOf(n)
			if stop.Parent != loop.Child("body") && stop.Parent.Parent.Is("if_statement", "if_expression") {
				stop = stop.Parent.Parent
			}
		}
		return !n.Is(functionKinds...) && !n.Is(loopKinds...)
	})
	return stop
}

// abandons reports whether a jump leaves code that has not failed, other than a switch.
func (w *walker) abandons(jump *node) bool {
	block := statementOf(jump).Parent
	return !w.fails(block) && (!block.Parent.Is("if_statement") || !w.asserts(block.Parent.Child("condition"))) &&
		(!strings.HasPrefix(jump.Kind, "break") || !strings.Contains(block.Kind, "case"))
}

func neverTrue(t *term) bool {
	if t.is("<", 2) {
		bound, ok := t.kids[1].number()
		return ok && bound == 0 && slices.Contains(literals(t.kids[0]), "0")
	}
	return t.hash == no.hash || t.kind == literal && t.head == "0"
}

var catchesAssertions = lazyregexp.New(`\b(Assertion\w*|BaseException|Throwable|Error)\b`)

func (w *walker) try(n *node, c context) {
	body, inside := n.Child("body"), c
	var caught []*term
	for _, handler := range n.Parts() {
		if handler.Is("finally_clause") && slices.ContainsFunc(handler.Part(0).Parts(), func(n *node) bool { return n.Is("return_statement") }) {
			inside = c.caught(n)
		}
		if !handler.Is("catch_clause", "except_clause") {
			continue
		}
		kind := cmp.Or(handler.Child("value"), at(handler.Part(0).Find("catch_type"), 0))
		broad := kind == nil || w.language == syntax.JS || catchesAssertions.MatchString(kind.Text()) ||
			w.language == syntax.Python && slices.ContainsFunc(kind.Find("identifier"), func(n *node) bool { return n.Text() == "Exception" })
		if broad && !w.canFail(handler) {
			inside = c.caught(n)
		}
		if name := at(kind.Find("identifier", "type_identifier"), 0); name != nil {
			caught = append(caught, w.exceptionType(name))
		}
	}
	statements := body.Parts()
	if last := at(statements, len(statements)-1); last != nil && w.isFailure(unwrap(last)) {
		w.record(last, c, newTerm(compound, raises, n, caught...))
		statements = statements[:len(statements)-1]
	}
	for _, statement := range statements {
		w.visit(statement, inside)
	}
	for _, part := range n.Parts() {
		if part != body && !w.fails(part.Part(len(part.Parts())-1)) { // Failing on an exception only repeats what it does anyway.
			w.visit(part, c)
		}
	}
}

func (w *walker) with(n *node, c context) {
	inside := c
	for _, item := range n.Part(0).Find("with_item") {
		manager := item.Part(0)
		if manager.Is("as_pattern") {
			manager = manager.Part(0)
		}
		name := lastStep(nameOf(manager))
		if name == "suppress" || raisingName.MatchString(name) && !strings.Contains(strings.ToLower(name), "warn") {
			inside = c.caught(n)
		}
		if claims := w.claims(manager); len(claims) == 1 && claims[0].head == raises {
			w.record(manager, c, newTerm(compound, raises, n, append(claims[0].kids, w.all(n.Child("body").Parts())...)...))
		} else {
			w.visit(manager, c)
		}
	}
	w.visit(n.Child("body"), inside)
}

// exceptionType spells a caught type as an assertion that expects it would.
func (w *walker) exceptionType(n *node) *term {
	if w.language == syntax.Java {
		return newTerm(literal, n.Text()+".class", n)
	}
	return w.value(n)
}
