package journal

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// HistoryRuns is how many runs of each series are kept for their cases' history, unless the user asks for fewer.
const HistoryRuns = 100

// Retention says what is worth its room on disk. A series is the runs of one kind, on the same layers of one checkout.
type Retention struct {
	// Each series keeps its newest Least runs. It keeps up to Most while those others fit in Bytes, over all series.
	Least, Most int
	Bytes       int64
	// Caches is true to give up what a run can make again, and the logs of all but the newest run of each series.
	Caches bool
}

// usual is what every run applies, so that the store stays bounded with no cleaning.
var usual = Retention{Least: HistoryRuns, Most: 1000, Bytes: 256 << 20}

const (
	// unusedLimit is how long a cache, or a run of a checkout that is gone, is kept.
	unusedLimit = 30 * 24 * time.Hour
	// budgetWindow covers a score loop's day in any time zone.
	budgetWindow = 48 * time.Hour
)

// Litter is a folder that can go.
type Litter struct {
	// Kind is run, logs, mutants or workspace.
	Kind  string `json:"kind"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// Inventory is what can go, and what must stay whatever its age.
type Inventory struct {
	Litter []Litter
	// Running and WithBranch hold the ids of runs.
	Running, WithBranch []string
}

// Inventory looks at the runs and caches of all checkouts of the repository. It changes nothing.
func (s Store) Inventory(ctx context.Context, keep Retention) (Inventory, error) {
	var found Inventory
	starts, startless := s.allStarts()
	// Locks come before refs: a run that ends in between has its branch by then.
	for _, id := range slices.Concat(startless, idsOf(starts)) {
		if s.alive(id) {
			found.Running = append(found.Running, id)
		}
	}
	held, err := s.heldByRefs(ctx, starts, startless, found.Running)
	if err != nil {
		return found, err
	}
	add := func(kind, path string) {
		if _, err := os.Lstat(path); err == nil {
			found.Litter = append(found.Litter, Litter{kind, path, SizeOf(path)})
		}
	}
	counts, spare, mutating := map[string]int{}, keep.Bytes, false
	for _, start := range starts {
		series := fmt.Sprintf("%q %t", append([]string{start.Checkout, start.Root, string(start.Kind), start.Loop}, start.Layers...), start.Scope == Scope{})
		counts[series]++
		place, age := counts[series], time.Since(start.Started)
		if place > keep.Least && place <= keep.Most && spare >= 0 {
			spare -= SizeOf(s.runFile(start.ID)) - SizeOf(s.runFile(start.ID, logsFolder))
		}
		old := place > keep.Least && (place > keep.Most || spare < 0) || age > unusedLimit && checkoutGone(start)
		switch {
		case slices.Contains(found.Running, start.ID):
			mutating = mutating || start.Kind == Grow || start.Kind == Survey
		case held[start.ID]:
			found.WithBranch = append(found.WithBranch, start.ID)
		case start.Version > Version: // What it needs is not known here.
		case old && (start.Kind != Improve || age > budgetWindow):
			add("run", s.runFile(start.ID))
		case keep.Caches && place > 1:
			add("logs", s.runFile(start.ID, logsFolder))
		}
	}
	for _, id := range startless { // A run that is just beginning has no start either.
		if !held[id] && !slices.Contains(found.Running, id) && unused(s.runFile(id), budgetWindow) {
			add("run", s.runFile(id))
		}
	}
	caches, _ := os.ReadDir(filepath.Join(s.dir, "mutants"))
	for _, cache := range caches {
		if dir := filepath.Join(s.dir, "mutants", cache.Name()); !mutating && (keep.Caches || unused(dir, unusedLimit)) {
			add("mutants", dir)
		}
	}
	return found, nil
}

func idsOf(starts []Start) []string {
	var ids []string
	for _, start := range starts {
		ids = append(ids, start.ID)
	}
	return ids
}

// heldByRefs finds the runs that a branch or a proposal is named after, and those
// that follow or are followed by such a run, or by one that is running.
func (s Store) heldByRefs(ctx context.Context, starts []Start, startless, running []string) (map[string]bool, error) {
	held := map[string]bool{}
	if !s.project.HasRepository() {
		return held, nil
	}
	refs, err := s.project.Git().Output(ctx, "for-each-ref", "--format=%(refname)", "refs/heads/truegreen", "refs/truegreen")
	if err != nil {
		return nil, fmt.Errorf("cannot tell which runs still have a branch: %w", err)
	}
	for _, id := range slices.Concat(startless, idsOf(starts)) {
		held[id] = strings.Contains(string(refs), id) || slices.Contains(running, id)
	}
	for _, start := range starts {
		held[start.Follows] = start.Follows != "" && (held[start.Follows] || held[start.ID])
	}
	for _, start := range slices.Backward(starts) {
		held[start.ID] = held[start.ID] || held[start.Follows]
	}
	return held, nil
}

func checkoutGone(start Start) bool {
	_, err := os.Stat(start.Checkout)
	return filepath.IsAbs(start.Checkout) && os.IsNotExist(err)
}

func unused(path string, limit time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > limit
}

// SizeOf adds up the files below a path. It follows no link.
func SizeOf(path string) (bytes int64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil // What cannot be read counts for nothing.
	})
	return bytes
}

// Remove deletes some of an inventory's litter. It is moved away first, so that no reader meets half a run.
func (s Store) Remove(litter Litter) error {
	bin := filepath.Join(s.dir, "removed")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return os.RemoveAll(litter.Path) // A full disk is when this is needed most.
	}
	moved := filepath.Join(bin, shortHash(litter.Path))
	if os.Rename(litter.Path, moved) != nil {
		return os.RemoveAll(litter.Path)
	}
	return os.RemoveAll(bin) // With whatever an interrupted removal left.
}

// sweep applies the usual retention, at most once an hour, since it reads the start of every run.
func (s Store) sweep() {
	stamp := filepath.Join(s.dir, "swept")
	_, missing := os.Stat(stamp)
	if missing == nil && !unused(stamp, time.Hour) {
		return
	}
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
	if missing != nil { // A new store has nothing to sweep.
		return
	}
	found, _ := s.Inventory(context.Background(), usual) // With an error it has no litter.
	for _, litter := range found.Litter {
		_ = s.Remove(litter) // The next sweep tries again.
	}
}
