// Package history keeps up with one project's journals, and with whether the checkout is still the tree that they tested.
package history

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/suite"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/work"
)

// Listener hears from a History, on any goroutine.
type Listener interface {
	// Changed says that State may have changed.
	Changed()
	// HeadMoved tells of a commit, a checkout or the like.
	HeadMoved()
	// Running is called with a run that is under way, and again after each of its events.
	Running(journal.Run)
	// Ended is called once for a run that ends while the History is open.
	Ended(journal.Run)
	// OpenFiles lists the files being edited, relative to the project's root.
	OpenFiles() []string
	Log(error)
}

// History follows the runs of a project. It creates nothing in one that has had none, and polls only during a run.
type History struct {
	ctx      context.Context
	project  repo.Project
	store    journal.Store
	group    *work.Group
	listener Listener
	job      *work.Job

	// These belong to the job.
	watcher  *watcher
	runs     map[string]journal.Run
	outlines outlines

	mu    sync.Mutex // guards the fields below
	state *board.State
	// edits counts the calls of Invalidate, so that a fingerprint taken across one is not believed.
	edits int
	// rescan asks for the list of runs to be read, and noticed for single runs.
	rescan    bool
	noticed   map[string]bool
	following map[string]bool
	// preferred is the argument of Prefer, and trimmed what trim last returned.
	preferred string
	trimmed   map[string]bool
}

// Open starts to follow a project, until the context ends.
func Open(ctx context.Context, project repo.Project, store journal.Store, group *work.Group, listener Listener) *History {
	h := &History{
		ctx: ctx, project: project, store: store, group: group, listener: listener,
		runs: map[string]journal.Run{}, outlines: newOutlines(project.Root),
		state: &board.State{}, rescan: true, noticed: map[string]bool{}, following: map[string]bool{},
	}
	h.job = group.Job(h.refresh)
	return h
}

// State returns what is known now. It is never changed, so an equal pointer means that nothing is new.
func (h *History) State() *board.State {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.state
}

// Recheck takes the checkout's fingerprint again. The first call loads the runs.
func (h *History) Recheck() { h.job.Wake() }

// Invalidate is Recheck for a file that is known to have changed: until the answer is in, no result holds.
func (h *History) Invalidate() {
	h.mu.Lock()
	h.edits++
	if h.state.Fingerprint != "" {
		unknown := *h.state
		unknown.Fingerprint = ""
		h.state = &unknown
	}
	h.mu.Unlock()
	h.job.Wake()
}

// Notice has a run read again.
func (h *History) Notice(id string) {
	h.mu.Lock()
	h.noticed[id] = true
	h.mu.Unlock()
	h.job.Wake()
}

// Wait returns when State reflects the calls so far.
func (h *History) Wait(ctx context.Context) error { return h.job.Wait(ctx) }

func (h *History) requestRescan() {
	h.mu.Lock()
	h.rescan = true
	h.mu.Unlock()
	h.job.Wake()
}

func (h *History) refresh() {
	if h.ctx.Err() != nil {
		return
	}
	first := h.watcher == nil
	if first {
		h.watcher = h.watch()
	}
	h.mu.Lock()
	rescan, noticed, edits := h.rescan || h.watcher.blind(), maps.Clone(h.noticed), h.edits
	preferred := h.preferred
	h.rescan = false
	clear(h.noticed)
	h.mu.Unlock()

	state := &board.State{Runs: h.load(rescan, noticed, !first)}
	var trimmed map[string]bool
	if len(state.Runs) > 0 {
		state.Fingerprint = h.fingerprint()
		trimmed = h.trim(state.Runs, state.Fingerprint, preferred)
		state.Observations = h.observe(state.Runs, state.Fingerprint)
		state.Surveys = h.surveys(state.Runs, state.Fingerprint)
		state.Retired = h.retired(state.Runs)
	}
	state.Dismissed = h.dismissed()

	h.mu.Lock()
	if h.edits != edits {
		state.Fingerprint = "" // Another refresh is due.
	}
	if h.state, h.trimmed = state, trimmed; trimmed[h.preferred] {
		h.job.Wake() // It was named meanwhile.
	}
	h.mu.Unlock()
	h.listener.Changed()
}

func (h *History) fingerprint() string {
	sums, err := h.store.Sums(h.ctx)
	if err != nil {
		if h.ctx.Err() == nil {
			h.listener.Log(fmt.Errorf("cannot tell whether results still hold in %s: %w", h.project.Root, err))
		}
		return ""
	}
	return sums.Fingerprint()
}

// retired finds the layers that have runs, but that the configuration no longer names.
func (h *History) retired(runs []journal.Run) map[string]bool {
	settings, err := config.Load(h.project.Root)
	if err != nil {
		return nil // An invalid file has diagnostics of its own, and retires nothing.
	}
	retired := map[string]bool{}
	for _, run := range runs {
		for _, layer := range run.Layers {
			retired[layer] = true
		}
	}
	for _, layer := range settings.Layers {
		delete(retired, layer.Name)
	}
	if len(settings.Layers) == 0 { // Each detected stack is then a layer.
		for _, stack := range suite.Stacks {
			delete(retired, stack)
		}
	}
	return retired
}

func (h *History) dismissed() map[string]bool {
	settings, _ := config.Load(h.project.Root)
	choices, err := h.store.Choices()
	if err != nil {
		h.listener.Log(err)
	}
	dismissed := map[string]bool{}
	for _, id := range append(settings.Dismissed, choices.Dismissed...) {
		dismissed[id] = true
	}
	return dismissed
}
