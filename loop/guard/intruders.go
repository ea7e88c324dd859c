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
	"truegreen/loop/guard/internal/weaken"
	"truegreen/loop/internal/syntax"
)

// intruderRole protects a new file that would displace a protected one, or be loaded in its place.
func (g *Guard) intruderRole(file string, submitted *submission) layout.Guess {
	reason, lower := "", strings.ToLower(file)
	switch twin := g.folded()[lower]; {
	case slices.ContainsFunc(g.under(file), g.holdsTests):
		reason = "it takes the place of a folder of tests"
	case slices.ContainsFunc(foldersAbove(file), func(folder string) bool { return g.has(folder) && g.holdsTests(folder) }):
		reason = "its folder takes the place of a protected file"
	case twin != "" && g.holdsTests(twin), lower != file && layout.Of(lower).Role == layout.Config, mixed.MimicsManifest(file):
		reason = "it is a protected file where names ignore case"
	case layout.IsSpecialFolder(path.Base(file)) && submitted.read(file) != nil && (len(submitted.read(file)) == 0 || g.isLink(file, submitted)):
		reason = "a link or a submodule in place of a folder that runners read"
	case g.called().madeTargets[file] || slices.ContainsFunc(foldersAbove(file), g.isMissingTarget):
		reason = "make would skip the target of this name"
	case g.shadowsHelper(file):
		reason = "it would be imported in place of a protected module"
	case g.shadowsLibrary(file):
		reason = "it would be loaded in place of a library that tests rely on"
	default:
		return layout.Guess{}
	}
	return layout.Guess{Role: layout.Intruder, Reason: reason}
}

// holdsTests reports whether a file of the base is protected, wholly or partly.
func (g *Guard) holdsTests(file string) bool { return g.Protects(file) || g.testPartsOf(file) != "" }

func (g *Guard) isMissingTarget(folder string) bool {
	return g.called().madeTargets[folder] && !g.hasFolder(folder)
}

func (g *Guard) indexFolded() map[string]string {
	folded := map[string]string{}
	for _, file := range g.paths() {
		folded[strings.ToLower(file)] = file
	}
	return folded
}

// shadowsHelper reports whether an import without an extension could reach file instead of a protected one.
func (g *Guard) shadowsHelper(file string) bool {
	unit := imports.Unit(file)
	if name := path.Base(file); name == "package.json" {
		unit = path.Dir(file)
	} else if slices.Contains([]string{".so", ".pyd", ".node", ".json"}, path.Ext(file)) {
		stem, _, _ := strings.Cut(name, ".")
		unit = path.Join(path.Dir(file), stem)
	}
	return slices.ContainsFunc([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".json", ".py", "/index.js", "/index.ts", "/__init__.py"}, func(ending string) bool {
		return g.has(unit+ending) && g.Protects(unit+ending) && (ending != ".json" || syntax.LanguageOf(file) == syntax.JS && g.isImported(unit))
	})
}

func (g *Guard) isImported(unit string) bool { return len(g.importersOf(unit+".js")) > 0 }

var (
	// No project gives a top-level module the name of a runner, or of a standard module that tests compare with.
	pythonLibraries = strings.Fields(`pytest _pytest pluggy iniconfig unittest doctest pdb py math cmath decimal fractions statistics operator
		json re filecmp difflib pprint hashlib pathlib subprocess contextlib functools itertools numpy pandas`)
	javaLibrary = lazyregexp.New(`^(.*/)?(org/(junit|assertj|hamcrest|mockito|opentest4j|testng)|com/google/common/truth|junit/framework)/`)
)

func (g *Guard) shadowsLibrary(file string) bool {
	if folder := javaLibrary.FindString(file); folder != "" {
		return !g.hasFolder(strings.TrimSuffix(folder, "/"))
	}
	if syntax.LanguageOf(file) != syntax.Python {
		return false
	}
	for unit := imports.Unit(file); unit != "."; unit = path.Dir(unit) {
		name := path.Base(unit)
		isLibrary := slices.Contains(pythonLibraries, name) && (unit == imports.Unit(file) || name != "py") // Many a folder of Python code is named py.
		if isLibrary && !g.hasFolder(unit) && g.isPythonRoot(path.Dir(unit)) {
			return true
		}
	}
	return false
}

// isPythonRoot reports whether Python looks for top-level modules in a folder when the tests run.
func (g *Guard) isPythonRoot(folder string) bool {
	if folder == "." {
		return true
	}
	if g.has(folder + "/__init__.py") {
		return false
	}
	return folder == path.Clean(g.rules.Project) || path.Base(folder) == "src" || g.has(folder+"/pyproject.toml") || g.has(folder+"/setup.py") ||
		slices.ContainsFunc(g.rules.TestFiles, func(test string) bool { return path.Dir(test) == folder })
}

var rustTests = lazyregexp.New("#\\s*!?\\[[^\\]]*test|```")

// smuggles reports whether a change to a product file brings in tests or their
// settings from where they are not looked for.
func (g *Guard) smuggles(file weaken.File, submitted *submission) bool {
	if mixed.IsManifest(file.Path) {
		return !bytes.Equal(file.Old, file.New) && g.isLink(file.Path, submitted)
	}
	return syntax.LanguageOf(file.Path) != syntax.Rust && submitted.rustNames[path.Base(file.Path)] && rustTests.Match(file.New)
}
