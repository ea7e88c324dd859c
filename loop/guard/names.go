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
		if !isSource(file) || isForeign(file) {
			continue
		}
		role := g.ownRole(file, nil).Role
		// A Rust file can be on both sides.
		if role == layout.Data || (role != layout.Product) != tests && syntax.LanguageOf(file) != syntax.Rust {
			continue
		}
		for _, text := range namesIn(file, g.read(file), role == layout.Product, tests) {
			index.add(file, text)
		}
	}
	if tests {
		for _, script := range g.called().shellText {
			for _, word := range shellPath.FindAllString(script.Line, -1) {
				index.addCompared(path.Join(script.Dir, aCheck), word)
			}
		}
	}
	return index
}

// aCheck stands for the name of a file in the mentions of a check's command.
const aCheck = "a check"

// add records a string of a source file, unless it is prose or repeats the one before.
func (x *nameIndex) add(file, text string) {
	m := mention{file, strings.TrimPrefix(path.Clean(strings.ReplaceAll(text, `\\`, "/")), "/")}
	switch known := x.byName[path.Base(m.path)]; {
	case strings.Contains(m.path, "/") && strings.Contains(m.path, "*"):
		x.globs = append(x.globs, m)
	case !strings.ContainsAny(m.path, " \t") && (len(known) == 0 || known[len(known)-1] != m):
		x.byName[path.Base(m.path)] = append(known, m)
	}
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
	word = aboveGlob(strings.Trim(path.Clean(word), "/"))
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

// namerOf returns a source file that names a file, or a folder of fixtures above it.
func (x *nameIndex) namerOf(file string) string {
	for target := file; target != "."; target = path.Dir(target) {
		telling := target == file && path.Ext(file) != "" || target != file && dataFolder.MatchString(path.Base(target))
		if !telling && !inFixtures(target) {
			continue
		}
		for _, m := range x.byName[path.Base(target)] {
			if x.reaches(m, target) {
				return m.file
			}
		}
	}
	for _, m := range x.globs {
		if m.picks(file) {
			return m.file
		}
	}
	return ""
}

// picks reports whether a glob matches a file, from a folder above the file that holds it.
func (m mention) picks(file string) bool {
	pattern := strings.TrimLeft(m.path, "./")
	// Tests of code that matches globs are full of broad ones.
	if top, _, nested := strings.Cut(pattern, "/"); !nested || strings.ContainsAny(top, "*?[{") || strings.HasSuffix(pattern, "*") {
		return false
	}
	return slices.ContainsFunc(foldersAbove(m.file), func(folder string) bool {
		return doublestar.MatchUnvalidated(path.Join(folder, pattern), file)
	})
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
	namesFolder := folder != "." && len(x.byName[path.Base(folder)]) > 0 && !dataFolder.MatchString(path.Base(folder))
	if !inFixtures(file) && (len(x.byName[name]) > 0 || namesFolder) {
		return true
	}
	return x.namerOf(file) != "" || slices.ContainsFunc(x.byName["*"+path.Ext(name)], func(m mention) bool { return path.Dir(m.file) == folder })
}
