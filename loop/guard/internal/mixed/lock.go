package mixed

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
)

func isLock(file string) bool {
	return slices.Contains([]string{"package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "uv.lock", "poetry.lock", "pdm.lock"}, path.Base(file))
}

var (
	// lockEntry matches the line that starts a package, in each of those formats.
	lockEntry   = lazyregexp.New(`^name = "([^"]+)|^\s*["']?((?:[^\s"':]*node_modules/|@?[\w./-]+@)[^\s"']*).*[:{]\s*$`)
	localSource = lazyregexp.New(`\b(file|link|portal|patch):|"link": true|"resolved": "[^h]|\b(path|directory|editable) = |type = "(directory|file)"`)
)

// localTestLibraries lists the lines of a lock file that take a test library from the project's own files.
func localTestLibraries(content []byte) map[string]bool {
	found, entry := map[string]bool{}, ""
	for line := range strings.Lines(string(content)) {
		if match := lockEntry.FindStringSubmatch(line); match != nil {
			entry = match[1] + match[2]
		}
		if localSource.MatchString(line) && layout.IsTestLibrary(entry) {
			found[entry+" "+strings.TrimSpace(line)] = true
		}
	}
	return found
}
