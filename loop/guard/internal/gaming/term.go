package gaming

import (
	"iter"
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// op is the shape of a term. The five grammars are lowered to these few
// shapes, so that each rule is written once.
type op uint8

const (
	opOther   op = iota
	opLiteral    // value
	opName       // text
	opMember     // object, and the member in text
	opIndex      // object, key
	opCall       // callee, arguments; a Rust macro's name ends in "!"
	opBinary     // left, right, and the operator in text
	opUnary      // operand, and the operator in text
	opList       // elements; text is "map" where bare keys are strings
	opPair       // key, value
	opText       // the pieces of an interpolated string
	opFunc       // body, and the name in text
	opClass      // members, and the name in text
	opIf         // condition, then, else: a statement, a ternary or a switch arm
	opBlock      // statements; text is "switch" where they are arms
	opReturn     // value
	opThrow      // value
	opAssign     // target, value, and the operator in text; ":=" declares
	opLoop       // header and body
	opTry        // body and handlers
	opImport     // the module in text, and the name that it binds in params
	opNote       // a decorator, annotation or attribute
)

// term is a node of the tree that all languages share.
type term struct {
	op     op
	text   string
	value  value
	kids   []*term
	params []string
	// notes decorate a function, a class or a Rust item.
	notes  []*term
	parent *term
	node   *syntax.Node
	line   int
	file   *source
	// bindings holds what is assigned to each name that this scope declares.
	bindings map[string][]*term
	// folded and place are caches.
	folded *value
	place  int
}

func (t *term) is(ops ...op) bool { return t != nil && slices.Contains(ops, t.op) }

func (t *term) kid(i int) *term {
	if t == nil || i < 0 || i >= len(t.kids) {
		return nil
	}
	return t.kids[i]
}

// position is t's index among its parent's kids, or -1 for a note.
func (t *term) position() int {
	if t.is(opNote) {
		return -1
	}
	if t.parent.kid(t.place) != t {
		for i, kid := range t.parent.kids {
			kid.place = i
		}
	}
	return t.place
}

// isKey reports whether t is the name of a field in a literal or of a keyword argument.
func (t *term) isKey() bool { return t.is(opName) && t.parent.is(opPair) && t == t.parent.kid(0) }

func (t *term) args() []*term {
	if !t.is(opCall) {
		return nil
	}
	return t.kids[1:]
}

// name is the last word of a name, a member or a call of either.
func (t *term) name() string {
	switch {
	case t.is(opName, opMember, opFunc, opClass):
		return t.text
	case t.is(opCall, opNote):
		return t.kid(0).name()
	}
	return ""
}

// receiver is the object of a method call.
func (t *term) receiver() *term {
	if t.is(opCall) && t.kid(0).is(opMember) {
		return t.kid(0).kid(0)
	}
	return nil
}

// walk visits terms in source order, and skips what lies under a refused one.
func (t *term) walk(visit func(*term) bool) {
	if t == nil {
		return
	}
	if t.file.meter.spend(1); !visit(t) {
		return
	}
	for _, note := range t.notes {
		note.walk(visit)
	}
	for _, kid := range t.kids {
		kid.walk(visit)
	}
}

// find lists the terms of the given shapes, from this one down.
func (t *term) find(ops ...op) []*term {
	var found []*term
	t.walk(func(n *term) bool {
		if n.is(ops...) {
			found = append(found, n)
		}
		return true
	})
	return found
}

func (t *term) contains(match func(*term) bool) bool {
	found := false
	t.walk(func(n *term) bool {
		found = found || match(n)
		return !found
	})
	return found
}

func (t *term) mentions(name string) bool {
	return t.contains(func(n *term) bool { return n.is(opName, opMember) && n.text == name })
}

// ancestors yields each enclosing term with its kid that leads down to t.
func (t *term) ancestors() iter.Seq2[*term, *term] {
	return func(yield func(*term, *term) bool) {
		for via := t; via != nil && via.parent != nil; via = via.parent {
			if t.file.meter.spend(1); !yield(via.parent, via) {
				return
			}
		}
	}
}

func (t *term) enclosing(ops ...op) *term {
	for up := range t.ancestors() {
		if up.is(ops...) {
			return up
		}
	}
	return nil
}

// statement is the largest expression or simple statement around t. For a
// condition, it is the condition alone.
func (t *term) statement() *term {
	for up, via := range t.ancestors() {
		if up.is(opBlock, opFunc, opClass, opIf, opLoop, opTry) {
			return via
		}
	}
	return t
}

// guards lists the conditions that t depends on inside its function.
func (t *term) guards() []*term {
	var conditions []*term
	for up, via := range t.ancestors() {
		if up.is(opFunc) {
			break
		}
		if via != up.kid(0) && (up.is(opIf) || up.isLogic()) {
			conditions = append(conditions, up.kid(0))
		}
	}
	return conditions
}

func (t *term) isLogic() bool { return t.is(opBinary) && (t.text == "&&" || t.text == "||") }

// leaves reports whether a branch ends by leaving its block.
func (t *term) leaves() bool {
	if t.is(opBlock) {
		return t.kid(len(t.kids) - 1).leaves()
	}
	return t.is(opReturn, opThrow) || t.is(opOther) && t.text == "jump"
}

// results lists what a function, or a part of one, can return.
func (t *term) results() []*term {
	var found []*term
	t.walk(func(n *term) bool {
		if n.is(opReturn) {
			found = append(found, n.kid(0).arms()...)
		}
		return n == t || !n.is(opFunc, opClass)
	})
	return found
}

// arms lists the values that a conditional expression chooses between.
func (t *term) arms() []*term {
	switch {
	case t == nil || t.is(opOther) && len(t.kids) == 0 && t.text == "":
		return nil
	case t.is(opIf):
		return append(t.kid(1).arms(), t.kid(2).arms()...)
	case t.is(opBlock) && t.text == "switch":
		var all []*term
		for _, arm := range t.kids {
			all = append(all, arm.arms()...)
		}
		return all
	case t.is(opBlock):
		return t.kid(len(t.kids) - 1).arms()
	}
	return []*term{t}
}

func (t *term) source() string {
	text := t.node.Text()
	t.file.meter.spend(len(text) >> 3)
	return text
}

var punctuation = strings.NewReplacer("'", `"`, ";", "", ",", "")

// spelling is the source without its layout, which a formatter may change.
func (t *term) spelling() string {
	if t == nil {
		return ""
	}
	return punctuation.Replace(strings.Join(strings.Fields(t.source()), ""))
}

func (t *term) statements() []*term {
	if t.is(opBlock) {
		return t.kids
	}
	if t == nil {
		return nil
	}
	return []*term{t}
}
