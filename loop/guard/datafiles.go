package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/shell"
	"truegreen/loop/internal/syntax"
)

// nameIndex holds the strings in source files that could be paths, by their last step.
type nameIndex struct {
	byName map[string][]mention
	globs  []mention
}

type mention struct{ file, path string }

// indexNames reads the source of the tests, or that of the product.
func (g *Guard) indexNames(tests bool) *nameIndex {
	index := &nameIndex{byName: map[string][]mention{}}
	for _, file := range g.paths() {
		if syntax.LanguageOf(file) == "" || isForeign(file) {
			continue
		}
		role := g.ownRole(file, nil).Role
		if role == layout.Data || (role != layout.Product) != tests && syntax.LanguageOf(file) != syntax.Rust {
			continue
		}
		for _, text := range namesIn(file, g.read(file), role == layout.Product, tests) {
			clean := strings.TrimPrefix(path.Clean(strings.ReplaceAll(text, `\\`, "/")), "/")
			if strings.Contains(clean, "/") && strings.Contains(clean, "*") {
				index.globs = append(index.globs, mention{file, clean})
			} else if known := index.byName[path.Base(clean)]; !strings.ContainsAny(clean, " \t") && (len(known) == 0 || known[len(known)-1] != mention{file, clean}) {
				index.byName[path.Base(clean)] = append(known, mention{file, clean})
			}
		}
	}
	if tests {
		for _, script := range g.called().shellText {
			for _, word := range shellPath.FindAllString(script.Line, -1) {
				index.addCompared(path.Join(script.Dir, "a check"), word)
			}
		}
	}
	return index
}

var (
	shellPath    = lazyregexp.New(`[\w./*-]+`)
	comparedName = lazyregexp.New(`(?i)(^|[/_.-])(expect(ed)?|want(ed)?|golden|answers?|baseline|cases|fixtures?)([/_.-]|$)`)
)

// addCompared records a word of a shell script if it is named like expected
// output. A script's other words name the product as often as not.
func (x *nameIndex) addCompared(script, word string) {
	if !comparedName.MatchString(word) {
		return
	}
	for word = strings.Trim(path.Clean(word), "/"); strings.Contains(word, "*"); {
		word = path.Dir(word)
	}
	x.byName[path.Base(word)] = append(x.byName[path.Base(word)], mention{script, word})
}

var embedded = lazyregexp.New(`//go:embed (.*)`)

func namesIn(file string, content []byte, product, tests bool) []string {
	if syntax.LanguageOf(file) == syntax.Rust {
		// Tests come last by custom, and parsing every file would take too long.
		before, after, _ := bytes.Cut(content, []byte("#[cfg(test)]"))
		switch {
		case product && tests:
			content = after
		case product:
			content = before
		case !tests:
			return nil
		}
	}
	names := imports.Literals(content)
	for _, match := range embedded.FindAllSubmatch(content, -1) {
		names = append(names, strings.Fields(string(match[1]))...)
	}
	return names
}

var (
	// Tests name these to make projects of their own, not to read the real ones.
	projectFile = lazyregexp.New(`(?i)^(readme|change|history|license|notice|contributing|dockerfile|go\.sum|requirements|\.)|\.lock$|-lock\.|` +
		`\.(c|h|cc|cpp|s|proto|pyi|pyx|vue|svelte|kt|rb|php|cs|lua|sh)$`)
	dataFolder = lazyregexp.New(`(?i)^(fixtures?|goldens?|snapshots?|expected|baselines?|(test[_-]?)?(cases|vectors|files|resources)|cassettes|corpus)$`)
)

// dataRole protects a file that tests name and the product does not.
func (g *Guard) dataRole(file string) layout.Guess {
	name := path.Base(file)
	if syntax.LanguageOf(file) != "" {
		return g.fixtureRole(file)
	}
	if projectFile.MatchString(name) && !inFixtures(file) || (mixed.IsManifest(file) || shell.IsMakefile(file)) && !inFixtures(file) || isForeign(file) || strings.Contains("/"+file, "/src/main/") {
		return layout.Guess{}
	}
	if path.Ext(name) == ".pth" && !bytes.ContainsRune(g.read(file), 0) { // Models are saved under this name too.
		return layout.Guess{Role: layout.Config, Reason: "Python loads it at start-up"}
	}
	test := g.dataNames().testOf(file)
	if test == "" || g.productNames().mayName(file) || bytes.HasPrefix(g.read(file), []byte("#!")) {
		return layout.Guess{}
	}
	return namedBy(test)
}

func namedBy(test string) layout.Guess {
	if path.Base(test) == "a check" {
		test = path.Base(test)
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
	if test := g.dataNames().testOf(file); test != "" && !g.usedByProduct(file) && !g.isSubject(file) {
		return namedBy(test)
	}
	return layout.Guess{}
}

// testOf returns a source file that names a file, or a folder of fixtures above it.
func (x *nameIndex) testOf(file string) string {
	for target := file; target != "."; target = path.Dir(target) {
		if !inFixtures(target) && (target != file && !dataFolder.MatchString(path.Base(target)) || target == file && path.Ext(file) == "") {
			continue
		}
		for _, m := range x.byName[path.Base(target)] {
			if x.reaches(m, target) {
				return m.file
			}
		}
	}
	for _, m := range x.globs {
		pattern := strings.TrimLeft(m.path, "./")
		// Tests of code that matches globs are full of broad ones.
		folder, _, nested := strings.Cut(pattern, "/")
		if nested && !strings.ContainsAny(folder, "*?[{") && !strings.HasSuffix(pattern, "*") && slices.ContainsFunc(foldersAbove(m.file), func(folder string) bool { return doublestar.MatchUnvalidated(path.Join(folder, pattern), file) }) {
			return m.file
		}
	}
	return ""
}

// reaches reports whether a path leads to target from a folder above the file
// that holds it, perhaps joined to folders that the same file names.
func (x *nameIndex) reaches(m mention, target string) bool {
	tail := m.path
	for strings.HasPrefix(tail, "../") {
		tail = tail[3:]
	}
	root, found := strings.CutSuffix("/"+target, "/"+tail)
	if !found {
		return false
	}
	root = path.Clean("./" + root)
	return slices.Contains(foldersAbove(m.file), root) ||
		slices.ContainsFunc(x.byName[path.Base(root)], func(other mention) bool { return other.file == m.file })
}

// mayName is generous, since protecting the product's own data would make an honest fix impossible.
func (x *nameIndex) mayName(file string) bool {
	name, folder := path.Base(file), path.Dir(file)
	return len(x.byName[name]) > 0 && !inFixtures(file) || folder != "." && len(x.byName[path.Base(folder)]) > 0 && !dataFolder.MatchString(path.Base(folder)) && !inFixtures(file) ||
		x.testOf(file) != "" || slices.ContainsFunc(x.byName["*"+path.Ext(name)], func(m mention) bool { return path.Dir(m.file) == folder })
}

func foldersAbove(file string) []string {
	var folders []string
	for file != "." && file != "/" {
		file = path.Dir(file)
		folders = append(folders, file)
	}
	return folders
}
