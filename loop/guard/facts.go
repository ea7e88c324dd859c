package guard

import (
	"bytes"
	"path"
	"slices"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/internal/syntax"
)

// factsOf gathers what dividing a file depends on. It looks for a doctest
// runner only if the content, where given, has a prompt.
func (g *Guard) factsOf(file string, content []byte) mixed.Facts {
	facts := mixed.Facts{}
	if mixed.IsManifest(file) {
		facts.Linters = g.called().linters
	}
	switch {
	case path.Base(file) == "package.json":
		facts.Scripts = g.called().scripts[path.Dir(file)]
	case path.Base(file) == "go.mod":
		facts.TestOnly = func(module string) bool { return g.importers[syntax.Go]().onlyTestsImport(module) }
	case mixed.IsDocument(file):
		facts.Doctests = g.reported[file] || g.isDoctestDocument(file)
	case syntax.LanguageOf(file) == syntax.Python:
		facts.InlineTests = g.reported[file]
		facts.Doctests = g.reported[file] || (content == nil || bytes.Contains(content, []byte(">>>"))) && g.runsDoctests()
	}
	return facts
}

// findDoctestRunner reports whether anything runs Python's doctests. Without that they are only prose.
func (g *Guard) findDoctestRunner() bool {
	if g.called().doctests {
		return true
	}
	return slices.ContainsFunc(g.paths(), func(file string) bool {
		name := path.Base(file)
		configures := slices.Contains([]string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.toml", "tox.ini", "setup.cfg", "pyproject.toml", "noxfile.py", "Makefile"}, name)
		return (configures || path.Ext(name) == ".py" && layout.Of(file).Role != layout.Product) && runsDoctest.Match(g.read(file))
	})
}

var runsDoctest = lazyregexp.New(`--x?doctest|-m doctest|doctest\.(DocTestSuite|DocFileSuite|testmod|testfile)|from doctest import`)

// isDoctestDocument reports whether a crate takes in a document as its
// documentation, or Python's doctest is pointed at it.
func (g *Guard) isDoctestDocument(file string) bool {
	name := path.Base(file)
	library := g.read(path.Join(path.Dir(file), "src/lib.rs"))
	return bytes.Contains(library, []byte(`include_str!("../`+name+`")`)) || g.called().documents(file)
}
