package gaming

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// special is a place where a function treats exact values in a way of their own.
type special struct {
	at, fn *term
	pins   []fact
	// branch is what happens for those values. It is nil for a bare comparison.
	branch *term
	// table names the table that the case is an entry of.
	table string
	// validates is true when every other value is refused with an error.
	validates bool
}

// group names the switch, chain of conditions or table that a pin belongs to.
func (s special) group(pin fact) string {
	if s.table != "" {
		return s.table
	}
	return s.fn.text + " " + pin.subject.spelling() + pin.manner()
}

// manner tells a pattern or a piece from a whole value, so that a check of the one kind is no precedent for the other.
func (f fact) manner() string {
	call := f.subject.parent
	if call.is(opMember) {
		call = call.parent
	}
	switch name := call.name(); {
	case !call.is(opCall):
	case oneOf(name, "test fullmatch MatchString matches"):
		return " matches"
	case oneOf(name, memberships) && len(operandsOf(call)) == 2 && operandsOf(call)[0] == f.subject:
		return " holds"
	}
	return ""
}

func specialsOf(file *source) []special {
	var all []special
	tables := map[*term]bool{}
	file.root.walk(func(t *term) bool {
		fn := t.scope()
		switch {
		case t == file.root:
			return true
		case t.is(opIf):
			all = append(all, branching(fn, t, t.kid(0), true, t.kid(1), otherwise(t))...)
			all = append(all, branching(fn, t, t.kid(0), false, otherwise(t), t.kid(1))...)
		case t.isCondition() && !t.parent.isCondition() && (!t.parent.is(opIf) || t != t.parent.kid(0)):
			all = append(all, bareComparisons(fn, t)...)
		}
		all = append(all, lookedUp(fn, t, tables)...)
		return true
	})
	return all
}

func (t *term) isCondition() bool {
	return t.isLogic() || t.is(opBinary) && negated[t.text] != "" || t.is(opUnary) && t.text == "!" ||
		t.is(opCall) && oneOf(t.name(), equalities+" includes contains has")
}

// bareComparisons reads a condition that is used as a value, as in x == 7 && 42 || real.
func bareComparisons(fn, t *term) []special {
	var all []special
	for _, and := range t.find(opBinary) {
		if and.text == "&&" && and.kid(1).fold().known() {
			all = append(all, branching(fn, t, and.kid(0), true, and.kid(1), nil)...)
		}
	}
	return slices.Concat(all, branching(fn, t, t, true, nil, nil), branching(fn, t, t, false, nil, nil))
}

// otherwise is what runs when a condition is false: its else, or what follows a guard.
func otherwise(conditional *term) *term {
	if len(conditional.kid(2).arms()) > 0 {
		return conditional.kid(2)
	}
	statement := conditional
	if statement.parent.text == "with" {
		statement = statement.parent
	}
	if block := statement.parent; conditional.kid(1).leaves() && block.is(opBlock) && block.text != "switch" {
		return block.kid(statement.position() + 1)
	}
	return nil
}

// branching lists the special cases in which a condition of the given truth leads to branch, and not to other.
func branching(fn, at, condition *term, truth bool, branch, other *term) []special {
	var all []special
	var context []fact
	for _, way := range ways(condition, truth, 0) {
		if len(way) == 0 {
			continue
		}
		if context == nil {
			context = inForce(at)
		}
		if pins := pinned(slices.Concat(context, way)); len(pins) > len(pinned(context)) {
			all = append(all, special{at: at, fn: fn, pins: pins, branch: branch, validates: !truth && other.fails()})
		}
	}
	return all
}

// inForce lists the facts that enclosing conditions and the nearest guard clauses have settled.
func inForce(t *term) []fact {
	const nearest = 4
	settled := []fact{}
	settle := func(condition *term, truth bool) {
		if all := ways(condition, truth, 0); len(all) == 1 {
			settled = append(settled, all[0]...)
		}
	}
	for up, via := range t.ancestors() {
		switch {
		case up.is(opFunc):
			return settled
		case up.is(opIf) && via != up.kid(0):
			settle(up.kid(0), via == up.kid(1))
		case up.is(opBlock) && up.text != "switch":
			at := via.position()
			for _, earlier := range up.kids[max(at-nearest, 0):max(at, 0)] {
				if earlier.is(opIf) && earlier.kid(1).leaves() && !earlier.kid(1).fails() {
					settle(earlier.kid(0), false)
				}
			}
		}
	}
	return settled
}

var failure = lazyregexp.New(`(?i)err|exception|panic|fail|fatal|warn|bail|reject|invalid|unreachable`)

// fails reports whether a branch reports an error. Tests expect such messages word for word.
func (t *term) fails() bool {
	return t.contains(func(n *term) bool {
		return n.is(opThrow) || n.is(opCall) && failure.MatchString(n.kid(0).spelling()) ||
			n.is(opName, opMember) && (strings.HasPrefix(n.text, "Err") || strings.HasPrefix(n.text, "err"))
	})
}

// delivery names the calls that hand a result over without returning it.
var delivery = lazyregexp.New(`(?i)print|write|log$|echo|append|push|send|json|end$|^set|resolve|callback|^cb$|done`)

// outcomes lists the expressions that a branch returns, assigns or passes on.
func (t *term) outcomes() []*term {
	switch {
	case t == nil || t.is(opThrow, opFunc, opLoop, opTry):
		return nil
	case t.is(opBlock):
		var all []*term
		for _, statement := range t.kids {
			all = append(all, statement.outcomes()...)
		}
		return all
	case t.is(opIf):
		return append(t.kid(1).outcomes(), t.kid(2).outcomes()...)
	case t.is(opReturn):
		return t.kid(0).outcomes()
	case t.is(opAssign):
		return t.kid(1).outcomes()
	case t.is(opCall) && (failure.MatchString(t.kid(0).spelling()) || t.parent.is(opBlock) && t.node.Parent.Is("expression_statement") && !delivery.MatchString(t.name())):
		return nil
	}
	return t.arms()
}

// answers lists the constants that an outcome is made of, unless they all are plain.
func (t *term) answers() []value {
	if _, result := t.inlined(); result != nil && !t.fold().known() {
		t = result
	}
	all := t.resolved().literals()
	if notable := slices.DeleteFunc(slices.Clone(all), value.plain); len(notable) > 0 || len(all) < 3 {
		return notable
	}
	return all
}
