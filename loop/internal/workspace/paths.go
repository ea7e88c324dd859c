package workspace

import (
	"iter"
	"path"
	"path/filepath"
	"strings"
)

// parents yields the folders above a relative slash path, nearest first, without ".".
func parents(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := strings.LastIndexByte(file, '/'); end > 0 && yield(file[:end]); {
			end = strings.LastIndexByte(file[:end], '/')
		}
	}
}

// addParents adds the folders above file to a set that holds the parents of all its members.
func addParents(folders map[string]bool, file string) {
	for parent := range parents(file) {
		if folders[parent] {
			return
		}
		folders[parent] = true
	}
}

// below returns file's path relative to dir, if it is dir or inside it. Both are clean.
func below(dir, file string) (string, bool) {
	if file == dir {
		return ".", true
	}
	return strings.CutPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

func within(dir, file string) bool {
	_, ok := below(dir, file)
	return ok
}

func hasFolder(file, name string) bool {
	return strings.Contains("/"+file+"/", "/"+name+"/")
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

func resolve(dir, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`).Replace
