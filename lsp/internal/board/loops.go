package board

import (
	"maps"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// markLoops puts what each fix loop has to say beside the failures that it worked on.
func (b *Board) markLoops(failures []failure) {
	newest := map[string]bool{} // The layers whose latest loop has been seen.
	for _, run := range b.state.Runs {
		if run.Kind != journal.Fix && run.Kind != journal.Accept || len(run.Layers) == 0 {
			continue
		}
		latest := !newest[run.Layers[0]]
		newest[run.Layers[0]] = true
		switch {
		case b.onOffer(run):
			b.markOffer(run, failures)
		case latest && run.Settled == "" && !b.adopted(run):
			b.markAttempt(run, failures)
		}
	}
}

// markScoreLoops shows on each score loop, which has no failure to stand beside, its latest change on offer and any attempt since.
func (b *Board) markScoreLoops() {
	attempted, offered := map[string]bool{}, map[string]bool{}
	for _, run := range b.state.Runs {
		if run.Kind != journal.Improve || len(run.Layers) == 0 || offered[run.Loop] {
			continue
		}
		mark := Mark{Place: onLayer, Layer: run.Layers[0], Loop: run.Loop}
		switch {
		case b.onOffer(run):
			b.Offers, offered[run.Loop] = append(b.Offers, run), true
			b.markRun(mark, run, Offer, offerMessage(run, b.base(run) != b.view.Shown), true)
		case run.Settled != "" || b.adopted(run):
			offered[run.Loop] = true // The user has decided since the older ones.
		case !attempted[run.Loop] && b.base(run) == b.view.Origin:
			b.markRun(mark, run, Claim, attemptMessage(run), true)
		}
		attempted[run.Loop] = true
	}
}

// markClaim sets the last words of an agent in the user's own checkout beside what was found on the files that it left.
func (b *Board) markClaim(failures []failure) {
	at := slices.IndexFunc(b.state.Runs, func(run journal.Run) bool {
		return run.Claim != "" && concluded(run) && run.Measured != nil && run.Measured.Fingerprint == b.view.Origin
	})
	if at < 0 {
		return
	}
	run := b.state.Runs[at]
	marks := b.beside(run, failures, func(_ *Mark, f failure) bool { return f.fingerprint == b.view.Origin })
	for _, file := range slices.Sorted(maps.Keys(b.Marks)) {
		for i, mark := range b.Marks[file] {
			if mark.Kind == Finding && mark.Run == run.ID {
				marks = append(marks, &b.Marks[file][i])
			}
		}
	}
	for _, place := range firstOfEachFile(marks) {
		place.Kind, place.Message, place.Run, place.Stale = Claim, Verdict(run), run.ID, b.view.Shown != b.view.Origin
		b.mark(place)
	}
}

// adopted reports whether the editor's files come from the run's change, however it got there.
func (b *Board) adopted(run journal.Run) bool {
	return run.Change != nil && run.Change.Fingerprint != "" && run.Change.Fingerprint == b.view.Origin
}

func (b *Board) onOffer(run journal.Run) bool {
	if base := b.base(run); run.Settled == journal.Applied && (base != "" && base == b.view.Origin || slices.Contains(b.view.Undone, run.ID)) {
		run.Settled = "" // The edit was undone, or never saved.
	}
	return run.Applicable() && !b.adopted(run)
}

// base returns the fingerprint of the tree that a loop started from, or "".
func (b *Board) base(run journal.Run) string {
	if run.Measured != nil {
		return run.Measured.Fingerprint
	}
	for _, earlier := range b.state.Runs {
		if earlier.ID == run.Follows && earlier.Started.Before(run.Started) {
			return b.base(earlier)
		}
	}
	return ""
}

// markOffer shows a fix until its failures are gone, or a newer fix has them all.
func (b *Board) markOffer(run journal.Run, failures []failure) {
	base := b.base(run)
	fixed := make(map[string]bool, len(run.Fixed))
	for _, id := range run.Fixed {
		fixed[id] = true
	}
	pick := func(wanted func(*Mark, failure) bool) []*Mark {
		return b.beside(run, failures, func(mark *Mark, f failure) bool { return mark.Offer == "" && wanted(mark, f) })
	}
	marks := pick(func(mark *Mark, _ failure) bool { return fixed[mark.Case] })
	if len(marks) == 0 && !slices.ContainsFunc(b.Offers, func(newer journal.Run) bool { return newer.Layers[0] == run.Layers[0] }) {
		// What it repaired was only kept from running, or it needs its proposal.
		marks = pick(func(_ *Mark, f failure) bool { return f.fingerprint == base })
	}
	if len(marks) == 0 {
		return
	}
	b.Offers = append(b.Offers, run)
	for _, mark := range marks {
		mark.Offer = run.ID
	}
	b.markBeside(run, marks, Offer, offerMessage(run, base != b.view.Shown))
}

// markAttempt shows a loop that has nothing to apply, or not yet, while the failures are those that it was given.
func (b *Board) markAttempt(run journal.Run, failures []failure) {
	base := b.base(run)
	marks := b.beside(run, failures, func(_ *Mark, f failure) bool { return f.fingerprint == base })
	b.markBeside(run, marks, Claim, attemptMessage(run))
}

// beside picks among the failures of a run's layer. The pointers hold until the next mark is added.
func (b *Board) beside(run journal.Run, failures []failure, wanted func(*Mark, failure) bool) []*Mark {
	var marks, scoped []*Mark
	for _, f := range failures {
		if mark := &b.Marks[f.file][f.index]; slices.Contains(run.Layers, mark.Layer) && wanted(mark, f) {
			marks = append(marks, mark)
			if run.Scope.Case != "" && mark.Case == run.Scope.Case || run.Scope.Case == "" && mark.File == run.Scope.File {
				scoped = append(scoped, mark)
			}
		}
	}
	if len(scoped) > 0 && len(run.Fixed) == 0 {
		return scoped
	}
	return marks
}

// markBeside puts a message at the first failure of each file, and the run's proposal and findings at the first of all.
// The findings have no place of their own, since their lines are in files that the user does not have.
func (b *Board) markBeside(run journal.Run, failures []*Mark, kind Kind, message string) {
	for i, place := range firstOfEachFile(failures) {
		b.markRun(place, run, kind, message, i == 0)
	}
}

// firstOfEachFile returns blank marks, each where a file's first mark is.
func firstOfEachFile(marks []*Mark) []Mark {
	var places []Mark
	for _, mark := range marks {
		if !slices.ContainsFunc(places, func(place Mark) bool { return place.File == mark.File }) {
			places = append(places, Mark{Place: mark.Place, Layer: mark.Layer})
		}
	}
	return places
}

// markRun fills in a blank mark with a run's message, and repeats it for the run's details.
func (b *Board) markRun(place Mark, run journal.Run, kind Kind, message string, details bool) {
	add := func(kind Kind, message string, finding result.Finding) {
		if place.Kind, place.Message, place.Run, place.Finding = kind, message, run.ID, finding; message != "" {
			b.mark(place)
		}
	}
	if add(kind, message, result.Finding{}); !details {
		return
	}
	add(Proposal, proposalMessage(run), result.Finding{})
	for _, finding := range b.open(run) {
		add(Finding, distantFindingMessage(finding), finding)
	}
}
