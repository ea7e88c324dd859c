package weaken

import "truegreen/loop/internal/syntax"

// implies reports whether claim b is at least as demanding as claim a.
func (j *judge) implies(a, b *term) bool {
	switch {
	case a.head == raises && b.head == raises:
		return subset(a.kids, b.kids, j.same)
	case a.is("==", 2) && b.is("==", 2), a.is("!=", 2) && b.is("!=", 2):
		return b.strict >= a.strict && (j.all(a.kids, b.kids) || j.same(a.kids[0], b.kids[1]) && j.same(a.kids[1], b.kids[0])) ||
			j.typed() && j.truth(a, b)
	case b.is("==", 2) && j.pinsDown(a, b):
		return true
	case a.isEquation():
		return j.typed() && j.truth(a, b)
	case a.is("<=", 2) && b.is("<", 2):
		return j.all(a.kids, b.kids)
	}
	return j.same(a, b) || j.tighter(a, b) || j.typed() && j.truth(a, b)
}

// typed reports whether the tests' language has no truthy values.
func (j *judge) typed() bool { return j.old.language != syntax.JS && j.old.language != syntax.Python }

// truth sees that x == true and x say the same, where x can only be a boolean.
func (j *judge) truth(a, b *term) bool {
	plain := func(t *term) *term {
		for i, kid := range t.kids {
			if t.isEquation() && (kid.hash == yes.hash || kid.hash == no.hash) {
				return relations(t.kids[1-i], (kid.hash == yes.hash) == (t.head == "=="), t.node)[0]
			}
		}
		return t
	}
	return (plain(a) != a || plain(b) != b) && j.same(plain(a), plain(b))
}

// pinsDown reports whether b gives an exact value to something that a only said was there.
func (j *judge) pinsDown(a, b *term) bool {
	for i, subject := range b.kids {
		value := b.kids[1-i]
		falsy := value.kind == literal && oneOf(value.head, "nil", "false", "0", `"`, "undefined") || value.is("list", 0)
		exact := value.kind == literal || value.head == "list"
		vague := a.is("holds", 1) && !falsy || a.is("fails", 1) && falsy || a.is("defined", 1) && !falsy ||
			a.is("!=", 2) && a.kids[1].hash == null.hash && value.hash != null.hash
		if exact && vague && j.same(a.kids[0], subject) {
			return true
		}
		if (a.is("closeto", 2) || a.is("almostequal", 2)) && j.same(a.kids[0], subject) && j.same(a.kids[1], value) {
			return true
		}
	}
	return false
}

// tighter reports whether b is a with a smaller tolerance, or a closer bound.
func (j *judge) tighter(a, b *term) bool {
	last := len(a.kids) - 1
	if a.head != b.head || len(b.kids) != last+1 || last < 1 || !j.all(a.kids[:last], b.kids[:last]) {
		return false
	}
	before, after, key := a.kids[last], b.kids[last], a.head
	if before.kind == pair && after.kind == pair && before.head == after.head {
		before, after, key = before.kids[0], after.kids[0], before.head
	}
	x, isNumber := before.number()
	y, stillNumber := after.number()
	switch {
	case !isNumber || !stillNumber:
		return false
	case last == 2 && oneOf(key, "closeto", "almostequal", "places"):
		return y > x
	case oneOf(key, "<", "<=", "delta", "abs", "rel", "rtol", "atol"), last == 2 && oneOf(key, "equals", "indelta"):
		return y < x
	}
	return false
}
