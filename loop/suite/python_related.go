package suite

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var pythonImport = lazyregexp.New(`(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)`)

func (r pythonRunner) Related(site Site, file string) ([]string, bool) {
	if _, inside := site.local(file); !inside || path.Ext(file) != ".py" {
		return nil, false
	}
	s := newPythonSuite(r, site)
	switch {
	case path.Base(file) == "conftest.py":
		return s.filesOf(file), true
	case s.isTest(file) && len(s.declared(file)) > 0:
		return []string{file}, true
	}
	sources := slices.DeleteFunc(slices.Clone(s.under(s.Dir)), func(file string) bool { return path.Ext(file) != ".py" })
	tests := relatedTests(file, sources, s.isTest, s.importsOf)
	// The file's own doctests belong to it. With no other tests, that would hide the rest of the suite.
	if bytes.Contains(s.read(file), []byte(">>> ")) && len(tests) > 0 && !slices.Contains(tests, file) {
		tests = append(tests, file)
	}
	return tests, true
}

// importsOf lists the project's files that loading a file loads, the conftest.py files above a test among them.
func (s *pythonSuite) importsOf(file string) []string {
	var files []string
	for dir := path.Dir(file); s.isTest(file); dir = path.Dir(dir) {
		if files = append(files, path.Join(dir, "conftest.py")); dir == "." {
			break
		}
	}
	for _, match := range pythonImport.FindAllSubmatch(s.read(file), -1) {
		from := strings.TrimLeft(string(match[1]), ".")
		roots := []string{s.Dir, s.in("src"), s.in("lib"), path.Dir(file)}
		if dots := len(match[1]) - len(from); dots > 0 {
			roots = []string{path.Join(file, strings.Repeat("../", dots))}
		}
		for item := range strings.SplitSeq(strings.Trim(string(match[2]), "()"), ",") {
			name, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			for _, at := range roots {
				for part := range strings.SplitSeq(from+"."+name, ".") {
					if part != "" || len(roots) == 1 {
						at = path.Join(at, part)
						files = append(files, at+".py", at+"/__init__.py")
					}
				}
			}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !s.has(file) })
}
