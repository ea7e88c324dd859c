package guard

import (
	"bytes"
	"fmt"
	"path"

	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/guard/internal/shell"
	"truegreen/loop/guard/internal/weaken"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
	"truegreen/scenarios"
)

// MayHoldTests reports, by name alone, whether Weakenings can find anything in a file.
func MayHoldTests(path string) bool {
	language := syntax.LanguageOf(path)
	return layout.Of(path).Role != layout.Product || mixed.IsManifest(path) || shell.IsMakefile(path) ||
		language == syntax.Rust || language == syntax.Python || language == syntax.JS
}

// Weakenings lists the ways in which one file checks less than it did. It sees
// no other file, so it goes by the name, and says nothing about a syntax error.
// Old is nil for a new file.
func Weakenings(path string, old, now []byte) []Weakening {
	if bytes.Equal(old, now) || !MayHoldTests(path) {
		return nil
	}
	if scenarios.IsScenario(path) && !scenarios.IsData(path, old) {
		return ScenarioWeakenings(path, old, now, nil)
	}
	edit := testEdit{File: weaken.File{Path: path, Old: old, New: present(now)}, facts: mixed.Facts{Doctests: true}}
	if mixed.IsManifest(path) {
		edit.facts.Scripts = New(oneFile{path, old}, Rules{}).factsOf(path, nil).Scripts
	}
	switch guess := layout.Of(path); {
	case inScenarioFixtures(path):
		edit.role, edit.fixtureOf = layout.Data, "a scenario"
	case shell.IsMakefile(path), guess.Role != layout.Product && guess.Role != layout.Config && isShellScript(path, old):
		edit.role = layout.Script
	case guess.Unsure && guess.Role == layout.Test && layout.TestFolder(path) == "" && !declaresTests.Match(old):
	case guess.Unsure && guess.Role == layout.Data && isSource(path):
	case syntax.LanguageOf(path) == syntax.Rust && bytes.Contains(old, []byte("#[test]")) && !bytes.Contains(old, []byte("cfg(test)")):
		edit.role = layout.Test // A module of tests, whose `mod` line is elsewhere.
	default:
		edit.role = guess.Role
	}
	if edit.passedOverInEditor() {
		return nil
	}
	return weakeningsOf([]testEdit{edit}, nil)[path]
}

// oneFile is a tree of a single file.
type oneFile struct {
	path    string
	content []byte
}

func (f oneFile) Paths() []string { return []string{f.path} }

func (f oneFile) Read(path string) ([]byte, bool) { return f.content, path == f.path }

// testEdit is a change to a protected file or, if its role is Product, to the test parts of one.
type testEdit struct {
	weaken.File
	role  layout.Role
	facts mixed.Facts
	// targets are those that a check makes, if this is a makefile.
	targets []string
	// fixtureOf names a scenario whose fixture holds the file, or is "".
	fixtureOf string
}

// passedOverInEditor reports whether the file is half typed, or is product code that had no tests.
func (e testEdit) passedOverInEditor() bool {
	if path.Ext(e.Path) == ".json" {
		return outline.Parse(e.Path, e.New) == nil && outline.Parse(e.Path, e.Old) != nil
	}
	if e.role == layout.Product && mixed.Describe(e.Path, e.Old, e.facts) == "" && !mixed.IsManifest(e.Path) {
		return true
	}
	if e.role != layout.Product && e.role != layout.Data {
		return false // The comparison of code parses it anyway.
	}
	now := syntax.Parse(e.Path, e.New)
	return now != nil && now.Broken
}

// weakeningsOf compares edits that were made together, and lists the results by file.
func weakeningsOf(edits []testEdit, product *weaken.Product) map[string][]Weakening {
	var found []weaken.Weakening
	var code, doctests []weaken.File
	for _, edit := range edits {
		file, source := edit.File, isSource(edit.Path)
		switch {
		case edit.fixtureOf != "":
			found = append(found, weaken.Fixture(file, edit.fixtureOf)...)
		case path.Base(edit.Path) == "truegreen.json":
			found = append(found, weaken.Gates(file)...)
		case edit.role == layout.Intruder:
			found = append(found, weaken.Weakening{Path: edit.Path, Line: 1, Code: weaken.Bypassed, Subject: string(edit.New),
				Message: "This file would stand in for tests, or for what they rely on, so they may prove nothing."})
		case mixed.IsManifest(edit.Path) && (edit.role != layout.Data || layout.Of(edit.Path).Role == layout.Product):
			found = append(found, weaken.Settings(file, edit.facts)...)
		case edit.role == layout.Product:
			file.OldCode, file.NewCode = present(mixed.TestCode(file.Path, file.Old, edit.facts)), present(mixed.TestCode(file.Path, file.New, edit.facts))
			if source {
				code = append(code, file)
			}
			if edit.facts.Doctests || syntax.LanguageOf(file.Path) == syntax.Rust {
				doctests = append(doctests, file)
			}
		case edit.role == layout.Script, edit.role != layout.Config && isShellScript(file.Path, file.Old) && !layout.IsFixture(file.Path):
			found = append(found, weaken.Script(file, edit.targets)...)
		case edit.role == layout.Config:
			found = append(found, weaken.Settings(file, edit.facts)...)
			if source {
				code = append(code, file)
			}
		case source && edit.role != layout.Data && !layout.IsFixture(file.Path):
			code = append(code, file)
		default:
			found = append(found, weaken.Data(file)...)
		}
	}
	found = append(append(found, weaken.Code(code, product)...), weaken.Doctests(doctests, product)...)
	return byFile(found)
}

func byFile(found []weaken.Weakening) map[string][]Weakening {
	files, repeats := map[string][]Weakening{}, map[string]int{}
	for _, w := range found {
		id := FindingID(w.Code, w.Path, w.Subject)
		if repeats[id]++; repeats[id] > 1 {
			id = FindingID(w.Code, w.Path, fmt.Sprint(w.Subject, repeats[id]))
		}
		files[w.Path] = append(files[w.Path], Weakening{
			Finding: result.Finding{ID: id, Code: w.Code, Location: result.Location{File: w.Path, Line: w.Line}, Message: w.Message, Old: w.Old, New: w.New},
			Restore: (*Replacement)(w.Restore),
		})
	}
	return files
}
