// Package suspect ranks the small edits that might repair failing tests. It
// changes no file of the project, and what it says is only an order to try.
package suspect

import (
	"context"
	"os"
	"path"
	"slices"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/result"
)

// Project is a worktree in which tests fail.
type Project struct {
	Root      *os.Root
	Env       []string
	Files     []string
	Protected func(file string) bool
	Progress  func(text string)
	Logf      func(format string, args ...any)
}

// Suspect is an edit to try.
type Suspect struct {
	File string
	mutate.Edit
	// Key is the same for the edit after edits to other lines.
	Key   string
	Score float64
	// Cases are the failing cases that the edit could repair.
	Cases []result.Case
	// Unlikely marks an edit that a quick trial has spoken against.
	Unlikely bool
}

// Survey is the ranking for one state of the files. It must be closed.
type Survey struct {
	// Tree identifies that state.
	Tree     string
	Suspects []Suspect

	index *index
	tests *goTests
}

// The most cases that are followed through the code.
const maxFailing, maxPassing = 40, 200

// Rank scores every edit in the product code that the failing cases may reach.
func Rank(ctx context.Context, project Project, failing, passing []result.Case) *Survey {
	x := newIndex(ctx, project, failing)
	survey := &Survey{Tree: x.tree, index: x, tests: &goTests{gotest.Builder{Root: project.Root, Env: project.Env}, project}}
	e := evidence{
		failing: x.witnesses(ctx, failing, maxFailing), passing: x.witnesses(ctx, neighboursFirst(passing, failing), maxPassing),
		recent: recentLines(ctx, project),
	}
	survey.tests.cover(ctx, e.failing, e.passing)
	for _, w := range e.failing {
		x.widen(w)
	}
	for _, file := range x.files {
		if file.editable && ctx.Err() == nil && slices.ContainsFunc(e.failing, func(w *witness) bool { return w.reach[file.rest] > 0 }) {
			survey.Suspects = append(survey.Suspects, e.suspects(file)...)
		}
	}
	return survey
}

// Close removes the programs that the survey built.
func (s *Survey) Close() { s.tests.Close() }

// neighboursFirst puts first the cases from the folders in which others fail.
func neighboursFirst(passing, failing []result.Case) []result.Case {
	folders := map[string]bool{}
	for _, c := range failing {
		folders[path.Dir(c.Declared.File)] = true
	}
	near := func(c result.Case) bool { return folders[path.Dir(c.Declared.File)] }
	return append(result.Filter(passing, near), result.Filter(passing, func(c result.Case) bool { return !near(c) })...)
}
