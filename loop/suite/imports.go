package suite

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// maxImportScan is how many files are read to find a file's tests. Beyond it, names alone decide.
const maxImportScan = 5000

var testAffix = lazyregexp.New(`^tests?[_-]|[._-](tests?|spec)$`)

// relatedTests lists the tests that import a file, directly or not, or are named after it.
func relatedTests(file string, sources []string, isTest func(string) bool, importsOf func(string) []string) []string {
	importers := map[string][]string{}
	if len(sources) <= maxImportScan {
		for _, source := range sources {
			for _, imported := range importsOf(source) {
				importers[imported] = append(importers[imported], source)
			}
		}
	}
	reached := map[string]bool{file: true}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		for _, importer := range importers[queue[0]] {
			if !reached[importer] {
				reached[importer], queue = true, append(queue, importer)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		return !reached[source] && testAffix.ReplaceAllString(stemOf(source), "") != stemOf(file) || !isTest(source)
	})
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
