package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/scenarios"
)

// scenarioIndex is the scenarios of the base.
type scenarioIndex struct {
	scripts map[string]*scenarios.Script
	// fixtures holds a scenario's path for each folder that one works in.
	fixtures map[string]string
}

func (g *Guard) indexScenarios() *scenarioIndex {
	index := &scenarioIndex{scripts: map[string]*scenarios.Script{}, fixtures: map[string]string{}}
	for _, file := range g.paths() {
		if !g.isScenario(file, nil) {
			continue
		}
		script := scenarios.Read(file, g.read(file))
		if script == nil {
			continue
		}
		index.scripts[file] = script
		for _, folder := range g.fixturesOf(file, script) {
			if index.fixtures[folder] == "" && g.hasFolder(folder) {
				index.fixtures[folder] = file
			}
		}
	}
	return index
}

// userOf returns a scenario whose fixture holds a file, or would, or "".
func (x *scenarioIndex) userOf(file string) string {
	for _, folder := range foldersAbove(file) {
		if user := x.fixtures[folder]; user != "" {
			return user
		}
	}
	return ""
}

// fixturesOf lists the folders that a scenario at a path is played in.
func (g *Guard) fixturesOf(file string, script *scenarios.Script) []string {
	home, above := path.Dir(file), foldersAbove(file)
	if i := slices.IndexFunc(above, func(folder string) bool { return path.Base(folder) == "scenarios" }); i >= 0 {
		home = above[i]
	} else if !g.hasFolder(path.Join(home, "fixtures")) {
		home = path.Dir(home)
	}
	names := scenarios.Words(script.Fixture())
	for _, linked := range script.Root.Get("workspace").Get("linked_workspaces").Items() {
		names = append(names, scenarios.Words(linked.Get("fixture"))...)
	}
	for i, name := range names {
		names[i] = path.Join(home, "fixtures", name)
	}
	return names
}

// inScenarioFixtures goes by a file's name alone.
func inScenarioFixtures(file string) bool { return inFolder(file, "scenarios/fixtures") }

// fromProject returns a path from the project's root, and whether the file is in the project.
func (g *Guard) fromProject(file string) (string, bool) {
	if project := path.Clean(g.rules.Project); project != "." {
		return strings.CutPrefix(file, project+"/")
	}
	return file, true
}

// checksPlaying lists the checks whose glob picks a file.
func (g *Guard) checksPlaying(file string) []ScenarioCheck {
	own, inside := g.fromProject(file)
	if len(g.rules.Scenarios) == 0 || !inside || !strings.EqualFold(path.Ext(file), ".json") || scenarios.IsFixture(own) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.rules.Scenarios), func(check ScenarioCheck) bool {
		return !doublestar.MatchUnvalidated(path.Clean(check.Glob), own)
	})
}

// isScenario judges a file of the base by what it holds there, and a new one by what is submitted.
func (g *Guard) isScenario(file string, submitted []byte) bool {
	if len(g.checksPlaying(file)) > 0 {
		return true
	}
	if own, _ := g.fromProject(file); !scenarios.IsScenario(own) {
		return false
	}
	if g.has(file) {
		submitted = g.read(file)
	}
	return !scenarios.IsData(file, submitted)
}
