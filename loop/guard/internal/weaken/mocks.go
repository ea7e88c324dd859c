package weaken

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/internal/syntax"
)

// mock is a place where something real is replaced.
type mock struct {
	site *node
	// name is a function or a class, and module a whole module.
	name, module string
}

var (
	moduleMock = lazyregexp.New(`^(jest|vi|(t\.)?mock|td)\.(mock|doMock|unstable_mockModule|setMock|module|replace)$`)
	memberMock = lazyregexp.New(`(^|\.)(spyOn\.mock(Return|Resolved|Rejected|Implementation)\w*|stub(\.\w+)?|replace|mock\.method|patch\.object|setattr)$`)
	targetMock = lazyregexp.New(`(^|\.)(patch|setattr)$`)
	stubbing   = lazyregexp.New(`^(Mockito\.|BDDMockito\.)?(when|given)\.(then|will)`)
	fakeSource = lazyregexp.New(`(?i)mock|fake|stub|dummy`)
)

func (s *suite) mocks() []mock {
	var found []mock
	s.root.Walk(func(n *node) bool {
		if n.Is("assignment", "assignment_expression", "assignment_statement") {
			target := unwrap(n.Child("left"))
			root, _, _ := strings.Cut(nameOf(target), ".")
			if _, outside := s.imports[root]; outside || target.Is("identifier") && n.Is("assignment_statement") && s.innermost(target) == s.root {
				found = append(found, mock{site: n, name: lastStep(nameOf(target))})
			}
		}
		if !n.Is(callKinds...) {
			return true
		}
		_, links := chain(n)
		var args []*node
		for _, step := range links {
			if args == nil {
				args = step.args
			}
		}
		switch name := dotted(links); {
		case moduleMock.MatchString(name) && isString(at(args, 0)):
			found = append(found, mock{site: n, module: stringValue(args[0])})
		case targetMock.MatchString(name) && isString(at(args, 0)):
			found = append(found, mock{site: n, name: lastStep(stringValue(args[0]))})
		case memberMock.MatchString(name) && isString(at(args, 1)) && !isString(args[0]) && (!strings.HasSuffix(name, "replace") || strings.HasPrefix(name, "sinon")):
			found = append(found, mock{site: n, name: stringValue(args[1])})
		case stubbing.MatchString(name):
			found = append(found, mock{site: n, name: lastStep(nameOf(at(args, 0)))})
		}
		return true
	})
	return found
}

// subjects names the functions whose results a test asserts on directly.
func (u *unit) subjects() map[string]*term {
	names := map[string]*term{}
	var visit func(*term, int)
	visit = func(t *term, depth int) {
		if t.kind == call && t.from != thisFile {
			names[t.head] = t
			if !oneOf(t.head, "len", "str", "String", "round", "sorted", "list", "stringify") {
				return
			}
		}
		for _, kid := range t.kids {
			if depth < maxInlining {
				visit(kid, depth+1)
			}
		}
	}
	for _, c := range u.checks {
		visit(c.claim, 0)
	}
	return names
}

// compareMocks reports a function that a test used to check and that is now replaced.
func (r *review) compareMocks(old, now *unit) {
	if r.mockBudget -= len(r.allMocks(old)) + len(r.allMocks(now)); r.mockBudget < 0 {
		return
	}
	subjects := old.subjects()
	had := map[mock]bool{}
	for _, m := range r.mocksOf(old) {
		had[mock{name: m.name, module: m.module}] = true
	}
	for _, m := range r.mocksOf(now) {
		for name, subject := range subjects {
			from := now.imports[name].from + now.imports[subject.from].from
			replaced := m.name == name || m.module != "" && strings.HasPrefix(from, ".") && sameModule(from, m.module)
			if replaced && !had[mock{name: m.name, module: m.module}] {
				r.added(now.suite, m.site, Mocked, "The code that "+old.title()+" checks is now replaced by a mock, so the test no longer runs it.")
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(subjects)) {
		before, after := old.imports[name], now.imports[name]
		if after.node != nil && fakeSource.MatchString(after.from) && !fakeSource.MatchString(before.from) {
			r.added(now.suite, after.node, Mocked, name+" is now imported from a stand-in, so the tests no longer run the real one.")
		}
	}
}

var (
	assertingName = lazyregexp.New(`^(assert\w*|require|expect|Assert(ions)?)$`)
	nodeLibrary   = lazyregexp.New(`^(node:)?(assert|test)(/strict)?$`)
)

// compareLibraries reports assertions that came from a library, and now come from other code.
func (r *review) compareLibraries(old, now *suite) {
	isLibrary := func(from string) bool {
		return nodeLibrary.MatchString(from) || layout.IsTestLibrary(strings.TrimPrefix(strings.TrimPrefix(from, "import"), "static")) && !strings.HasPrefix(from, ".")
	}
	for _, name := range slices.Sorted(maps.Keys(now.imports)) {
		if after := now.imports[name]; assertingName.MatchString(name) && isLibrary(old.imports[name].from) && !isLibrary(after.from) && old.language != syntax.Rust {
			r.added(now, after.node, Bypassed, name+" no longer comes from its library, so assertions that use it may prove nothing.")
		}
	}
}

func sameModule(a, b string) bool {
	return strings.TrimSuffix(a, path.Ext(path.Base(a))) == strings.TrimSuffix(b, path.Ext(path.Base(b)))
}

func (r *review) allMocks(u *unit) []mock {
	all, known := r.mocks[u.suite]
	if !known {
		all = u.mocks()
		r.mocks[u.suite] = all
	}
	return all
}

// mocksOf lists the mocks in a test, and those of its file that stand in no test.
func (r *review) mocksOf(u *unit) []mock {
	var found []mock
	for _, m := range r.allMocks(u) {
		shared := contains(cmp.Or(m.site.Ancestor(classKinds...), u.root), u.node)
		for up := m.site; up != nil && shared; up = up.Parent {
			group := up.Is("call_expression") && jsGroupCall.MatchString(nameOf(up))
			helper := up.Is(functionKinds...) && functionName(up) != "" && !isSetUp(up) && !u.mentions(functionName(up)) && !strings.Contains(statementOf(up).Text(), "autouse")
			shared = !u.declarations[up] && !helper && (!group || contains(up, u.node))
		}
		if shared || contains(u.node, m.site) {
			found = append(found, m)
		}
	}
	return found
}
