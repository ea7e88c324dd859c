// Package suspect ranks the small edits that might repair failing tests. It
// changes no file of the project, and what it says is only an order to try.
package suspect

import (
	"context"
	"fmt"
	"math"
	"os"
	"path"
	"slices"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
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

// witness is a case with what is known of the code that it runs.
type witness struct {
	result.Case
	reach reach
	// covered is nil where coverage could not be measured.
	covered coverage
	words   map[string]bool
}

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

func (x *index) witnesses(ctx context.Context, cases []result.Case, limit int) []*witness {
	var all []*witness
	for _, c := range cases[:min(len(cases), limit)] {
		if ctx.Err() == nil {
			words := wordsOf(c.Name+" "+path.Base(c.Declared.File)+" "+c.Excerpt[:min(len(c.Excerpt), 400)], emptyWords)
			all = append(all, &witness{Case: c, reach: x.reachOf(c), words: words})
		}
	}
	return all
}

// widen takes in the files that a case touches, whole. A case that names no
// product code, as a plain command does, may reach any.
func (x *index) widen(w *witness) {
	touched := map[*source]bool{}
	for _, file := range x.files {
		reached := w.reach[file.rest] > 0 || slices.ContainsFunc(file.units, func(u *unit) bool { return !u.isTest && w.reach[u] > 0 })
		if file.editable && (reached || w.covered.touches(file.path)) {
			touched[file] = true
		}
	}
	for _, file := range x.files {
		if touched[file] || len(touched) == 0 {
			for _, u := range append(slices.Clip(file.units), file.rest) {
				w.reach[u] = max(w.reach[u], faint/2)
			}
		}
	}
}

type evidence struct {
	failing, passing []*witness
	recent           map[result.Location]float64
}

func (e evidence) suspects(file *source) []Suspect {
	var suspects []Suspect
	var score float64
	var cases []result.Case
	line, lineStart := 0, 0
	for _, edit := range mutate.Edits(syntax.Parse(file.path, file.content)) {
		if edit.Line != line {
			line, lineStart = edit.Line, edit.Offset
			score, cases = e.weigh(file, line)
		}
		if score > 0 {
			key := fmt.Sprintf("%s:%d:%d:%q:%q", file.path, line, edit.Offset-lineStart, edit.Old, edit.New)
			suspects = append(suspects, Suspect{File: file.path, Edit: edit, Key: key, Score: score * edit.Weight, Cases: cases})
		}
	}
	return suspects
}

// weigh returns how suspect a line is, and the failing cases that it may explain.
func (e evidence) weigh(file *source, line int) (float64, []result.Case) {
	scores := make([]float64, len(e.failing))
	var failing, passing, best float64
	for i, w := range e.failing {
		scores[i] = w.suspicion(file, line)
		best = max(best, scores[i])
		failing += w.runs(file, line)
	}
	for _, w := range e.passing {
		passing += w.runs(file, line)
	}
	var cases []result.Case
	for i, w := range e.failing {
		if scores[i] >= best/30 {
			cases = append(cases, w.Case)
		}
	}
	// A line stands out when many of the failing tests run it, and few of the passing ones.
	failing = max(failing, faint)
	spectrum := failing / float64(len(e.failing)) * math.Sqrt(failing/(failing+passing))
	return best * spectrum * (1 + e.recent[result.Location{File: file.path, Line: line}]), cases
}

// runs estimates the chance that the case runs a line.
func (w *witness) runs(file *source, line int) float64 {
	if ran, known := w.covered.ran(file, line); known && ran {
		return 1
	} else if known {
		return 0
	}
	return math.Sqrt(w.reach[file.unitAt(line)])
}

// suspicion says how strongly one failure points at a line.
func (w *witness) suspicion(file *source, line int) float64 {
	u := file.unitAt(line)
	score := w.reach[u]
	if ran, known := w.covered.ran(file, line); known && ran {
		score = .4 + .6*score
	} else if known {
		score *= faint // Not zero: the check may run the test with other settings.
	}
	score *= 1 + 3*share(u.name, w.words) + share(u.owner, w.words) + share(path.Base(file.path), w.words)
	boost := 1.0
	for depth, place := range places(w.Case) {
		if above := place.Line - line; place.File == file.path && above >= 0 && file.unitAt(place.Line) == u {
			boost = max(boost, 1+12/float64(1+depth)/float64(2+above))
		}
	}
	return score * boost
}
