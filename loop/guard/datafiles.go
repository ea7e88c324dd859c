package guard

import (
	"bytes"
	"path"
	"slices"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/shell"
	"truegreen/loop/internal/syntax"
)

var (
	// Tests name these to make projects of their own, not to read the real ones.
	projectFile = lazyregexp.New(`(?i)^(readme|change|history|license|notice|contributing|dockerfile|go\.sum|requirements|\.)|\.lock$|-lock\.|` +
		`\.(c|h|cc|cpp|s|proto|pyi|pyx|vue|svelte|kt|rb|php|cs|lua|sh)$`)
	dataFolder = lazyregexp.New(`(?i)^(fixtures?|goldens?|snapshots?|expected|baselines?|(test[_-]?)?(cases|vectors|files|resources)|cassettes|corpus)$`)
)

// dataRole protects a file that tests name and the product does not.
func (g *Guard) dataRole(file string) layout.Guess {
	name := path.Base(file)
	if isSource(file) {
		return g.fixtureRole(file)
	}
	ofProject := projectFile.MatchString(name) || mixed.IsManifest(file) || shell.IsMakefile(file)
	if ofProject && !inFixtures(file) || isForeign(file) || inFolder(file, "src/main") {
		return layout.Guess{}
	}
	if path.Ext(name) == ".pth" && !bytes.ContainsRune(g.read(file), 0) { // Models are saved under this name too.
		return layout.Guess{Role: layout.Config, Reason: "Python loads it at start-up"}
	}
	test := g.dataNames().namerOf(file)
	if test == "" || g.productNames().mayName(file) || bytes.HasPrefix(g.read(file), []byte("#!")) {
		return layout.Guess{}
	}
	return namedBy(test)
}

func namedBy(test string) layout.Guess {
	if path.Base(test) == aCheck {
		test = aCheck
	}
	return layout.Guess{Role: layout.Data, Reason: "data that " + test + " names"}
}

var fixtureFolder = lazyregexp.New(`(?i)^(fixtures?|goldens?|expected)$`)

func inFixtures(file string) bool {
	return slices.ContainsFunc(layout.Folders(file), fixtureFolder.MatchString)
}

// fixtureRole protects source code that is the tests' input or expected output.
func (g *Guard) fixtureRole(file string) layout.Guess {
	if !inFixtures(file) || syntax.LanguageOf(file) == syntax.Java || g.insideSource(path.Dir(file)) && syntax.LanguageOf(file) == syntax.Rust {
		return layout.Guess{}
	}
	if test := g.dataNames().namerOf(file); test != "" && !g.usedByProduct(file) && !g.isSubject(file) {
		return namedBy(test)
	}
	return layout.Guess{}
}
