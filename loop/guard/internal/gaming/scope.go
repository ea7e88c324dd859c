package gaming

import (
	"cmp"

	"truegreen/loop/internal/syntax"
)

func (s *source) declare(t *term) bool {
	s.noteStore(t)
	if t.is(opName, opFunc) && t.node != nil && t.node.Parent.Is("export_statement") && t.node.Parent.Children[1].Is("default") {
		t.text = cmp.Or(t.text, "default")
		s.exported = t.text
	}
	switch t.op {
	case opName, opMember:
		s.mentions[t.text] = append(s.mentions[t.text], t)
		if t.parent.is(opOther) && oneOf(t.parent.text, "global_statement nonlocal_statement") {
			s.shared[scopedName{t.scope(), t.text}] = true
		}
	case opCall:
		if caller := t.enclosing(opFunc); caller.name() != "" && !t.inRustTest() {
			s.side.callers[t.name()] = append(s.side.callers[t.name()], caller.text)
		}
	case opImport:
		s.imports[t.params[0]] = t.text
	case opFunc:
		t.bindings = map[string][]*term{}
		for _, name := range t.params {
			t.bindings[name], s.declared[name] = []*term{nil}, true
		}
		if t.text != "" && !t.parent.is(opAssign) {
			t.scope().bind(t.text, t)
			s.declared[t.text] = true
		}
	case opAssign:
		s.declareAssigned(t)
	default:
	}
	return true
}

func (s *source) declareAssigned(t *term) {
	target, assigned := t.kid(0), t.kid(1)
	if t.text != "=" && t.text != ":=" {
		assigned = nil
	}
	if target.name() == "exports" && assigned.is(opName) {
		s.exported = assigned.text
	}
	switch {
	case target.is(opMember):
		s.root.bind(target.text, assigned)
	case target.is(opName):
		t.declaringScope(target.text).bind(target.text, assigned)
	case target.is(opList, opOther):
		// Of a, err := f(), the first name holds the result; a pattern's names hold members.
		for i, name := range target.find(opName) {
			var part *term
			key := name
			if name.parent.text == "pair_pattern" {
				if key = name.parent.kid(0); key == name {
					continue
				}
			}
			if target.is(opOther) && assigned != nil {
				part = &term{op: opMember, text: key.text, kids: []*term{assigned}, file: s, parent: t, node: t.node}
			} else if i == 0 && s.language == syntax.Go {
				part = assigned
			}
			t.declaringScope(name.text).bind(name.text, part)
		}
	}
}

func (t *term) declaringScope(name string) *term {
	scope := t.scope()
	if t.node.Is("static_item") {
		return t.file.root
	}
	t.file.declared[name] = t.file.declared[name] || t.text == ":="
	if t.text == ":=" || t.file.language == syntax.Python && !t.file.shared[scopedName{scope, name}] {
		return scope
	}
	if owner := scope.owner(name); owner != nil {
		return owner
	}
	return t.file.root
}

// scope is the enclosing function, or the file. Classes share the file's.
func (t *term) scope() *term {
	if fn := t.enclosing(opFunc); fn != nil {
		return fn
	}
	return t.file.root
}

func (t *term) bind(name string, assigned *term) {
	t.bindings[name] = append(t.bindings[name], assigned)
}

// owner is the scope that declares a name as seen from t, or nil.
func (t *term) owner(name string) *term {
	for scope := t; scope != nil; scope = scope.parent {
		t.file.meter.spend(1)
		if _, ok := scope.bindings[name]; ok {
			return scope
		}
	}
	return nil
}
