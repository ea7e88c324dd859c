package board

import (
	"cmp"
	"maps"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// View says how the editor's files relate to the trees that were tested.
type View struct {
	// Shown is the fingerprint of what the editor shows: "" with unsaved edits, or while it is unknown.
	Shown string
	// Origin is the fingerprint of the tested tree that the editor's files last were. Its results come before all others.
	Origin string
	// Undone lists the runs whose change was applied, and has been taken out of the editor's files again.
	Undone []string
}

// Board is what there is to show of a project. It never changes.
type Board struct {
	// Marks holds the diagnostics, by file relative to the project's root.
	Marks map[string][]Mark
	// Running lists the runs under way, newest first. Offers lists those whose change can be applied: the fixes, newest
	// first, then the improvements and the new tests.
	Running, Offers []journal.Run
	// Suspects lists the growth loops whose new test fails on the user's code, newest first.
	Suspects []journal.Run

	state  *State
	view   View
	layers map[string]*Layer
}

// New works out what to show.
func New(state *State, view View) *Board {
	b := &Board{Marks: map[string][]Mark{}, state: state, view: view, layers: map[string]*Layer{}}
	ordered := b.order()
	for _, seen := range ordered {
		b.add(seen)
	}
	for _, layer := range b.layers {
		layer.sum(b.holds)
	}
	for _, run := range state.Runs {
		if run.Running {
			b.Running = append(b.Running, run)
		}
	}
	failures := b.markLayers()
	b.markLoops(failures)
	b.markScoreLoops()
	b.markGrowth()
	b.markGaps()
	b.markFindings(ordered)
	b.markClaim(failures)
	return b
}

func (b *Board) holds(seen *Observation) bool {
	return b.view.Shown != "" && seen.Fingerprint == b.view.Shown
}

// order puts last the observations that should win.
func (b *Board) order() []*Observation {
	var others, own []*Observation
	for i := range b.state.Observations {
		if seen := &b.state.Observations[i]; seen.Fingerprint == b.view.Origin {
			own = append(own, seen)
		} else {
			others = append(others, seen)
		}
	}
	return slices.Concat(others, own)
}

func (b *Board) add(seen *Observation) {
	byLayer := map[string][]*result.Check{}
	for i, check := range seen.Gate.Checks {
		if !b.state.Retired[check.Layer] {
			byLayer[check.Layer] = append(byLayer[check.Layer], &seen.Gate.Checks[i])
		}
	}
	for name, checks := range byLayer {
		if b.layers[name] == nil {
			b.layers[name] = &Layer{Name: name, cases: map[string]outcome{}, children: map[string][]string{}, problems: map[string]problem{}}
		}
		b.layers[name].add(seen, checks)
	}
}

// Layer returns a layer's results, or nil if it has none.
func (b *Board) Layer(name string) *Layer { return b.layers[name] }

// Run returns one of the runs behind the board.
func (b *Board) Run(id string) journal.Run {
	if at := slices.IndexFunc(b.state.Runs, func(run journal.Run) bool { return run.ID == id }); at >= 0 {
		return b.state.Runs[at]
	}
	return journal.Run{}
}

// OfferFor returns the newest fix that repairs a declared test, or one of its subtests or parameter sets.
func (b *Board) OfferFor(layer, id string) (journal.Run, bool) {
	for _, offer := range b.Offers {
		if l := b.layers[layer]; l != nil && slices.Contains(offer.Layers, layer) &&
			slices.ContainsFunc(offer.Fixed, func(fixed string) bool { return fixed == id || slices.Contains(l.children[id], fixed) }) {
			return offer, true
		}
	}
	return journal.Run{}, false
}

// Transcript returns the path of the latest conversation of a case, else of a file, else of any scenario, with the id of its run.
// The layer may be "".
func (b *Board) Transcript(layer, id, file string) (path, run string) {
	var latest outcome
	for name, l := range b.layers {
		cases := maps.Values(l.cases)
		if id != "" {
			cases = slices.Values([]outcome{l.cases[id]})
		}
		for c := range cases {
			meant := c.Case != nil && (layer == "" || layer == name) && (id != "" || file == "" || c.Declared.File == file)
			if meant && c.transcript() != "" && (latest.Case == nil || cmp.Or(c.seen.Run.Started.Compare(latest.seen.Run.Started), cmp.Compare(latest.ID, c.ID)) > 0) {
				latest = c
			}
		}
	}
	if latest.Case == nil {
		return "", ""
	}
	return latest.Transcript, latest.seen.Run.ID
}

// Dismissed reports whether the user has judged a finding harmless.
func (b *Board) Dismissed(finding string) bool { return b.state.Dismissed[finding] }

// Status returns how a declared test fared, with all its subtests or parameter sets; "" if it has not run.
func (b *Board) Status(layer, id string) (status result.Status, stale bool) {
	l := b.layers[layer]
	if l == nil {
		return "", false
	}
	for _, id := range append([]string{id}, l.children[id]...) {
		c, ok := l.cases[id]
		if !ok || c.Inherited && len(l.children[id]) > 0 {
			continue
		}
		if c.Status.Graver(status) {
			status = c.Status
		}
		stale = stale || !b.holds(c.seen)
	}
	return status, stale
}
