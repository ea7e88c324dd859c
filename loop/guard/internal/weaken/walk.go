package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// check is one claim that a test makes, with all that decides whether it is made.
type check struct {
	claim *term
	// site is the assertion, and entry the test's own line that leads to it.
	site, entry *node
	context
	awaited bool
}

// context is what stands between the start of a test and some of its code.
type context struct {
	guards []guard
	tables []table
}

// guard is a condition on reaching code, or on its failure being noticed.
type guard struct {
	*term
	site *node
	// effect completes "The assertion ...", should the guard be new.
	effect string
}

const (
	conditional = "now runs only under a condition"
	cutOff      = "now comes after an early exit"
	swallowed   = "now fails inside code that catches the failure"
	detached    = "now runs where the test does not wait for it"
)

func (c context) under(site *node, effect string, conditions ...*term) context {
	c.guards = slices.Clip(c.guards)
	for _, condition := range conditions {
		c.guards = append(c.guards, guard{condition, site, effect})
	}
	return c
}

// caught is the context of code whose failure is caught at site.
func (c context) caught(site *node) context { return c.under(site, swallowed, fact("catch")) }

// unawaited is the context of code that site starts, and the test does not wait for.
func (c context) unawaited(site *node) context { return c.under(site, detached, fact("detached")) }

func (c context) over(tables ...table) context {
	c.tables = append(slices.Clip(c.tables), tables...)
	return c
}

func fact(head string) *term { return newTerm(compound, head, nil) }

// walker collects the checks of one function, and of the helpers it calls.
type walker struct {
	*frame
	unit  *unit
	entry *node
	// exits are the ways out that were passed so far, and base is how many
	// guards stood at the function's start.
	exits []exit
	base  int
}

type exit struct {
	guard
	// loop is what a break or continue leaves; nil for a return.
	loop *node
}

// afterExits adds the ways out that can keep site from being reached.
func (w *walker) afterExits(site *node, c context) context {
	for _, exit := range w.exits {
		if exit.loop == nil || contains(exit.loop, site) {
			c = c.under(exit.site, exit.effect, exit.term)
		}
	}
	return c
}

func (w *walker) record(site *node, c context, claims ...*term) {
	c = w.afterExits(site, c)
	for _, claim := range claims {
		w.unit.checks = append(w.unit.checks, &check{claim: claim, site: site, entry: cmp.Or(w.entry, site), context: c, awaited: isAwaited(site)})
	}
}

func isAwaited(n *node) bool {
	return n.Is("await_expression", "await") || n.Parent.Is("await_expression", "await", "return_statement", "arrow_function")
}

func (w *walker) children(n *node, c context) {
	for _, child := range n.Parts() {
		w.visit(child, c)
	}
}

func (w *walker) visit(n *node, c context) {
	switch {
	case n == nil, w.declarations[n] && n != w.unit.node:
	case n.Is(functionKinds...):
		if name := functionName(n); name == "" && !isDiscarded(n) || name != "" && w.runsUnseen(n, name) {
			w.run(w.frame, n, c, w.entry)
		}
	case n.Is("raise_statement") && strings.Contains(nameOf(n.Part(0)), "Skip"), n.Is("yield") && n.Ancestor(functionKinds...) == w.unit.function && w.unit.isTest:
		w.skip(n, c)
	case n.Is("go_statement") && !waits.MatchString(w.unit.node.Text()):
		w.children(n, c.unawaited(n))
	case n.Is("assignment_statement", "short_var_declaration") && n.Child("left").Text() == "t" && strings.Contains(n.Child("right").Text(), "testing.T"):
		w.exits = append(w.exits, exit{guard: guard{fact("another T"), n, swallowed}})
	case w.isFailure(n):
		w.record(n, c, newTerm(compound, "unreached", n))
	case n.Is("assert_statement"):
		w.record(n, c, relations(w.value(n.Part(0)), true, n.Part(0))...)
	case n.Is("if_statement", "if_expression", "elif_clause"):
		w.branch(n, c)
	case n.Is("ternary_expression", "conditional_expression"), n.Is("binary_expression", "boolean_operator") && n.Parent.Is("expression_statement"):
		w.children(n, c.under(n, conditional, fact(n.Kind)))
	case n.Is("expression_case", "type_case", "communication_case", "switch_case", "match_arm", "case_clause", "switch_block_statement_group"):
		w.children(n, c.under(n, conditional, newTerm(compound, "case", n, w.value(n.Part(0)))))
	case n.Is(loopKinds...):
		w.loop(n, c)
	case n.Is("try_statement", "try_with_resources_statement"):
		w.try(n, c)
	case n.Is("with_statement"):
		w.with(n, c)
	case n.Is("return_statement", "return_expression", "continue_statement", "continue_expression", "break_statement", "break_expression"):
		w.children(n, c)
		w.leave(n, c)
	case n.Is("defer_statement") && strings.Contains(n.Text(), "recover()") && !w.canFail(n):
		w.exits = append(w.exits, exit{guard: guard{fact("recover"), n, swallowed}})
	case n.Is("macro_invocation"):
		if name := n.Child("macro").Text(); helperName.MatchString(name) || w.macros[name] {
			w.record(n, c, w.value(n))
		}
	case n.Is(callKinds...), n.Is(memberKinds...) && isStatement(n):
		w.call(n, c)
	default:
		w.children(n, c)
	}
}

var waits = lazyregexp.New(`Wait|<-|\.join\(|\.await|recv|Eventually`)

// isDiscarded reports whether a function is written down and then neither called nor kept.
func isDiscarded(function *node) bool {
	up := function.Parent
	for up.Is("parenthesized_expression") {
		up = up.Parent
	}
	return up.Is("expression_statement", "unary_expression")
}

// runsUnseen reports whether a function inside a test is run other than by a call to its name.
func (w *walker) runsUnseen(function *node, name string) bool {
	if w.unit.node == w.root {
		return false
	}
	return function.Parent.Is("decorated_definition", "class_body") || function.Parent.Parent.Is("class_definition") ||
		slices.ContainsFunc(function.Ancestor(blockKinds...).Find("identifier"), func(use *node) bool {
			return use.Text() == name && !oneOf(use.Field, "function", "name", "pattern") && !contains(statementOf(function), use) &&
				!strings.HasPrefix(statementOf(use).Text(), "_ =")
		})
}

// run walks a function's body, whose exits end with it.
func (w *walker) run(f *frame, function *node, c context, entry *node) {
	c = w.afterExits(cmp.Or(entry, function), c)
	inner := &walker{frame: f, unit: w.unit, entry: entry, base: len(c.guards)}
	inner.visit(function.Child("body"), c)
}
