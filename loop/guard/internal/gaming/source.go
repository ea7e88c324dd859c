package gaming

import (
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

// shareSides lets the files of each language see each other's names.
func shareSides(files []*source) {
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
