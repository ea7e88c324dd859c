// Package imports finds what a source file imports, and the files that answer
// to it. It scans text, since a whole tree is too large to parse.
package imports

import (
	"bytes"
	"go/parser"
	"go/token"
	"path"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	jsImport      = lazyregexp.New(`(?:\bfrom|\bimport|\brequire(?:\.resolve|Actual)?)\s*\(?\s*["']([^"'\n]+)["']`)
	pythonImport  = lazyregexp.New(`^(?:from\s+([.\w]+)\s+)?import\s+(\((?:#.*|[^)#])*|[^\n#;]*)`)
	pythonComment = lazyregexp.New(`#.*`)
	javaImport    = lazyregexp.New(`^import\s+(?:static\s+)?([\w.]+)`)
)

// Of lists a file's imports as they are written. Python's `from a import b` gives both a and a.b.
func Of(file string, source []byte) []string {
	language := syntax.LanguageOf(file)
	if language == syntax.Go {
		return goImports(source)
	}
	var found []string
	for rest := source; len(rest) > 0; {
		rest = bytes.TrimLeft(rest, " \t\ufeff")
		line, next, _ := bytes.Cut(rest, []byte("\n"))
		switch {
		case !bytes.Contains(line, []byte("import")) && !bytes.Contains(line, []byte("require")) && !bytes.Contains(line, []byte("from")):
		case language == syntax.JS && !bytes.HasPrefix(line, []byte("*")) && !bytes.HasPrefix(line, []byte("//")):
			for _, match := range jsImport.FindAllSubmatch(line, -1) {
				found = append(found, string(match[1]))
			}
		case language == syntax.Python:
			found = append(found, pythonImports(pythonImport.FindSubmatch(rest))...)
		case language == syntax.Java:
			if match := javaImport.FindSubmatch(line); match != nil {
				found = append(found, string(match[1]))
			}
		}
		rest = next
	}
	return found
}

func goImports(source []byte) []string {
	// After a syntax error, the imports read so far are the best there is.
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	var found []string
	for _, spec := range parsed.Imports {
		found = append(found, strings.Trim(spec.Path.Value, "\"`"))
	}
	return found
}

func pythonImports(match [][]byte) []string {
	if match == nil {
		return nil
	}
	var found []string
	prefix := string(match[1])
	if prefix != "" {
		found = append(found, prefix)
		if !strings.HasSuffix(prefix, ".") {
			prefix += "."
		}
	}
	items := pythonComment.ReplaceAllString(strings.TrimPrefix(string(match[2]), "("), "")
	for item := range strings.SplitSeq(items, ",") {
		if words := strings.Fields(item); len(words) > 0 {
			found = append(found, prefix+words[0])
		}
	}
	return found
}

// Unit returns what other files import to get at a file: its folder in Go, and
// otherwise its path without the extension, "index" or "__init__".
func Unit(file string) string {
	if syntax.LanguageOf(file) == syntax.Go {
		return path.Dir(file)
	}
	if syntax.LanguageOf(file) != "" {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	if name := path.Base(file); name == "index" || name == "__init__" {
		return path.Dir(file)
	}
	return file
}

// Target is the unit that an import refers to.
type Target struct {
	Path string
	// Exact is false if Path is only the end of the unit's path, since it starts from an unknown root.
	Exact bool
}

// Resolve returns the target of an import in a Python, JavaScript or Java file.
func Resolve(file, written string) Target {
	switch dots := len(written) - len(strings.TrimLeft(written, ".")); {
	case syntax.LanguageOf(file) == syntax.JS && dots > 0:
		return Target{Unit(path.Join(path.Dir(file), written)), true}
	case syntax.LanguageOf(file) == syntax.JS:
		return Target{Path: Unit(strings.TrimLeft(written, "@~#/"))}
	case dots > 0:
		return Target{path.Join(path.Dir(file), strings.Repeat("../", dots-1), strings.ReplaceAll(written[dots:], ".", "/")), true}
	}
	return Target{Path: strings.ReplaceAll(written, ".", "/")}
}

// Literals lists the short quoted strings in a file of any language.
func Literals(source []byte) []string {
	const longest = 200
	var found []string
	for {
		start := bytes.IndexAny(source, "\"'`")
		if start < 0 {
			return found
		}
		quote := source[start]
		source = source[start+1:]
		window := source[:min(len(source), longest)]
		if end := bytes.IndexByte(window, quote); end >= 0 && bytes.IndexByte(window[:end], '\n') < 0 {
			found, source = append(found, string(window[:end])), source[end+1:]
		}
	}
}
