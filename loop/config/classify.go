package config

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
	"truegreen/scenarios/jsondoc/assist"
)

// projectFile is what a file's path says of it.
type projectFile struct {
	path string
	// claimed says that a check's glob picks it, and inFolder that it lies where scenarios do.
	isConfig, claimed, inFolder bool
	settings                    Config
}

func classify(root, file string) projectFile {
	if !filepath.IsAbs(file) {
		file = filepath.Join(root, file)
	}
	found, relative := projectFile{path: file}, projectPath(root, file)
	switch {
	case filepath.Base(file) == FileName:
		found.isConfig = !scenarios.IsFixture(path.Join(path.Dir(relative), "file"))
	case hasJSONExtension(file):
		found.settings = scenarioSettings(root)
		found.claimed, found.inFolder = found.settings.claims(relative), scenarios.IsScenario(path.Join(enclosingScenarios(root), relative))
	}
	return found
}

// projectPath makes a slash path relative to root, so that the folders above a project say nothing about its files.
// A file elsewhere keeps its whole path.
func projectPath(root, file string) string {
	root, _ = filepath.Abs(root) // Without a working directory, Rel fails below.
	file, _ = filepath.Abs(file)
	relative, err := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(relative) {
		return filepath.ToSlash(file)
	}
	return filepath.ToSlash(relative)
}

// enclosingScenarios returns the path from the scenarios folder to root, for an editor that was opened on that folder or
// on one kind's. A project that merely lies at such a path has a configuration or a repository, and gets "".
func enclosingScenarios(root string) string {
	root, _ = filepath.Abs(root)
	for _, marker := range []string{FileName, ".git", "scenarios"} {
		if _, err := os.Lstat(filepath.Join(root, marker)); err == nil {
			return ""
		}
	}
	switch "scenarios" {
	case filepath.Base(root):
		return "scenarios"
	case filepath.Base(filepath.Dir(root)):
		return "scenarios/" + filepath.Base(root)
	}
	return ""
}

func hasJSONExtension(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".json" || extension == ".jsonc"
}

// scenarioSettings reads what bears on scenarios even from an invalid configuration, so that a slip there does not
// change what is said of every scenario.
func scenarioSettings(root string) Config {
	file := readLeniently(root)
	var all Layer
	for _, layer := range file.Get("layers").Items() {
		for _, check := range layer.Get("checks").Items() {
			all.Checks = append(all.Checks, Check{Scenarios: check.Get("scenarios").Str(), Playing: Playing{SkipTags: texts(check.Get("skip_tags").Items())}})
		}
	}
	vocabulary := file.Get("vocabulary")
	return Config{
		Layers:     []Layer{all},
		Vocabulary: Vocabulary{Keys: texts(vocabulary.Get("keys").Items()), Actions: texts(vocabulary.Get("actions").Items())},
	}
}

// SkipTags lists the tags that would take a scenario file out of a check. The path is in the system's form.
func SkipTags(root, file string) []string {
	var tags []string
	for _, check := range scenarioSettings(root).Layers[0].Checks {
		if check.Picks(projectPath(root, file)) {
			tags = append(tags, check.SkipTags...)
		}
	}
	return tags
}

// readLeniently returns what makes sense of a project's configuration, or nil.
func readLeniently(root string) *jsondoc.Node {
	data, _ := read(filepath.Join(root, FileName)) // A file that cannot be read says nothing.
	return assist.Sketch(jsondoc.Parse(data).Text)
}

// texts returns the strings among nodes.
func texts(nodes []*jsondoc.Node) []string {
	var all []string
	for _, node := range nodes {
		if text := node.Str(); text != "" {
			all = append(all, text)
		}
	}
	return all
}

// IsScenario reports whether a path, relative to the project's root, is a scenario by its folder or by a check's glob.
func (c Config) IsScenario(file string) bool {
	file = filepath.ToSlash(file)
	return scenarios.IsScenario(file) || c.claims(file)
}

// claims reports whether a check's glob picks a file.
func (c Config) claims(file string) bool {
	return slices.ContainsFunc(c.Layers, func(layer Layer) bool {
		return slices.ContainsFunc(layer.Checks, func(check Check) bool { return check.Picks(path.Clean(file)) })
	})
}
