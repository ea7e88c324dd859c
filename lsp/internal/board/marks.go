package board

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/text"
)

// maxMarks bounds the failures marked in a layer. The report has them all.
const maxMarks = 1000

// Kind is what a mark is about. It is the diagnostic's code, except for a finding, which has its own.
type Kind string

// The kinds of mark.
const (
	Failure  Kind = "failed"
	Flake    Kind = "flaky"
	Blocked  Kind = "could-not-run"
	Offer    Kind = "fix-available"
	Claim    Kind = "claim"
	Proposal Kind = "proposal"
	Finding  Kind = "finding"
	Gap      Kind = "gap"
	// NewTests offers what a growth loop kept, and Suspect a new test of its that fails.
	NewTests Kind = "tests-available"
	Suspect  Kind = "new-test-fails"
)

// Place is a line of a file as it was when tested, or the Span that starts there.
type Place struct {
	result.Location
	Span    result.Span
	Outline text.Outline
}

// Related is another place that explains a mark.
type Related struct {
	Place
	Label string
}

// Mark is one diagnostic. In the configuration file, a mark with no line is on its loop, or else its layer.
type Mark struct {
	Place
	Kind    Kind
	Message string
	Stale   bool
	Related []Related
	// Layer, Loop, Case and Run say what the mark is about.
	Layer, Loop, Case, Run string
	// Transcript is the path of a scenario's conversation, or "".
	Transcript string
	// Target is the case to gate or fix from here, and Name its short name. It is "" on a crowded line.
	Target, Name string
	// Offer is the id of a run with a fix for this failure.
	Offer   string
	Finding result.Finding
}

var onLayer = Place{Location: result.Location{File: config.FileName}}

// failure is the mark of a red case or check, with the tree that it was found on.
type failure struct {
	file        string
	index       int
	fingerprint string
}

func (b *Board) mark(mark Mark) (file string, index int) {
	if !filepath.IsLocal(mark.File) {
		mark.Place = onLayer
	}
	b.Marks[mark.File] = append(b.Marks[mark.File], mark)
	return mark.File, len(b.Marks[mark.File]) - 1
}

func (b *Board) markLayers() []failure {
	var failures []failure
	add := func(mark Mark, seen *Observation) {
		mark.Stale, mark.Run = !b.holds(seen), seen.Run.ID
		if file, index := b.mark(mark); mark.Kind == Failure {
			failures = append(failures, failure{file, index, seen.Fingerprint})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.layers)) {
		layer := b.layers[name]
		cases := layer.worthMarks()
		byLine := map[result.Location][]outcome{}
		for _, c := range cases {
			byLine[lineOf(c)] = append(byLine[lineOf(c)], c)
		}
		for _, c := range cases {
			mark := caseMark(name, c)
			mark.Target, mark.Name = target(c, byLine[lineOf(c)])
			add(mark, c.seen)
		}
		for _, check := range slices.Sorted(maps.Keys(layer.problems)) {
			p := layer.problems[check]
			mark := Mark{Place: onLayer, Kind: Failure, Layer: name, Message: p.Problem()}
			if p.State == result.CouldNotRun {
				mark.Kind, mark.Message = Blocked, "Could not run "+mark.Message
			}
			add(mark, p.seen)
		}
	}
	return failures
}

func (l *Layer) worthMarks() []outcome {
	var cases []outcome
	for _, c := range l.cases {
		if marks(*c.Case) {
			cases = append(cases, c)
		}
	}
	slices.SortFunc(cases, func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	return cases[:min(len(cases), maxMarks)]
}

func lineOf(c outcome) result.Location {
	at := locationOf(*c.Case)
	return result.Location{File: at.File, Line: at.Line}
}

// maxTargets is how many cases on one line get actions of their own.
const maxTargets = 3

// target keeps a menu short where many cases fail on one line, as the rows of a table do: their test stands for them all.
func target(c outcome, onLine []outcome) (id, name string) {
	switch {
	case len(onLine) <= maxTargets:
		return c.ID, cmp.Or(c.Name, c.ID)
	case c.Parent == "" || slices.ContainsFunc(onLine, func(other outcome) bool { return other.Parent != c.Parent }):
		return "", ""
	}
	return c.Parent, ShortName(c.Parent)
}

func caseMark(layer string, c outcome) Mark {
	at := locationOf(*c.Case)
	mark := Mark{Place: c.seen.place(at), Kind: Failure, Layer: layer, Case: c.ID, Message: caseMessage(*c.Case)}
	mark.Span, mark.Transcript = c.Span, c.transcript()
	if c.Status == result.Flaky {
		mark.Kind = Flake
	}
	for _, frame := range c.Frames {
		if frame.Location != at && filepath.IsLocal(frame.File) {
			mark.Related = append(mark.Related, Related{c.seen.place(frame.Location), cmp.Or(frame.Label, "the failure passed through here")})
		}
	}
	return mark
}

// markFindings shows, on their own lines, the findings of the latest verdict on the tree that the editor's files come from.
func (b *Board) markFindings(ordered []*Observation) {
	for _, seen := range slices.Backward(ordered) {
		if seen.Fingerprint != b.view.Origin {
			return
		}
		if !seen.Judged {
			continue
		}
		for _, finding := range b.open(seen.Run) {
			if finding.SetAside && seen.Run.Kind != journal.Verify {
				continue // The edit is not in these files.
			}
			b.mark(Mark{
				Place: seen.place(finding.Location), Kind: Finding, Message: FindingMessage(finding),
				Stale: !b.holds(seen), Run: seen.Run.ID, Finding: finding,
			})
		}
		return
	}
}

// open lists a run's findings that have not been dismissed.
func (b *Board) open(run journal.Run) []result.Finding {
	return slices.DeleteFunc(slices.Clone(run.Findings), func(finding result.Finding) bool { return b.Dismissed(finding.ID) })
}
