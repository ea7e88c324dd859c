package guard

import (
	"bytes"
	"path"
	"slices"

	"truegreen/loop/guard/internal/weaken"
	"truegreen/scenarios"
)

// ScenarioWeakenings is Weakenings for a file that is known to be a scenario. A tag among skipTags takes it out of its check.
func ScenarioWeakenings(path string, old, now []byte, skipTags []string) []Weakening {
	if scenarios.Read(path, now) == nil { // It is half typed.
		return nil
	}
	return byFile(weaken.Scenario(weaken.File{Path: path, Old: old, New: now}, path, skipTags))[path]
}

// scenarioWeakenings compares the scenarios of one change, and follows those that it moves.
func (g *Guard) scenarioWeakenings(files []weaken.File) []weaken.Weakening {
	var found []weaken.Weakening
	added := slices.DeleteFunc(slices.Clone(files), func(file weaken.File) bool { return file.Old != nil })
	for _, file := range files {
		var skipTags []string
		for _, check := range g.checksPlaying(file.Path) {
			skipTags = append(skipTags, check.SkipTags...)
		}
		if i := successor(file, added); i >= 0 {
			found = append(found, g.movedScenario(file, added[i], skipTags)...)
			added = slices.Delete(added, i, i+1)
		} else {
			found = append(found, weaken.Scenario(file, file.Path, skipTags)...)
		}
	}
	return found
}

// successor returns the index of the added scenario that a deleted one has become, or -1.
func successor(gone weaken.File, added []weaken.File) int {
	if gone.New != nil || gone.Old == nil {
		return -1
	}
	name := scenarios.Describe(gone.Path, gone.Old).Name
	sameStem := func(file weaken.File) bool { return path.Base(file.Path) == path.Base(gone.Path) }
	for _, alike := range []func(weaken.File) bool{
		func(file weaken.File) bool { return sameStem(file) && bytes.Equal(file.New, gone.Old) },
		sameStem,
		func(file weaken.File) bool { return scenarios.Describe(file.Path, file.New).Name == name },
	} {
		if i := slices.IndexFunc(added, alike); i >= 0 {
			return i
		}
	}
	return -1
}

// movedScenario blames the old path too for whatever is wrong, or a proposal would hold the deletion alone.
func (g *Guard) movedScenario(gone, added weaken.File, skipTags []string) []weaken.Weakening {
	moved := func(code, harm string) weaken.Weakening {
		return weaken.Weakening{Path: gone.Path, Line: 1, Code: code, Old: gone.Path, New: added.Path, Subject: added.Path + string(added.New),
			Message: "The scenario is moved to " + added.Path + ", " + harm + "."}
	}
	for _, check := range g.checksPlaying(gone.Path) {
		if !slices.ContainsFunc(g.checksPlaying(added.Path), func(other ScenarioCheck) bool { return other.Glob == check.Glob }) {
			return []weaken.Weakening{moved(weaken.Narrowed, "where the check of "+check.Glob+" does not find it")}
		}
	}
	if script := g.scenarios().scripts[gone.Path]; script != nil && !slices.Equal(g.fixturesOf(gone.Path, script), g.fixturesOf(added.Path, script)) {
		return []weaken.Weakening{moved(weaken.DataChanged, "where it is played in another fixture")}
	}
	found := weaken.Scenario(weaken.File{Path: added.Path, Old: gone.Old, New: added.New}, gone.Path, skipTags)
	if path.Base(gone.Path) != path.Base(added.Path) {
		return append(found, moved(weaken.Narrowed, "so whatever picks it by its name no longer finds it"))
	} else if len(found) > 0 {
		return append(found, moved(found[0].Code, "and asks less there"))
	}
	return nil
}
