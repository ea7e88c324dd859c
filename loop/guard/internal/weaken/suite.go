package weaken

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// suite is one version of a file of tests or helpers.
type suite struct {
	path     string
	language syntax.Language
	source   []byte
	root     *node
	broken   bool

	definitions map[string][]*definition
	// scoped holds the same definitions by their scope too.
	scoped    map[scopedName][]*definition
	functions map[string][]*node
	imports   map[string]imported
	macros    map[string]bool
	// declarations are the tests, and bodies their functions.
	declarations, bodies map[*node]bool
	// followed are the helpers that were read as part of a test.
	followed map[*node]bool
	// budget is how many more calls may be followed.
	budget int

	// labels caches whether a table's column only names its rows.
	labels map[scopedName]bool

	units   []*unit
	hazards []hazard
	shared  map[string]*term
	words   map[string]bool
}

// unit is a test, a helper that no test in its file calls, or the rest of the file.
type unit struct {
	*suite
	name   string
	isTest bool
	node   *node
	// function is the code that runs, and outer what surrounds its declaration.
	function *node
	outer    context
	checks   []*check
	// marks keep the test from running, or turn its failure into a pass.
	marks []mark
	names map[string]bool
}

type mark struct {
	*term
	site *node
}

// maxFollowed bounds the work on a file whose helpers call each other many times over.
const maxFollowed = 20000

// maxDepth bounds the work on each node, much of which looks at its ancestors.
const maxDepth = 600

func depthOf(n *node) int {
	depth := 0
	for level := []*node{n}; len(level) > 0; depth++ {
		var below []*node
		for _, n := range level {
			below = append(below, n.Children...)
		}
		level = below
	}
	return depth
}

func readSuite(path string, source []byte) *suite {
	s := &suite{
		path: path, source: source, budget: maxFollowed,
		definitions: map[string][]*definition{}, functions: map[string][]*node{}, imports: map[string]imported{}, macros: map[string]bool{},
		scoped: map[scopedName][]*definition{}, labels: map[scopedName]bool{},
		declarations: map[*node]bool{}, bodies: map[*node]bool{}, followed: map[*node]bool{},
	}
	file := parse(path, source)
	if file == nil || depthOf(file.Root) > maxDepth {
		s.broken = true
		return s
	}
	s.language, s.root, s.broken, s.words = file.Language, file.Root, file.Broken, wordsOf(file.Root)
	s.index()
	top := s.topFrame()
	top.findTests()
	for _, u := range s.units {
		s.declarations[u.node], s.bodies[u.function] = true, true
	}
	delete(s.bodies, nil)
	for _, u := range s.units {
		(&walker{frame: top, unit: u}).run(top, u.function, u.outer, nil)
	}
	rest := &unit{suite: s, name: path, node: s.root}
	(&walker{frame: top, unit: rest}).children(s.root, context{})
	s.units = append(s.units, rest)
	s.readHelpers(top)
	s.findHazards(top, rest)
	s.shared = top.sharedValues()
	return s
}

// readHelpers reads the functions that only other files, or the runner, call.
func (s *suite) readHelpers(top *frame) {
	for _, function := range s.root.Find(functionKinds...) {
		name := functionName(function)
		if name == "" || s.bodies[function] || s.followed[function] || function.Ancestor(functionKinds...) != nil || name == "TestMain" {
			continue
		}
		helper := &unit{suite: s, name: name, node: statementOf(function), function: function}
		(&walker{frame: top, unit: helper}).run(top, function, context{}, nil)
		s.units = append(s.units, helper)
	}
}

var rustCallMacro = lazyregexp.New(`\b((debug_|prop_)?assert(_eq|_ne)?|panic|unreachable)!\s*\(|\bvec!\s*\[`)

// parse reads Rust's assertion macros as calls, since the grammar leaves a
// macro's arguments as bare tokens. Offsets stay those of the source.
func parse(path string, source []byte) *syntax.File {
	if syntax.LanguageOf(path) != syntax.Rust {
		return syntax.Parse(path, source)
	}
	plain := rustCallMacro.ReplaceAllFunc(source, func(macro []byte) []byte {
		return bytes.Replace(bytes.Replace(macro, []byte("vec!"), []byte("    "), 1), []byte("!"), []byte(" "), 1)
	})
	return syntax.Parse(path, plain)
}

func wordsOf(n *node) map[string]bool {
	words := map[string]bool{}
	n.Walk(func(n *node) bool {
		if len(n.Children) == 0 && n.Named && !n.IsComment() {
			words[n.Text()] = true
		}
		return true
	})
	return words
}

// mentions reports whether a name occurs in the unit.
func (u *unit) mentions(name string) bool { return u.vocabulary()[name] }

func (u *unit) vocabulary() map[string]bool {
	if u.names == nil {
		u.names = wordsOf(u.node)
	}
	return u.names
}

// text returns a node's source as it was written.
func (s *suite) text(n *node) string { return string(s.source[n.Start:n.End]) }

func (s *suite) addTest(name string, declaration, function *node, outer context, marks []mark) *unit {
	u := &unit{suite: s, name: name, isTest: true, node: declaration, function: function, outer: outer, marks: slices.Clone(marks)}
	s.units = append(s.units, u)
	return u
}

func markAt(site *node, key string) mark { return mark{newTerm(compound, key, site), site} }

// findTests lists the tests that the file's runner would collect.
func (f *frame) findTests() {
	switch f.language {
	case syntax.Go:
		f.goTests()
	case syntax.Python:
		f.pythonTests(f.root, "", context{}, nil)
	case syntax.JS:
		f.jsTests(f.root, "", context{}, nil)
	case syntax.Java:
		f.javaTests(f.root, "", nil)
	case syntax.Rust:
		f.rustTests(f.root, nil)
	}
}

// declares reports whether the unit has a variable of this name.
func (u *unit) declares(name string) bool {
	all := u.definitions[name]
	i := sort.Search(len(all), func(i int) bool { return all[i].name.Start >= u.node.Start })
	return i < len(all) && contains(u.node, all[i].name)
}

func (u *unit) title() string {
	switch {
	case u.node == u.root:
		return "this file"
	case strings.Contains(u.name, " "):
		return `"` + u.name + `"`
	}
	return u.name
}
