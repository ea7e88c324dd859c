package agent

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"truegreen/loop/internal/agent/suspect"
	"truegreen/loop/internal/filetools"
	"truegreen/loop/result"
)

// The most tests in one try, when many failing cases reach its edit.
const (
	probeTime  = time.Second
	probeCases = 20
)

// win is an edit that repairs cases and breaks none.
type win struct {
	suspect.Suspect
	original, content []byte
	// gate is the whole layer with the edit.
	gate     result.Gate
	repaired int
	// complete is true when every failing case that reaches the edit passes.
	complete bool
}

func (w *win) beats(other *win) bool { return other == nil || w.repaired > other.repaired }

// try returns nil for an edit that is no win. Only an edit that passes the
// cases that reach it costs a run of the whole layer.
func (h *hunt) try(ctx context.Context, s suspect.Suspect) (won *win, err error) {
	original, err := h.root.ReadFile(s.File)
	if err != nil || !bytes.HasPrefix(original[min(s.Offset, len(original)):], []byte(s.Old)) {
		return nil, err // The tests rewrite this file, so it is not where a fix belongs.
	}
	content := s.Apply(original)
	err = h.with(s.File, content, func() error {
		probe, started := quickest(s.Cases), time.Now()
		gate, err := h.measure(ctx, probe, h.limit)
		if err != nil {
			return err
		}
		helped := repaired(probe, gate)
		if len(helped) == 0 && ranOut(gate, started, h.limit) {
			h.timedOut = append(h.timedOut, s)
			h.turn.logf("timed out: %s", describe(s))
			return nil
		}
		h.limit = max(h.limit, min(slack*time.Since(started), firstLimit))
		if len(helped) == 0 {
			h.turn.logf("no help: %s", describe(s))
			return nil
		}
		gate, holds, err := h.confirm(ctx)
		if !holds || len(repaired(helped, gate)) == 0 {
			h.turn.logf("passes its cases, but not the whole layer: %s", describe(s))
			return err
		}
		won = &win{
			Suspect: s, original: original, content: content, gate: gate,
			repaired: len(repaired(h.red, gate)), complete: len(repaired(s.Cases, gate)) == len(s.Cases),
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return won, nil
}

// confirm runs the whole layer, and reports whether all that was green still is.
func (h *hunt) confirm(ctx context.Context) (result.Gate, bool, error) {
	gate, err := h.measure(ctx, nil, firstLimit+slack*(h.limit+recorded(h.green)+recorded(h.red)))
	return gate, err == nil && len(repaired(h.green, gate)) == len(h.green), err
}

// dropNeedless takes back each partial repair that a later edit has made needless.
func (h *hunt) dropNeedless(ctx context.Context) error {
	for i := len(h.kept) - 2; i >= 0; i-- {
		w := h.kept[i]
		current, err := h.root.ReadFile(w.File)
		if err != nil {
			return err
		}
		without, ok := w.undone(current)
		if w.complete || !ok {
			continue
		}
		needless := false
		if err := h.with(w.File, without, func() (err error) { _, needless, err = h.confirm(ctx); return err }); err != nil {
			return err
		}
		if needless {
			h.turn.logf("no longer needed: %s", describe(w.Suspect))
			h.kept = slices.Delete(h.kept, i, i+1)
			if err := filetools.WriteSource(h.root, w.File, without); err != nil {
				return err
			}
		}
	}
	return nil
}

// undone returns a file without the edit, unless its line has been edited again.
func (w *win) undone(current []byte) ([]byte, bool) {
	newline, at := []byte("\n"), w.Line-1
	lines := bytes.Split(current, newline)
	if at >= len(lines) || !bytes.Equal(lines[at], bytes.Split(w.content, newline)[at]) {
		return nil, false
	}
	lines[at] = bytes.Split(w.original, newline)[at]
	return bytes.Join(lines, newline), true
}

// quickest picks the cases that fit in probeTime, and at least one.
func quickest(cases []result.Case) []result.Case {
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b result.Case) int { return cmp.Compare(a.Seconds, b.Seconds) })
	count := 1
	for count < min(len(cases), probeCases) && recorded(cases[:count+1]) <= probeTime {
		count++
	}
	return cases[:count]
}
