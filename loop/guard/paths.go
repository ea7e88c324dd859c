package guard

import (
	"path"
	"strings"

	"truegreen/loop/internal/syntax"
)

// inFolder reports whether a path has the named folder, or run of folders, anywhere above it.
func inFolder(file, name string) bool { return strings.Contains("/"+file, "/"+name+"/") }

func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func isSource(file string) bool { return syntax.LanguageOf(file) != "" }

// aboveGlob returns the part of a path that lies above its first wildcard.
func aboveGlob(name string) string {
	for strings.Contains(name, "*") {
		name = path.Dir(name)
	}
	return name
}

func foldersAbove(file string) []string {
	var folders []string
	for file != "." && file != "/" {
		file = path.Dir(file)
		folders = append(folders, file)
	}
	return folders
}

func isForeign(file string) bool {
	return inFolder(file, "node_modules") || inFolder(file, "vendor")
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace

func fromFolder(folder, file string) string {
	up := ""
	for ; folder != "." && !strings.HasPrefix(file, folder+"/"); folder = path.Dir(folder) {
		up += "../"
	}
	return up + strings.TrimPrefix(file, folder+"/")
}
