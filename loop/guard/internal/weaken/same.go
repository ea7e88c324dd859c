package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// judge decides whether a new test's terms mean what an old test's did.
type judge struct {
	old, now *unit
	product  *Product
	known    map[[2]uint64]bool
}

func (r *review) judge(old, now *unit) *judge {
	return &judge{old: old, now: now, product: r.product, known: map[[2]uint64]bool{}}
}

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
	case a.is("==", 2) || a.is("!=", 2):
		return j.typed() && j.truth(a, b)
	case a.is("<=", 2) && b.is("<", 2):
		return j.all(a.kids, b.kids)
	}
	return j.same(a, b) || j.tighter(a, b) || j.typed() && j.truth(a, b)
}

func (j *judge) typed() bool { return j.old.language != "js" && j.old.language != "python" }

// truth sees that x == true and x say the same, where x can only be a boolean.
func (j *judge) truth(a, b *term) bool {
	plain := func(t *term) *term {
		for i, kid := range t.kids {
			if (t.is("==", 2) || t.is("!=", 2)) && (kid.hash == yes.hash || kid.hash == no.hash) {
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

func subset(few, many []*term, same func(a, b *term) bool) bool {
	unchanged := make(map[uint64]bool, len(many))
	for _, b := range many {
		unchanged[b.hash] = true
	}
	for _, a := range few {
		if !unchanged[a.hash] && !slices.ContainsFunc(many, func(b *term) bool { return same(a, b) }) {
			return false
		}
	}
	return true
}

func (j *judge) all(a, b []*term) bool { return slices.EqualFunc(a, b, j.same) }

// same allows for renamed variables, for a product whose names or signatures
// changed, and for set-up that was repaired.
func (j *judge) same(a, b *term) bool {
	if a.hash == b.hash {
		return true
	}
	key := [2]uint64{a.hash, b.hash}
	result, seen := j.known[key]
	if !seen {
		result = j.compare(a, b)
		j.known[key] = result
	}
	return result
}

func (j *judge) compare(a, b *term) bool {
	if isScratch(b) && (b.stored || b.kind == variable || slices.Contains(literals(b), a.head)) && a.kind != compound {
		return true
	}
	if (a.result == nil) != (b.result == nil) && j.same(cmp.Or(a.result, a), cmp.Or(b.result, b)) {
		return true
	}
	if qualifies(a, b) || qualifies(b, a) {
		return true
	}
	if a.kind != b.kind {
		return false
	}
	switch a.kind {
	case literal:
		return false
	case variable:
		return !j.now.declares(a.head) && !j.old.declares(b.head)
	case name:
		return j.product.renames(a.head, b.head) || j.old.imports[a.head].node != nil && j.old.imports[a.head].from == j.now.imports[b.head].from && j.renamedLocally(a.head, b.head) && isLower(a.head)
	case call:
		return j.sameCall(a, b)
	case member, pair:
		ownField := a.kind == pair || a.kids[0].kind == variable
		return (a.head == b.head || j.product.renames(a.head, b.head) || ownField && j.renamedLocally(a.head, b.head) && !a.node.Is("pair", "keyword_argument") ||
			a.kind == member && strings.HasPrefix(a.head+b.head, "#") && a.kids[0].kind == call && j.product.resigns(a.kids[0].head)) && j.all(a.kids, b.kids)
	default:
		if a.head == "list" && b.head == "list" && len(a.kids) > 0 && a.kids[0].kind == pair {
			grown := len(b.kids) == len(a.kids) || a.stored && !a.node.Is("dictionary", "object") || j.onlyNewFields(a, b)
			return grown && subset(a.kids, b.kids, j.same)
		}
		return a.head == b.head && j.all(a.kids, b.kids)
	}
}

// qualifies reports whether a is b reached through a name that only b's file imports.
func qualifies(a, b *term) bool {
	return a.kind == member && b.kind == name && a.head == b.head && a.kids[0].kind == name && spelling(a.node) == spelling(b.node)
}

// onlyNewFields reports whether b adds to a only fields that the product gained.
func (j *judge) onlyNewFields(a, b *term) bool {
	return !slices.ContainsFunc(b.kids, func(field *term) bool {
		return !slices.ContainsFunc(a.kids, func(old *term) bool { return old.head == field.head }) && !j.product.adds(field.head)
	})
}

func isLower(word string) bool { return word == strings.ToLower(word) }

func (j *judge) renamedLocally(old, now string) bool {
	return !j.now.mentions(old) && !j.old.mentions(now)
}

// tolerances are the calls whose arguments loosen an expectation.
var tolerances = lazyregexp.New(`(?i)approx|close|within|offset|any|containing|matching|round|Equate|Ignore`)

func (j *judge) sameCall(a, b *term) bool {
	local := a.from == "."
	if local != (b.from == ".") {
		// A helper can move to or from another file, but a stand-in cannot take the product's place.
		return a.head == b.head && (local || j.product.moved(a.head)) && j.all(a.kids[1:], b.kids[1:])
	}
	gone := !j.now.words[a.head] && !j.old.words[b.head]
	if a.head != b.head && (!local || !gone) && !j.product.replaces(a.head, b.head, gone) {
		return false
	}
	switch before, after := literals(a.kids...), literals(b.kids...); {
	case j.all(a.kids, b.kids), sameOwner(a, b) && j.all(a.kids[1:], b.kids[1:]):
		return true
	case tolerances.MatchString(a.head):
		return j.tighter(a, b)
	case a.head == "range" && len(a.kids) == len(b.kids) && len(after) > 0:
		return j.tighter(newTerm(compound, "<", nil, b.kids...), newTerm(compound, "<", nil, a.kids...))
	case j.product.resigns(a.head) || a.head != b.head || local:
		reshaped := len(a.kids) != len(b.kids) || len(before) != len(after) || slices.Equal(before, after) && (len(before) > 0 || j.product != nil)
		return reshaped && (subsequence(before, after, identical) || subsequence(after, before, identical) && len(b.kids) < len(a.kids)) ||
			j.product != nil && slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after)))
	}
	// Set-up that was given more to work with.
	return a.stored && len(b.kids) > len(a.kids) && subsequence(a.kids, b.kids, j.same)
}

// sameOwner reports whether two calls are made on one name, which only one of the files imports.
func sameOwner(a, b *term) bool {
	return a.from != "" && b.kids[0].kind == name && b.kids[0].head == a.from || b.from != "" && a.kids[0].kind == name && a.kids[0].head == b.from
}

var scratchName = lazyregexp.New(`^(TempDir|MkdirTemp|CreateTemp|tmp_path|tmpdir|tempdir|mkdtemp(Sync)?|TemporaryDirectory|createTemp(Directory|File)|temp_dir|newFolder)$`)

// isScratch reports whether a value is a temporary folder, or a path in one.
func isScratch(t *term) bool {
	if scratchName.MatchString(t.head) && t.kind != literal {
		return true
	}
	joins := t.kind == call && oneOf(t.head, "Join", "join", "str", "path", "resolve") || t.is("/", 2) || t.is("+", 2)
	return joins && slices.ContainsFunc(t.kids, func(kid *term) bool { return kid.head != "+" && isScratch(kid) })
}

var verdictField = lazyregexp.New(`(?i)^(skip|todo|only|ignore|disabled|xfail|marks|broken)`)

// sameRow lets a table grow a column, unless that column takes a row out of the test.
func (j *judge) sameRow(a, b *term) bool {
	if a.head != "list" || b.head != "list" {
		return j.same(a, b)
	}
	if len(b.kids) > 0 && b.kids[len(b.kids)-1].kind == pair && (len(a.kids) == 0 || a.kids[0].kind == pair || b.kids[len(b.kids)-1].head == "marks") {
		return subset(a.kids, b.kids, j.same) && !slices.ContainsFunc(b.kids, func(cell *term) bool {
			fresh := cell.kind == pair && !slices.ContainsFunc(a.kids, func(old *term) bool { return j.same(old, cell) })
			return fresh && cell.kids[0].hash != no.hash && (verdictField.MatchString(cell.head) || j.old.mentions(cell.head))
		})
	}
	// A row may gain names for its cells.
	values := make([]*term, len(b.kids))
	for i, cell := range b.kids {
		if values[i] = cell; cell.kind == pair && len(a.kids) > 0 && a.kids[0].kind != pair {
			values[i] = cell.kids[0]
		}
	}
	return subsequence(a.kids, values, j.same)
}

// difference narrows two terms down to the smallest parts that hold all that differs.
func (j *judge) difference(a, b *term) (*node, *node) {
	if a.kind == b.kind && a.head == b.head && len(a.kids) == len(b.kids) {
		var differing []int
		for i := range a.kids {
			if !j.same(a.kids[i], b.kids[i]) {
				differing = append(differing, i)
			}
		}
		if len(differing) == 1 || len(differing) > 1 && spelling(a.node) == spelling(b.node) {
			old, now := j.difference(a.kids[differing[0]], b.kids[differing[0]])
			// A value that came through a variable on one side only cannot be swapped in place.
			if old != nil && now != nil && a.node != nil && b.node != nil && contains(a.node, old) == contains(b.node, now) {
				return old, now
			}
		}
	}
	return a.node, b.node
}
