package loop

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// Target is a layer, or the part of one that a file, a case or the last failures pick.
type Target struct {
	// Layer may be empty where there is one layer, or File or Case decides it.
	Layer string
	// File is a path as the user gave it.
	File, Case string
	Failed     bool
	// Tags picks the scenarios that have all of them.
	Tags []string
}

// scope is a Target, resolved.
type scope struct {
	layer layers.Layer
	asked journal.Scope
	// selected is nil for the whole layer, and for a case that only a run can find.
	selected selection
	// shard is true for a shard's selection, which may hold no case.
	shard bool
}

func (p Project) resolveScope(s setup, target Target) (scope, error) {
	asked := journal.Scope{Case: target.Case, Failed: target.Failed, Tag: strings.Join(target.Tags, ",")}
	if target.File != "" {
		var err error
		if asked.File, err = p.projectFile(target.File); err != nil {
			return scope{}, err
		}
	}
	layer, err := p.pickLayer(s, target.Layer, asked)
	if err != nil {
		return scope{}, err
	}
	resolved := scope{layer: layer, asked: asked}
	switch {
	case asked.Case != "":
		cases, err := matchCase(p.knownCases(s.checkout, layer, asked.Case), asked)
		if len(cases) > 0 {
			resolved.selected = selectCases(cases)
		}
		return resolved, err
	case asked.Tag != "":
		resolved.selected, err = selectTagged(s.checkout, layer, target.Tags)
		return resolved, err
	case asked.Failed:
		cases, ran := p.lastCases(layer.Name)
		if !ran {
			return resolved, Usagef("layer %q has not run in this checkout, so it has no failures to rerun; leave --failed out", layer.Name)
		}
		resolved.selected = selectCases(result.Own(result.Filter(cases, func(c result.Case) bool { return c.Status.Red() })))
	case asked.File != "":
		resolved.selected = selectFile(s.checkout, layer, asked.File)
	}
	return resolved, nil
}

// projectFile takes a path from the current folder or, failing that, from the project's root.
func (p Project) projectFile(given string) (string, error) {
	for _, file := range []string{given, filepath.Join(p.Root, given)} {
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		relative, inside := p.Relative(file)
		switch {
		case info.IsDir():
			return "", Usagef("--file %s is a folder; name one file in it", given)
		case !inside:
			return "", Usagef("--file %s is outside the project in %s", given, p.Root)
		}
		return relative, nil
	}
	return "", Usagef("--file %s: there is no such file", given)
}

func (p Project) pickLayer(s setup, name string, asked journal.Scope) (layers.Layer, error) {
	switch {
	case name != "":
		layer, err := layers.Named(s.layers, name)
		if err != nil {
			return layer, UsageError{err}
		}
		return layer, nil
	case len(s.layers) == 0:
		return layers.Layer{}, nil
	case len(s.layers) == 1:
		return s.layers[0], nil
	}
	if asked.File != "" {
		if layer, ok := layers.Covering(s.layers, s.checkout, asked.File); ok {
			return layer, nil
		}
	}
	for _, layer := range s.layers {
		if tagged, _ := selectTagged(s.checkout, layer, strings.Split(asked.Tag, ",")); asked.Tag != "" && tagged != nil {
			return layer, nil
		}
		if asked.Case != "" && len(named(p.knownCases(s.checkout, layer, asked.Case), asked.Case)) > 0 {
			return layer, nil
		}
	}
	return layers.Layer{}, Usagef("name a layer: %s", strings.Join(layers.Names(s.layers), ", "))
}

// selectFile selects the tests that belong to a file, else the layer.
func selectFile(in layers.Checkout, layer layers.Layer, file string) selection {
	selected := selection{}
	for _, check := range layer.Checks {
		if tests, _ := check.Related(in, file); len(tests) > 0 {
			selected[check.Name] = part{files: tests}
		}
	}
	if len(selected) == 0 {
		return nil
	}
	return selected
}

// selectTagged selects the scenarios that have all of the tags, among those that a whole gate would play.
func selectTagged(in layers.Checkout, layer layers.Layer, tags []string) (selection, error) {
	var tagged []result.Case
	for _, check := range layer.Checks {
		if runner, ok := check.Runner.(suite.Scenarios); ok {
			runner.Tags = slices.Concat(runner.Tags, tags)
			check.Runner = runner
			cases, _ := pickScenarios(in, check, suite.Request{})
			tagged = append(tagged, result.Filter(check.Adopt(cases), func(c result.Case) bool { return c.Status != result.Skipped })...)
		}
	}
	if tagged == nil {
		return nil, Usagef("layer %q plays no scenario with the tag %s; check the spelling, or leave --tag out", layer.Name, strings.Join(tags, " and "))
	}
	return selectCases(tagged), nil
}

// narrow cuts a gate down to the scope. It fails if the scope turns out to name no case.
func (s scope) narrow(gate result.Gate) (result.Gate, error) {
	selected := s.selected
	if s.asked.Case != "" && selected == nil {
		selected = selectCases(named(gate.Cases(), s.asked.Case))
	}
	if selected == nil || s.shard {
		return gate, nil
	}
	var narrowed result.Gate
	for _, check := range gate.Checks {
		if wanted, ok := selected[check.Name]; ok || check.State == result.CouldNotRun {
			check.Cases = wanted.ownFaults(wanted.pick(check.Cases))
			narrowed.Checks = append(narrowed.Checks, check)
		}
	}
	if _, blocked := narrowed.Blocked(); !blocked && len(narrowed.Cases()) == 0 {
		return narrowed, errNoCases
	}
	return narrowed, nil
}
