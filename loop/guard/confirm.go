package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/internal/syntax"
)

var declaresTests = lazyregexp.New(`(?m)^\s*(async )?def test|^\s*class \w+\(.*Test|^\s*(await )?(describe|it|test|suite)[.(]|@\w*Test\b|def load_tests`)

// confirms decides whether a file that is named like a test's, or lies in a
// folder that is, really is one.
func (g *Guard) confirms(file string, guess layout.Guess, content func() []byte) bool {
	folder := layout.TestFolder(file)
	switch {
	case folder != "" && g.isTestFolder(folder):
		// A Go package can be imported from anywhere, so it takes its importers to tell.
		return syntax.LanguageOf(file) != syntax.Go || !g.usedByProduct(file)
	case guess.Role == layout.Test && !g.has(file):
		return declaresTests.Match(content()) || bytes.Contains(content(), []byte("assert")) && syntax.LanguageOf(file) == syntax.JS
	case guess.Role == layout.Test:
		return declaresTests.Match(content()) && !g.usedByProduct(file) || g.runsAsScript(file, content())
	case folder != "":
		return false
	}
	// All else that is unsure lies in a folder named scenarios.
	top := file[:strings.Index("/"+file, "/scenarios/")] + "scenarios"
	if isSource(file) { // It is what the scenarios work on, unless the folder is a package itself.
		return strings.Contains(file, "/fixtures/") && g.holdsScenarios(top)
	}
	return path.Ext(file) != ".md" && g.holdsScenarios(top) || strings.Contains(file, "/fixtures/")
}

// runsAsScript reports whether a file such as test.js asserts without declaring tests.
func (g *Guard) runsAsScript(file string, content []byte) bool {
	return bytes.Contains(content, []byte("assert")) && len(g.importersOf(file)) == 0
}

// holdsScenarios tells a folder of scenarios from a package of that name.
func (g *Guard) holdsScenarios(folder string) bool {
	return !g.holdsSource(folder) && (path.Dir(folder) == path.Clean(g.rules.Project) || !g.insideSource(folder))
}

func (g *Guard) holdsSource(folder string) bool {
	return remember(&g.folders, "source in "+folder, func() bool {
		return slices.ContainsFunc(g.under(folder), func(file string) bool { return path.Dir(file) == folder && isSource(file) })
	})
}

// insideSource reports whether a folder lies within a package's source, not beside it.
func (g *Guard) insideSource(folder string) bool {
	return g.has(path.Join(path.Dir(folder), "__init__.py")) ||
		slices.ContainsFunc(layout.Folders(folder), func(name string) bool { return name == "src" || name == "lib" || name == "app" })
}

// isTestFolder tells tests/ from a product's package with such a name, like django/test or api/spec.
func (g *Guard) isTestFolder(folder string) bool {
	return remember(&g.folders, "tests in "+folder, func() bool {
		name, files := strings.ToLower(path.Base(folder)), g.under(folder)
		holds := func(wanted func(string) bool) bool { return slices.ContainsFunc(files, wanted) }
		namedTest := func(file string) bool { return layout.Of(file).Role == layout.Test }
		declares := func(file string) bool {
			return syntax.LanguageOf(file) == syntax.JS && declaresTests.Match(g.read(file))
		}
		switch {
		case strings.HasPrefix(name, "spec"):
			return holds(declares) || holds(func(file string) bool { return namedTest(file) && syntax.LanguageOf(file) != syntax.Go })
		case name == "testing": // Libraries have such a package for their users' tests.
			return !g.insideSource(folder) && holds(func(file string) bool { return namedTest(file) && syntax.LanguageOf(file) == syntax.Python })
		case holds(func(file string) bool { return syntax.LanguageOf(file) == syntax.Rust }) && g.insideSource(folder):
			return false // Its `mod` line decides.
		case name != "test" || !g.insideSource(folder):
			return true
		}
		return holds(namedTest) || holds(declares)
	})
}

var importsRunner = lazyregexp.New(`^(pytest|unittest|node:test|vitest|mocha|chai|@jest/globals|org\.(junit|testng)\..*)$`)

// isTestByContent finds a test with an unusual name that no runner has reported,
// perhaps because it fails to load.
func (g *Guard) isTestByContent(file string, content []byte) bool {
	if inFolder(file, "src/main") {
		return false
	}
	usesRunner := slices.ContainsFunc(imports.Of(file, content), importsRunner.MatchString) || bytes.Contains(content, []byte(" expect("))
	return usesRunner && declaresTests.Match(content) && len(g.importersOf(file)) == 0
}

// holdsOnlyTests tells a test file with an unusual name from product code with tests inside.
func (g *Guard) holdsOnlyTests(file string, content []byte) bool {
	switch syntax.LanguageOf(file) {
	case syntax.Python:
		return declaresTests.Match(content) && !g.testsItself(file, content)
	case syntax.JS, syntax.Java:
		return !bytes.Contains(content, []byte("import.meta.vitest")) && (declaresTests.Match(content) || g.runsAsScript(file, content))
	case "":
		return !mixed.IsDocument(file) && !mixed.IsManifest(file) && (path.Ext(file) == ".json" || isShellScript(file, content))
	default:
		return false
	}
}

// testsItself reports whether a Python module holds both tests and the code
// that they test: it has other definitions, and imports nothing of the project.
func (g *Guard) testsItself(file string, content []byte) bool {
	parsed := syntax.Parse(file, content)
	if parsed == nil || !slices.ContainsFunc(parsed.Root.Parts(), func(n *syntax.Node) bool {
		return n.Is("function_definition", "class_definition") && !mixed.IsPythonTest(n)
	}) {
		return false
	}
	return g.usedByProduct(file) || !slices.ContainsFunc(imports.Of(file, content), func(written string) bool {
		return len(g.importers[syntax.Python]().resolve(file, written)) > 0
	})
}
