package journal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"truegreen/internal/testenv"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

func repositoryStore(t *testing.T) Store {
	project, err := repo.Find(t.Context(), testenv.Repository(t, ""))
	must(t, err)
	store, err := Open(project)
	must(t, err)
	return store
}

// plant writes the start of a run that began some days ago.
func plant(t *testing.T, store Store, days float64, start Start) {
	start.Started, start.Root = time.Now().Add(-time.Duration(days*24*float64(time.Hour))), "."
	if start.Checkout == "" {
		start.Checkout = store.checkout
	}
	line, err := json.Marshal(Event{Start: &start})
	must(t, err)
	testenv.Write(t, store.runFile(start.ID), eventsFile, string(line)+"\n")
}

func TestInventorySparesWhatIsStillNeeded(t *testing.T) {
	store := repositoryStore(t)
	for i, start := range []Start{
		{ID: "narrow", Kind: Gate, Scope: Scope{Failed: true}}, {ID: "whole", Kind: Gate}, {ID: "old-whole", Kind: Gate},
		{ID: "other-layer", Kind: Gate, Layers: []string{"slow"}}, {ID: "other-checkout", Kind: Gate, Checkout: t.TempDir()},
		{ID: "newest-fix", Kind: Fix}, {ID: "resumed", Kind: Fix, Follows: "branched"}, {ID: "branched", Kind: Fix, Follows: "first"},
		{ID: "first", Kind: Fix}, {ID: "proposed", Kind: Fix}, {ID: "discarded", Kind: Fix},
		{ID: "score", Kind: Improve}, {ID: "todays-score", Kind: Improve}, {ID: "future", Kind: Gate, Version: Version + 1},
	} {
		plant(t, store, float64(i)/100, start)
	}
	plant(t, store, 3, Start{ID: "old-score", Kind: Improve})
	plant(t, store, 31, Start{ID: "orphan", Kind: Gate, Checkout: filepath.Join(t.TempDir(), "gone")})
	must(t, os.MkdirAll(store.runFile("beginning"), 0o700))
	testenv.Git(t, store.project.Top, "branch", "truegreen/fix-go-branched")
	testenv.Git(t, store.project.Top, "update-ref", "refs/truegreen/proposals/proposed", "HEAD")

	found, err := store.Inventory(t.Context(), Retention{Least: 1, Most: 1})
	must(t, err)
	var gone []string
	for _, litter := range found.Litter {
		gone = append(gone, filepath.Base(litter.Path))
	}
	if want := []string{"old-whole", "discarded", "old-score", "orphan"}; !slices.Equal(gone, want) {
		t.Errorf("%q would go, want %q", gone, want)
	}
}

func TestRunsBeyondTheHistoryAreSweptOnceTheyTakeTooMuchRoom(t *testing.T) {
	store := repositoryStore(t)
	for i := range usual.Least + 5 {
		plant(t, store, float64(i+1), Start{ID: fmt.Sprint("run", i), Kind: Gate})
	}
	big := store.runFile(fmt.Sprint("run", usual.Least+2), "report.md")
	must(t, os.WriteFile(big, nil, 0o600))
	must(t, os.Truncate(big, usual.Bytes))
	cache, longAgo := store.MutantsDir("old"), time.Now().Add(-2*unusedLimit)
	must(t, os.MkdirAll(cache, 0o700))
	must(t, os.MkdirAll(store.MutantsDir("new"), 0o700))
	testenv.Write(t, store.dir, "swept", "\n")
	must(t, os.Chtimes(cache, longAgo, longAgo))
	must(t, os.Chtimes(filepath.Join(store.dir, "swept"), longAgo, longAgo))

	recorder, err := store.Begin(Start{Kind: Verify})
	must(t, err)
	must(t, recorder.End(ending(result.OutcomePassed)))
	if starts := store.List(); len(starts) != usual.Least+3 || starts[len(starts)-1].ID != fmt.Sprint("run", usual.Least+1) {
		t.Errorf("%d runs are left", len(starts))
	}
	if caches, _ := filepath.Glob(filepath.Join(filepath.Dir(cache), "*")); !slices.Equal(caches, []string{store.MutantsDir("new")}) {
		t.Errorf("the caches left are %q", caches)
	}
}
