package guard

import (
	"iter"
	"path"
	"strings"

	"truegreen/loop/guard/internal/gaming"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/result"
	"truegreen/scenarios/compare"
)

// Inspect lists the ways in which a change to the product games the tests.
// Product holds the product sides of its edits. Only what they introduce counts.
func (g *Guard) Inspect(product []Change) []result.Finding {
	var findings []result.Finding
	for _, found := range gaming.Inspect(g.inspectedProject(), inspectedFiles(product)) {
		findings = append(findings, result.Finding{
			ID:       FindingID(found.Code, found.Path, found.Snippet),
			Code:     found.Code,
			Location: result.Location{File: found.Path, Line: found.Line},
			Message:  found.Message,
		})
	}
	return findings
}

// SkipsItself reports whether a skipped test is skipped by its own doing: always,
// or for its platform, its environment or a missing optional dependency. It is
// false if the skip can hinge on the change, or if the test's source does not
// explain it. The path in c.Declared is relative to the top of the repository.
func (g *Guard) SkipsItself(c result.Case, product []Change) bool {
	test := gaming.Test{Path: c.Declared.File, Line: c.Declared.Line, Names: []string{c.Name, c.Parent}}
	return gaming.SkipsItself(g.inspectedProject(), test, inspectedFiles(product))
}

func (g *Guard) inspectedProject() gaming.Project {
	return gaming.Project{Paths: g.base.Paths(), Read: g.base.Read, Tests: g.testSources(), Protects: g.Protects, Scenarios: g.playedScenarios()}
}

func inspectedFiles(product []Change) []gaming.File {
	files := make([]gaming.File, len(product))
	for i, change := range product {
		files[i] = gaming.File{Path: change.Path, Content: change.Content, Deleted: change.Deleted}
	}
	return files
}

// testSources yields the files of the base that hold tests or test data, partly protected ones too.
func (g *Guard) testSources() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, file := range g.paths() {
			switch role := g.roleOf(file).Role; {
			case g.isScenario(file, nil): // Its words are what any honest router goes by.
			case role == layout.Script, role == layout.Config && path.Base(file) != "conftest.py":
			case role == layout.Product && (mixed.IsManifest(file) || g.testPartsOf(file) == ""):
			default:
				if content, ok := g.base.Read(file); ok && !yield(file, content) {
					return
				}
			}
		}
	}
}

// playedScenarios tells the inspection of the product what the scenarios say and want.
func (g *Guard) playedScenarios() []gaming.Scenario {
	var all []gaming.Scenario
	for _, file := range g.paths() {
		script := g.scenarios().scripts[file]
		if script == nil || g.roleOf(file).Role == layout.Product {
			continue
		}
		own, _ := g.fromProject(file)
		next := gaming.Scenario{Path: file, FromProject: own, Wants: func(text string) bool { return compare.Wants(script, text) }}
		for _, prompt := range compare.Prompts(script) {
			next.Prompts = append(next.Prompts, gaming.Prompt{Text: prompt.Text, Line: 1 + strings.Count(script.Text()[:prompt.Start], "\n")})
		}
		all = append(all, next)
	}
	return all
}
