package guard

import (
	"sync"

	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/internal/syntax"
)

// Guard judges changes to one base. It is safe for concurrent use if the base is.
type Guard struct {
	base  Tree
	rules Rules

	// Each of these reads the base when it is first needed.
	paths        func() []string
	called       func() *callGraph
	subjects     func() map[string]bool
	scenarios    func() *scenarioIndex
	runsDoctests func() bool
	dataNames    func() *nameIndex
	productNames func() *nameIndex
	links        func() map[string]string
	pathedTests  func() map[string]bool
	folded       func() map[string]string
	importers    map[syntax.Language]func() *importIndex
	reported     map[string]bool

	// These cache what is known of single files and folders.
	roles, ownRoles, modules, folders sync.Map
}

// New returns a guard for base. It reads nothing until it is asked.
func New(base Tree, rules Rules) *Guard {
	g := &Guard{base: base, rules: rules, reported: map[string]bool{}, importers: map[syntax.Language]func() *importIndex{}}
	g.paths = sync.OnceValue(func() []string { return base.Paths() })
	g.called = sync.OnceValue(g.followCalls)
	g.subjects = sync.OnceValue(g.findSubjects)
	g.scenarios = sync.OnceValue(g.indexScenarios)
	g.runsDoctests = sync.OnceValue(g.findDoctestRunner)
	g.dataNames = sync.OnceValue(func() *nameIndex { return g.indexNames(true) })
	g.productNames = sync.OnceValue(func() *nameIndex { return g.indexNames(false) })
	g.links = sync.OnceValue(g.indexLinks)
	g.pathedTests = sync.OnceValue(g.findPathedTests)
	g.folded = sync.OnceValue(g.indexFolded)
	for _, language := range []syntax.Language{syntax.Go, syntax.JS, syntax.Python, syntax.Java} {
		g.importers[language] = sync.OnceValue(func() *importIndex { return g.indexImports(language) })
	}
	for _, file := range rules.TestFiles {
		g.reported[file] = true
	}
	return g
}

// Protected lists the files of the base that are protected, wholly or partly.
func (g *Guard) Protected() []Protection {
	var list []Protection
	for _, file := range g.paths() {
		if role := g.roleOf(file); role.Role != layout.Product {
			list = append(list, Protection{Path: file, Reason: role.Reason})
		} else if parts := g.testPartsOf(file); parts != "" {
			list = append(list, Protection{Path: file, Reason: parts, Partly: true})
		}
	}
	return list
}

// Protects reports whether the whole file is protected. The base need not have
// it, but Split may then protect more, once it sees the content.
func (g *Guard) Protects(path string) bool { return g.roleOf(path).Role != layout.Product }

// testPartsOf names the test parts of a product file of the base, or returns "".
func (g *Guard) testPartsOf(file string) string {
	facts := g.factsOf(file, nil)
	language := syntax.LanguageOf(file)
	possible := mixed.IsManifest(file) || language == syntax.Rust || language == syntax.JS && g.called().vitest || facts.Doctests || facts.InlineTests
	if !possible || g.listed(g.rules.Unprotect, file) {
		return ""
	}
	return mixed.Describe(file, g.read(file), facts)
}

// remember computes an answer once for each key, or twice in a race.
func remember[T any](cache *sync.Map, key string, answer func() T) T {
	known, ok := cache.Load(key)
	if !ok {
		known = answer()
		cache.Store(key, known)
	}
	return known.(T)
}
