package history

import (
	"maps"
	"slices"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// How far back each layer's runs are read. A few whole gates let a result hold again after an undo or a switch of branch.
const (
	keptWholeGates = 4
	keptLoops      = 8
	keptSurveys    = 20
	keptRuns       = 40
)

// budget counts the runs taken so far for one layer.
type budget struct{ wholeGates, loops, surveys, runs int }

func (b budget) admits(start journal.Start) bool {
	return b.wholeGates < keptWholeGates && b.runs < keptRuns || start.Kind.KeepsBranch() && b.loops < keptLoops ||
		start.Kind == journal.Survey && b.surveys < keptSurveys
}

func (b budget) after(run journal.Run) budget {
	b.runs++
	if run.Kind == journal.Survey {
		b.surveys++
	}
	if run.Kind.KeepsBranch() {
		b.loops++
	}
	if run.Measured != nil && run.Measured.Gate.Whole {
		b.wholeGates++
	}
	return b
}

// load brings h.runs up to date, and returns them, newest first. With news, it tells of those that have ended.
func (h *History) load(rescan bool, noticed map[string]bool, news bool) []journal.Run {
	before := h.runs
	known := maps.Clone(before)
	for id := range noticed {
		delete(known, id)
		if run, err := h.store.Read(id); err == nil { // Else it has not started yet, or is another checkout's.
			known[id] = run
		}
	}
	runs := h.choose(h.starts(rescan, known), known)
	h.runs = make(map[string]journal.Run, len(runs))
	for _, run := range runs {
		h.runs[run.ID] = run
		earlier, seen := before[run.ID]
		switch {
		case run.Running:
			h.follow(run)
		case news && (earlier.Running || !seen && run.Updated.After(h.watcher.since)):
			h.listener.Ended(run)
		}
	}
	for id, run := range before {
		if _, kept := h.runs[id]; run.Running && !kept {
			run.Running, run.Outcome, run.Reason = false, result.OutcomeError, "the run's journal was deleted; run it again"
			h.listener.Ended(run)
		}
	}
	for _, id := range h.watcher.keep(slices.Collect(maps.Keys(h.runs))) {
		if run := h.runs[id]; run.Settled == "" && (run.Change != nil || run.Proposal != nil) {
			h.Notice(id) // It may have been settled between the read and the watch.
		}
	}
	return runs
}

func (h *History) starts(rescan bool, known map[string]journal.Run) []journal.Start {
	if rescan {
		return h.store.List()
	}
	var starts []journal.Start
	for _, run := range known {
		starts = append(starts, run.Start)
	}
	slices.SortFunc(starts, func(a, b journal.Start) int { return b.Started.Compare(a.Started) })
	return starts
}

// choose reads only the runs that can still bear on what is shown.
func (h *History) choose(starts []journal.Start, known map[string]journal.Run) []journal.Run {
	var runs []journal.Run
	budgets := map[string]budget{}
	for _, start := range starts {
		layers := start.Layers
		if len(layers) == 0 {
			layers = []string{""}
		}
		run, ok := known[start.ID]
		if !run.Running && !slices.ContainsFunc(layers, func(layer string) bool { return budgets[layer].admits(start) }) {
			continue
		}
		if !ok {
			read := h.store.Read
			if onlyMeasures(start.Kind) && !slices.ContainsFunc(layers, func(layer string) bool { return budgets[layer].wholeGates == 0 }) {
				read = h.store.Skim // It is likely to be hidden. If not, trim reads the rest.
			}
			var err error
			if run, err = read(start.ID); err != nil {
				h.listener.Log(err)
				continue
			}
		}
		runs = append(runs, run)
		for _, layer := range layers {
			budgets[layer] = budgets[layer].after(run)
		}
	}
	return runs
}

// follow reports a run's events until it ends. Only following finds a crash, which writes nothing.
func (h *History) follow(run journal.Run) {
	if !h.setFollowing(run.ID, true) {
		return
	}
	if run.Measured == nil && time.Since(run.Started) < time.Minute {
		h.outlines.noteStart(run.ID, h.listener.OpenFiles())
	}
	h.listener.Running(run)
	h.group.Background(func() {
		_, err := h.store.Follow(h.ctx, run.ID, func(now journal.Run, event journal.Event) {
			if !now.Running || event.Time.Before(run.Updated) {
				return
			}
			h.listener.Running(now)
			if event.Measured != nil || event.Round != nil || event.Gaps != nil {
				h.Notice(run.ID)
			}
		})
		if h.ctx.Err() != nil {
			return
		}
		if err != nil {
			h.listener.Log(err)
		}
		h.setFollowing(run.ID, false)
		h.Notice(run.ID)
	})
}

// setFollowing reports whether it changed anything.
func (h *History) setFollowing(id string, following bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	was := h.following[id]
	if delete(h.following, id); following {
		h.following[id] = true
	}
	return was != following
}

// touched hears that something changed in a run's folder.
func (h *History) touched(id string) {
	h.mu.Lock()
	followed := h.following[id]
	h.mu.Unlock()
	if !followed {
		h.Notice(id)
	}
}
