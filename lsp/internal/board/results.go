package board

import (
	"cmp"
	"maps"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Result is the latest word on one case.
type Result struct {
	*result.Case
	Run   string
	Stale bool
	// Failure is nil unless the case failed, or is flaky.
	Failure *Mark
}

// Results lists a layer's cases in the order of their declarations.
func (b *Board) Results(layer string) []Result {
	var results []Result
	if l := b.layers[layer]; l != nil {
		results = make([]Result, 0, len(l.cases))
		for _, c := range l.cases {
			found := Result{Case: c.Case, Run: c.seen.Run.ID, Stale: !b.holds(c.seen)}
			if marks(*c.Case) {
				found.Failure = new(caseMark(layer, c))
			}
			results = append(results, found)
		}
	}
	slices.SortFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(a.Declared.Line, b.Declared.Line), cmp.Compare(a.ID, b.ID))
	})
	return results
}

// Problems says why each of the layer's checks that did not complete did not.
func (l *Layer) Problems() []string {
	var problems []string
	for _, name := range slices.Sorted(maps.Keys(l.problems)) {
		problems = append(problems, l.problems[name].Problem())
	}
	return problems
}

// LayerNames lists the layers that have results.
func (b *Board) LayerNames() []string { return slices.Sorted(maps.Keys(b.layers)) }

// Runs lists those behind the board, newest first.
func (b *Board) Runs() []journal.Run { return b.state.Runs }

// Origin is the fingerprint of the tested tree that the editor's files last were.
func (b *Board) Origin() string { return b.view.Origin }

// Holds reports whether a run's outcome is about the very files that the editor shows.
func (b *Board) Holds(run journal.Run) bool {
	var tested string
	switch {
	case run.Change != nil:
		tested = run.Change.Fingerprint
	case run.Gaps != nil:
		tested = run.Gaps.Fingerprint
	case run.Measured != nil:
		tested = run.Measured.Fingerprint
	}
	return tested != "" && tested == b.view.Shown
}

// Available reports whether a run has a change that the editor's files lack, and that can be applied.
func (b *Board) Available(run journal.Run) bool { return b.onOffer(run) }
