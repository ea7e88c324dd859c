package scenarios

import (
	"path"
	"slices"
	"strings"
)

const (
	rootFolder     = "scenarios"
	fixturesFolder = "fixtures"
	// BaselineFolder holds a fixture's files as they should start, for runners that edit fixtures in place.
	BaselineFolder = ".scenario-baseline"
)

// IsScenario reports whether a slash path, absolute or relative to the project's root, is that of a scenario file:
// JSON under a scenarios folder that is neither a fixture nor data.
func IsScenario(file string) bool {
	folders, name := splitPath(file)
	return slices.Contains(folders, rootFolder) && strings.EqualFold(path.Ext(name), ".json") && !IsFixture(file) && !isData(folders, name)
}

// IsFixture reports whether a slash path lies in a fixture, or is a file of another tool. No glob makes that a scenario.
func IsFixture(file string) bool {
	folders, name := splitPath(file)
	if slices.Contains(folders, BaselineFolder) || slices.Contains(folders, "node_modules") || isToolFile(name) {
		return true
	}
	// A fixture is a whole project, and may have a scenarios folder of its own: the outermost one counts.
	root := slices.Index(folders, rootFolder)
	return root >= 0 && slices.Contains(folders[root:], fixturesFolder)
}

func splitPath(file string) (folders []string, name string) {
	parts := strings.Split(path.Clean(file), "/")
	return parts[:len(parts)-1], parts[len(parts)-1]
}

// belowRoot returns the folders below the innermost scenarios folder, or all if there is none.
func belowRoot(folders []string) []string {
	for i, folder := range slices.Backward(folders) {
		if folder == rootFolder {
			return folders[i+1:]
		}
	}
	return folders
}

func isData(folders []string, name string) bool {
	below := belowRoot(folders)
	// These three are topics too, so that chat/memory/ holds scenarios.
	if len(below) > 0 && slices.Contains([]string{"routing", "memory", "cad"}, below[0]) {
		return true
	}
	data := []string{"data", "testdata", "golden", "snapshots", "__snapshots__", "schemas", "assets", "baselines", "results", "reports"}
	return strings.HasPrefix(name, ".") || slices.ContainsFunc(below, func(folder string) bool {
		return strings.HasPrefix(folder, ".") || slices.Contains(data, folder)
	})
}

func isToolFile(name string) bool {
	for _, pattern := range []string{
		"package.json", "package-lock.json", "npm-shrinkwrap.json", "composer.json", "deno.json", "biome.json", "truegreen.json",
		"[tj]sconfig.json", "[tj]sconfig.*.json", "schema.json", "*.schema.json", "*.conf.json", "*.config.json",
	} {
		if matched, _ := path.Match(pattern, name); matched { // The patterns are well formed.
			return true
		}
	}
	return false
}
