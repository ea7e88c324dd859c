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
		return j.product.renames(a.head, b.head) || j.realiased(a.head, b.head)
	case call:
		return j.sameCall(a, b)
	case member, pair:
		return j.sameField(a, b) && j.all(a.kids, b.kids)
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

// realiased reports whether an import only goes by another lower-case name.
func (j *judge) realiased(old, now string) bool {
	before := j.old.imports[old]
	return before.node != nil && before.from == j.now.imports[now].from && j.renamedLocally(old, now) && old == strings.ToLower(old)
}

// sameField compares the names of two members, or the keys of two pairs.
func (j *judge) sameField(a, b *term) bool {
	if a.head == b.head || j.product.renames(a.head, b.head) {
		return true
	}
	ownField := (a.kind == pair || a.kids[0].kind == variable) && !a.node.Is("pair", "keyword_argument")
	// A function's results, which are named by their place, move when it gains one.
	isResult := a.kind == member && strings.HasPrefix(a.head+b.head, "#") && a.kids[0].kind == call
	return ownField && j.renamedLocally(a.head, b.head) || isResult && j.product.reshapes(a.kids[0].head)
}

func (j *judge) renamedLocally(old, now string) bool {
	return !j.now.mentions(old) && !j.old.mentions(now)
}

// tolerances are the calls whose arguments loosen an expectation.
var tolerances = lazyregexp.New(`(?i)approx|close|within|offset|any|containing|matching|round|Equate|Ignore`)

func (j *judge) sameCall(a, b *term) bool {
	local := a.from == thisFile
	if local != (b.from == thisFile) {
		// A helper can move to or from another file, but a stand-in cannot take the product's place.
		return a.head == b.head && (local || j.product.removes(a.head)) && j.all(a.kids[1:], b.kids[1:])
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
	case j.product.reshapes(a.head) || a.head != b.head || local:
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
