package weaken

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/internal/syntax"
)

func readSettings(file File, source []byte, facts mixed.Facts) ([]setting, bool) {
	name := path.Base(file.Path)
	switch {
	case len(source) == 0:
		return nil, true
	case oneOf(name, "maven.config", "jvm.config", "mocha.opts"):
		return []setting{{"arguments", string(source), 0, len(source)}}, true
	case syntax.LanguageOf(name) == syntax.JS:
		return scriptSettings(name, source)
	}
	root := outline.Parse(file.Path, source)
	var settings []setting
	for _, s := range mixed.TestSettings(mixed.File{Path: file.Path, Old: file.Old, New: file.New, Facts: facts}, root) {
		key := strings.Join(s.Names, ".")
		if name == "pom.xml" && s.Names[len(s.Names)-1] != "module" && !slices.Contains(s.Names, "properties") {
			plugin := enclosingPlugin(root, s.Entry)
			if !strings.Contains(plugin, "surefire") && !strings.Contains(plugin, "failsafe") && !strings.HasSuffix(key, "testSourceDirectory") {
				continue
			}
			key = "surefire." + key
		} else if strings.Contains(name, ".gradle") && !strings.Contains(strings.ToLower(key), "test") {
			continue
		}
		settings = append(settings, setting{key, s.Value, s.Start, s.End})
	}
	return settings, root != nil
}

func enclosingPlugin(parent, entry *outline.Entry) string {
	i := sort.Search(len(parent.Children), func(i int) bool { return parent.Children[i].End >= entry.End })
	if i == len(parent.Children) {
		return ""
	}
	child := parent.Children[i]
	return child.ByID("artifactId#0").Meaning() + enclosingPlugin(child, entry)
}

// scriptSettings reads the objects in a configuration that is written in JavaScript.
func scriptSettings(name string, source []byte) ([]setting, bool) {
	file := syntax.Parse(name, source)
	if file == nil || file.Broken {
		return nil, false
	}
	var settings []setting
	for _, n := range file.Root.Find("pair", "assignment_expression") {
		value := cmp.Or(n.Child("value"), n.Child("right"))
		key := stringValue(cmp.Or(n.Child("key"), n.Child("left")))
		for up := n.Ancestor("pair"); up != nil; up = up.Ancestor("pair") {
			key = stringValue(up.Child("key")) + "." + key
		}
		items := []*node{value}
		if value.Is("array") {
			items = value.Parts()
		}
		for _, item := range items {
			if !item.Is("object") && len(item.Find("pair")) == 0 {
				settings = append(settings, setting{"config." + key, stringValue(item), item.Start, item.End})
			}
		}
	}
	return settings, true
}
