package gaming

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// source is one lowered file with its names resolved.
type source struct {
	path     string
	language syntax.Language
	parsed   *syntax.File
	root     *term
	// tests holds the inline tests, which are taken out of root.
	tests   []*term
	imports map[string]string
	// stores are by table, and mentions by name.
	stores   map[string][]store
	mentions map[string][]*term
	// declared holds the names that any scope declares, and shared those that a Python function calls global.
	declared map[string]bool
	shared   map[scopedName]bool
	// evaluated marks a string of the file that is run as code.
	evaluated bool
	// exported names the default export.
	exported string
	tooDeep  []*syntax.Node
	side     *side
	meter    *meter
	// The rest are caches.
	fields      map[*term]map[string]*term
	summaries   map[*term]summary
	soleResults map[*term]*term
	hooked      map[string]bool
}

type scopedName struct {
	scope *term
	name  string
}

// side is what the files of one language share, before or after the change: a constant may be put in any of them.
type side struct {
	bindings map[string][]*term
	// callers are by the function that they call.
	callers map[string][]string
}

func newSide() *side { return &side{map[string][]*term{}, map[string][]string{}} }

func join(files []*source) {
	sides := map[syntax.Language]*side{}
	for _, file := range files {
		if sides[file.language] == nil {
			sides[file.language] = newSide()
		}
		shared := sides[file.language]
		for name, assigned := range file.root.bindings {
			if shared.bindings[name] == nil {
				shared.bindings[name] = assigned
			}
		}
		for name, callers := range file.side.callers {
			shared.callers[name] = append(shared.callers[name], slices.Compact(callers)...)
		}
		file.side = shared
	}
}

// load returns nil for a file that is not source code.
func load(path string, content []byte, effort *meter) *source {
	parsed := syntax.Parse(path, content)
	if parsed == nil {
		return nil
	}
	s := &source{
		path: path, language: parsed.Language, parsed: parsed, side: newSide(), meter: effort,
		imports: map[string]string{}, stores: map[string][]store{}, mentions: map[string][]*term{}, declared: map[string]bool{},
		shared: map[scopedName]bool{}, fields: map[*term]map[string]*term{}, summaries: map[*term]summary{}, soleResults: map[*term]*term{},
	}
	s.root = (&lowerer{file: s}).lower(parsed.Root)
	s.root.bindings = map[string][]*term{}
	s.root.walk(s.declare)
	return s
}

// loadProduct is load without the file's inline tests.
func loadProduct(path string, content []byte, effort *meter) *source {
	s := load(path, content, effort)
	s.setAside((*term).isInlineTest)
	return s
}

// setAside moves inline tests out of the tree.
func (s *source) setAside(isTest func(*term) bool) {
	if s == nil {
		return
	}
	s.root.walk(func(t *term) bool {
		if t.is(opBlock, opClass) {
			t.kids = slices.DeleteFunc(t.kids, func(kid *term) bool {
				inline := isTest(kid)
				if inline {
					s.tests = append(s.tests, kid)
				}
				return inline
			})
		}
		return true
	})
}

func (t *term) isInlineTest() bool {
	switch t.file.language {
	case syntax.Rust:
		return t.is(opFunc, opClass) && slices.ContainsFunc(t.notes, marksRustTest)
	case syntax.JS:
		return t.is(opIf) && t.parent == t.file.root && t.kid(0).name() == "vitest" && t.kid(0).kid(0).name() == "import.meta"
	case syntax.Python:
		named := t.is(opFunc) && strings.HasPrefix(t.text, "test_") || t.is(opClass) && strings.HasPrefix(t.text, "Test")
		return named && t.parent == t.file.root && t.contains(func(n *term) bool { return n.is(opCall) && strings.HasPrefix(n.name(), "assert") })
	default:
		return false
	}
}

var rustTestMark = lazyregexp.New(`^#\[(cfg\((all\()?test\b|(\w+::)*(test|rstest|test_case|bench)\b)`)

func marksRustTest(note *term) bool {
	return note.file.language == syntax.Rust && rustTestMark.MatchString(note.node.Text())
}

func (t *term) inRustTest() bool {
	for up := range t.ancestors() {
		if slices.ContainsFunc(up.notes, marksRustTest) {
			return true
		}
	}
	return false
}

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

func (t *term) statements() []*term {
	if t.is(opBlock) {
		return t.kids
	}
	if t == nil {
		return nil
	}
	return []*term{t}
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
