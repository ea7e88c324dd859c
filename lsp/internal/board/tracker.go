package board

import (
	"reflect"
	"slices"
)

// Tracker follows which tested tree the editor's files come from, and builds a board only when something is new.
type Tracker struct {
	board *Board
	view  View
	// newest is the latest observation seen so far.
	newest struct{ run, fingerprint string }
	// undid is true from an Undo until the next Update.
	undid bool
}

// Adopt notes that a run's tested change has gone into the editor's buffers.
func (t *Tracker) Adopt(run, fingerprint string) {
	t.view.Origin = fingerprint
	t.view.Undone = slices.DeleteFunc(slices.Clone(t.view.Undone), func(id string) bool { return id == run })
}

// Undo notes that an adopted change has left the editor's files, which are back at an earlier origin.
func (t *Tracker) Undo(run, origin string) {
	t.view.Origin, t.view.Undone, t.undid = origin, append(slices.Clip(t.view.Undone), run), true
}

// Update returns the board for a state, given whether any buffer differs from its file.
func (t *Tracker) Update(state *State, unsaved bool) *Board {
	shown := state.Fingerprint
	if unsaved {
		shown = ""
	}
	// The files are compared with the tested trees only when either is new. Otherwise a fix that was just applied,
	// in buffers that the editor has yet to report, would seem undone.
	compare := shown != t.view.Shown || t.undid
	t.undid = false
	if count := len(state.Observations); count > 0 {
		last := state.Observations[count-1]
		if t.newest.run != last.Run.ID || t.newest.fingerprint != last.Fingerprint {
			compare = compare || t.newest.run != last.Run.ID
			t.newest.run, t.newest.fingerprint, t.view.Origin = last.Run.ID, last.Fingerprint, last.Fingerprint
		}
	}
	t.view.Shown = shown
	if compare && shown != "" && slices.ContainsFunc(state.Observations, func(seen Observation) bool { return seen.Fingerprint == shown }) {
		t.view.Origin = shown
	}
	if t.board == nil || t.board.state != state || !reflect.DeepEqual(t.board.view, t.view) {
		t.board = New(state, t.view)
	}
	return t.board
}
