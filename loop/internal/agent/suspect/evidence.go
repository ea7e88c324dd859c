package suspect

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// witness is a case with what is known of the code that it runs.
type witness struct {
	result.Case
	reach reach
	// covered is nil where coverage could not be measured.
	covered coverage
	words   map[string]bool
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
	const explains = 30 // A case counts unless the best points at the line this many times as strongly.
	var cases []result.Case
	for i, w := range e.failing {
		if scores[i] >= best/explains {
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
