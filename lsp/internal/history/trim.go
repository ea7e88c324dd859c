package history

import (
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

// onlyMeasures reports whether nothing but the board's layers needs the cases of such a run.
func onlyMeasures(kind journal.Kind) bool { return kind == journal.Gate || kind == journal.Climb }

// trim keeps the cases of only those gates that can be shown, since they are most of a large suite's memory. A whole gate
// hides all earlier ones, except that those of a wanted tree are hidden only by one of the same tree.
// It returns the trees that would have more to show if they were wanted.
func (h *History) trim(runs []journal.Run, wanted ...string) (trimmed map[string]bool) {
	type cover struct{ layer, tree string }
	covered, trimmed := map[cover]bool{}, map[string]bool{}
	for i, run := range runs {
		if run.Measured == nil {
			continue
		}
		tree, checks := run.Measured.Fingerprint, run.Measured.Gate.Checks
		hiddenOn := func(tree string) bool {
			return !slices.ContainsFunc(checks, func(check result.Check) bool { return !covered[cover{check.Layer, tree}] })
		}
		const anyTree = "*"
		switch {
		case onlyMeasures(run.Kind) && !run.Running && hiddenOn(tree):
			run = run.Skim()
		case onlyMeasures(run.Kind) && !run.Running && hiddenOn(anyTree) && !slices.Contains(wanted, tree):
			run, trimmed[tree] = run.Skim(), true
		case run.Skimmed:
			if read, err := h.store.Read(run.ID); err == nil { // Else it has just been deleted, and shows nothing.
				run = read
			}
		}
		runs[i], h.runs[run.ID] = run, run
		if seen, ok := board.OnCheckout(run); ok {
			for _, layer := range seen.Replaces() {
				covered[cover{layer, tree}], covered[cover{layer, anyTree}] = true, true
			}
		}
	}
	return trimmed
}

// Prefer names the tree whose results the editor shows before all others, so that those are at hand.
func (h *History) Prefer(tree string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.preferred != tree && h.trimmed[tree] {
		h.job.Wake()
	}
	h.preferred = tree
}
