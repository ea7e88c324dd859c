package guard

import (
	"bytes"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"

	"truegreen/loop/guard/internal/weaken"
	"truegreen/loop/internal/syntax"
)

// Test is a test as its source declares it, whether or not a runner would collect it.
type Test = weaken.Test

// Tests lists the tests that a source file declares.
func Tests(path string, source []byte) []Test { return weaken.Tests(path, source) }

// WithoutTests returns a file less some of its tests, their comments, and the Go imports that only they used.
func WithoutTests(path string, source []byte, tests []Test) []byte {
	before := source
	for _, test := range slices.SortedFunc(slices.Values(tests), func(a, b Test) int { return b.Start - a.Start }) {
		start := len(bytes.TrimRight(source[:test.Start], " \t\r\n"))
		for {
			lineStart := bytes.LastIndexByte(source[:start], '\n') + 1
			line := bytes.TrimSpace(source[lineStart:start])
			if lineStart == 0 || !bytes.HasPrefix(line, []byte("//")) && !bytes.HasPrefix(line, []byte("# ")) {
				break
			}
			start = len(bytes.TrimRight(source[:lineStart], " \t\r\n"))
		}
		source = slices.Concat(source[:start], source[min(test.End, len(source)):])
	}
	if syntax.LanguageOf(path) == syntax.Go {
		return withoutOrphans(before, source)
	}
	return source
}

// withoutOrphans drops the Go imports that a file used before, and uses no more.
func withoutOrphans(before, source []byte) []byte {
	files := token.NewFileSet()
	old, oldErr := parser.ParseFile(files, "", before, 0)
	now, err := parser.ParseFile(files, "", source, parser.ParseComments)
	if err != nil || oldErr != nil {
		return source
	}
	for _, spec := range old.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); astutil.UsesImport(old, imported) && !astutil.UsesImport(now, imported) {
			name := ""
			if spec.Name != nil {
				name = spec.Name.Name
			}
			astutil.DeleteNamedImport(files, now, name, imported)
		}
	}
	var printed bytes.Buffer
	if format.Node(&printed, files, now) != nil {
		return source
	}
	return printed.Bytes()
}
