package board

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// markGaps hints at each gap of the latest survey to cover its file, unless new tests have closed it.
func (b *Board) markGaps() {
	var newer []*Observation
	closed := map[string]bool{}
	for i, survey := range slices.Backward(b.state.Surveys) {
		seen, layer := &b.state.Surveys[i], firstLayer(survey.Run)
		if b.state.Retired[layer] {
			continue
		}
		if b.taken(seen.Run) {
			for _, round := range seen.Run.Rounds {
				for _, id := range round.Closed {
					closed[id] = true
				}
			}
		}
		for _, gap := range seen.Gaps {
			replaced := slices.ContainsFunc(newer, func(later *Observation) bool { return firstLayer(later.Run) == layer && later.covers(gap.File) })
			if !replaced && !closed[gap.ID] && filepath.IsLocal(gap.File) {
				b.mark(Mark{Place: seen.gapPlace(gap), Kind: Gap, Message: gap.Message, Stale: !b.holds(seen), Layer: layer, Run: seen.Run.ID})
			}
		}
		newer = append(newer, seen)
	}
}

// covers reports whether a survey has the last word on a file. One that was cut short has it only where it found something.
func (o *Observation) covers(file string) bool {
	scope := o.Run.Scope
	switch {
	case slices.ContainsFunc(o.Gaps, func(gap result.Gap) bool { return gap.File == file }):
		return true
	case !concluded(o.Run) || scope.Case != "" || scope.Tag != "":
		return false
	case scope.File != "":
		return scope.File == file
	}
	return scope.Dir == "" || strings.HasPrefix(file, scope.Dir+"/")
}

func (o *Observation) gapPlace(gap result.Gap) Place {
	place := o.place(gap.Location)
	place.Span = gap.Span
	return place
}

// GapPlace returns where one of a run's gaps was found.
func (b *Board) GapPlace(run string, gap result.Gap) Place {
	if at := slices.IndexFunc(b.state.Surveys, func(seen Observation) bool { return seen.Run.ID == run }); at >= 0 {
		return b.state.Surveys[at].gapPlace(gap)
	}
	return Place{Location: gap.Location, Span: gap.Span}
}

// taken reports whether the user's files have a run's change, or had it before later edits.
func (b *Board) taken(run journal.Run) bool {
	return b.adopted(run) || run.Settled == journal.Applied && !b.onOffer(run)
}

func catches(run journal.Run) (all []result.Catch) {
	for _, round := range run.Rounds {
		if round.Fate == journal.Kept {
			all = append(all, round.Catches...)
		}
	}
	return all
}

func firstLayer(run journal.Run) string {
	if len(run.Layers) == 0 {
		return ""
	}
	return run.Layers[0]
}

// markGrowth shows the latest that growth loops have to offer for each scope, at the gaps that they worked on.
func (b *Board) markGrowth() {
	type scope struct {
		layer string
		journal.Scope
	}
	decided := map[scope]bool{}
	for _, run := range b.state.Runs {
		key := scope{firstLayer(run), run.Scope}
		if run.Kind != journal.Grow || key.layer == "" || decided[key] {
			continue
		}
		decided[key] = run.Branch() != "" || run.Proposal != nil
		if b.onOffer(run) {
			b.Offers = append(b.Offers, run)
			kept := func(round journal.Round) bool { return round.Fate == journal.Kept }
			b.markBeside(run, b.candidates(run, kept), NewTests, newTestsMessage(run, b.base(run) != b.view.Shown))
		}
		if run.ProposesFailingTest() {
			b.markSuspect(run)
		}
	}
}

// markSuspect shows a new test that fails, or the fix loop that took it on. That has no failure to stand beside, since the
// user's files lack the test.
func (b *Board) markSuspect(grown journal.Run) {
	mark := *b.candidates(grown, func(round journal.Round) bool { return round.Number == grown.Turn })[0]
	fix := grown
	for _, later := range slices.Backward(b.state.Runs) {
		if later.Follows != "" && (later.Follows == fix.ID || later.Follows == grown.ID) && later.Kind.KeepsBranch() {
			fix = later
		}
	}
	switch {
	case fix.ID == grown.ID:
	case b.onOffer(fix):
		if !slices.ContainsFunc(b.Offers, func(offer journal.Run) bool { return offer.ID == fix.ID }) {
			b.Offers = slices.Insert(b.Offers, 0, fix)
			b.markRun(mark, fix, Offer, offerMessage(fix, b.base(grown) != b.view.Shown)+"\nIt comes with the new test.", true)
		}
		return
	case fix.Running || fix.Settled == journal.Applied:
		return
	case fix.Settled == "":
		b.markRun(mark, fix, Claim, attemptMessage(fix), false)
	}
	if Resumable(grown) {
		b.Suspects = append(b.Suspects, grown)
		mark.Kind, mark.Message, mark.Run, mark.Stale = Suspect, Headline(grown), grown.ID, b.base(grown) != b.view.Shown
		b.mark(mark)
	}
}

// candidates returns a blank mark at the gap of each round that fits, or else one on the layer.
func (b *Board) candidates(run journal.Run, fits func(journal.Round) bool) []*Mark {
	var marks []*Mark
	for _, round := range run.Rounds {
		if round.Candidate != nil && fits(round) {
			marks = append(marks, &Mark{Place: b.GapPlace(run.ID, *round.Candidate), Layer: run.Layers[0]})
		}
	}
	if marks == nil {
		return []*Mark{{Place: onLayer, Layer: run.Layers[0]}}
	}
	return marks
}

// Resumable reports whether the fix loop can start from where a run stopped.
func Resumable(run journal.Run) bool {
	return run.Resumable() || run.ProposesFailingTest() && (run.Settled == "" || run.Settled == journal.Applied)
}

func newTestsMessage(run journal.Run, edited bool) string {
	lines := []string{Headline(run)}
	if run.ProposesFailingTest() {
		lines[0] = "New tests available"
	}
	for _, catch := range catches(run) {
		if proof := cmp.Or(catch.Name, catch.Case) + " catches " + catch.Fault; !strings.Contains(lines[0], proof) {
			lines = append(lines, OneLine(proof, claimRunes))
		}
	}
	if edited {
		lines = append(lines, "They were tested without your latest edits, which applying keeps.")
	}
	return strings.Join(lines, "\n")
}
