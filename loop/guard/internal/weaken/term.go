package weaken

import (
	"hash/fnv"
	"strconv"
)

type termKind byte

const (
	compound termKind = iota // An operator, a list or a relation.
	literal
	variable // A parameter or a loop's variable, which a test can rename.
	name     // Something declared outside the test's file.
	call     // Its first child is the receiver.
	pair     // Its head is the key.
	member
)

// term is what an expression means, with local variables replaced by their
// values. Terms share children, so compare them by hash before walking them.
type term struct {
	kind termKind
	head string
	kids []*term
	hash uint64
	node *node
	// from is the package or module of a call, or thisFile.
	from string
	// result is what a helper of several statements returns.
	result *term
	strict strictness
	// stored marks a value that reached its use through a variable.
	stored bool
}

// thisFile is where a call of the test file's own helper is from.
const thisFile = "."

// strictness ranks ways to compare for equality. Zero is a library's usual way.
type strictness int

const (
	coercing strictness = -1
	exacting strictness = 1
)

func newTerm(kind termKind, head string, n *node, kids ...*term) *term {
	hashes := make([]uint64, len(kids))
	for i, kid := range kids {
		hashes[i] = kid.hash
	}
	return &term{kind: kind, head: head, kids: kids, hash: hashOf(kind, head, hashes), node: n}
}

func hashOf(kind termKind, head string, kids []uint64) uint64 {
	text := append([]byte{byte(kind)}, head...)
	for _, kid := range kids {
		text = strconv.AppendUint(append(text, 0), kid, 36)
	}
	sum := fnv.New64a()
	_, _ = sum.Write(text) // A hash takes any input.
	return sum.Sum64()
}

var (
	nothing = newTerm(compound, "", nil)
	null    = newTerm(literal, "nil", nil)
	yes     = newTerm(literal, "true", nil)
	no      = newTerm(literal, "false", nil)
)

func (t *term) is(head string, arity int) bool {
	return t.kind == compound && t.head == head && len(t.kids) == arity
}

func (t *term) isEquation() bool { return t.is("==", 2) || t.is("!=", 2) }

// each visits a term and those below it, once each.
func (t *term) each(visit func(*term)) {
	seen := map[*term]bool{}
	var walk func(*term)
	walk = func(t *term) {
		if !seen[t] {
			seen[t] = true
			visit(t)
			for _, kid := range t.kids {
				walk(kid)
			}
		}
	}
	walk(t)
}

// literals lists the values that a term is built from, in order.
func literals(terms ...*term) []string {
	var values []string
	for _, t := range terms {
		t.each(func(t *term) {
			if t.kind == literal {
				values = append(values, t.head)
			}
		})
	}
	return values
}

// number returns the value of a numeric literal.
func (t *term) number() (float64, bool) {
	value, err := strconv.ParseFloat(t.head, 64)
	return value, err == nil && t.kind == literal
}
