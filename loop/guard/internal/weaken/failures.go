package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// isFailure reports whether a node fails the test whenever it is reached.
func (s *suite) isFailure(n *node) bool {
	switch {
	case n.Is("throw_statement", "raise_statement"):
		return strings.Contains(n.Text(), "Assertion") || s.bodies[n.Ancestor(functionKinds...)] && n.Ancestor("try_statement", "with_statement") == nil
	case n.Is("assert_statement"):
		return oneOf(n.Part(0).Text(), "False", "false", "0")
	case !n.Is(callKinds...):
		return false
	}
	_, links := chain(n)
	name, owner := links[len(links)-1].name, links[0].name
	switch s.language {
	case syntax.Go:
		return isStatement(n) && !n.Parent.Is("return_statement") && goFailure.MatchString(name) &&
			!oneOf(owner, "http", "slog", "logger", "fmt") && (len(links) > 1 || name == "panic")
	case syntax.Rust:
		return len(links) == 1 && oneOf(name, "panic", "unreachable")
	default:
		return name == "fail" && (len(links) == 1 || oneOf(owner, "self", "pytest", "assert", "Assert", "Assertions", "expect", "t", "org"))
	}
}

var goFailure = lazyregexp.New(`^(Errorf?|Fatalf?|Fail(Now)?f?|panic)$`)

// fails reports whether code fails the test, or throws, in one of its own statements.
func (s *suite) fails(code *node) bool {
	statements := []*node{code}
	if code.Is(blockKinds...) || code.Is("else_clause") && code.Part(0).Is(blockKinds...) {
		statements = cmp.Or(at(code.Find(blockKinds...), 0), code).Parts()
	}
	return slices.ContainsFunc(statements, func(n *node) bool { return s.isFailure(unwrap(n)) })
}

func (w *walker) canFail(code *node) bool {
	found := false
	code.Walk(func(n *node) bool {
		found = found || w.isFailure(n) || n.Is("throw_statement", "raise_statement") || n.Is("call_expression") && nameOf(n) == "done" && len(arguments(n)) > 0
		return !found
	})
	return found
}
