package workspace

import (
	"errors"
	"maps"
	"os"
	"testing"

	"pgregory.net/rapid"

	"truegreen/internal/testenv"
)

func TestALedgerBehavesAsAMap(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		l, model := newLedger(nil), map[string]record{}
		origins := rapid.SampledFrom([]origin{fromCommit, fromCheckout, fromSetup})
		for range 30 {
			before := maps.Clone(model)
			l.changed = false
			if from := origins.Draw(t, "origin"); rapid.IntRange(0, 4).Draw(t, "step") == 0 {
				l.drop(func(r *record) bool { return r.Origin == from })
				maps.DeleteFunc(model, func(_ string, r record) bool { return r.Origin == from })
			} else {
				r := record{Path: rapid.StringMatching("[a-h]").Draw(t, "path"), Origin: from}
				l.put(r)
				model[r.Path] = r
			}
			got := map[string]record{}
			for r := range l.all() {
				got[r.Path] = l.get(r.Path)
			}
			if !maps.Equal(got, model) || len(l.places) != len(model) || l.changed == maps.Equal(before, model) {
				t.Fatalf("got %+v, want %v, after %v", l, model, before)
			}
		}
	})
}

func TestStateIsRewrittenOnlyIfItChangedOrIsOfAnOlderShape(t *testing.T) {
	t.Parallel()
	top := testenv.Repository(t, "-- a.txt --\na\n")
	testenv.Write(t, top, "node_modules/dep.js", "dep")
	use := func() (*Workspace, stamp) {
		w, _ := take(t, Options{Top: top})
		equal(t, "dependency", testenv.Read(t, w.Top(), "node_modules/dep.js"), "dep")
		w.Release()
		return w, stampAt(w.slot.path(stateFile))
	}
	w, first := use()
	if _, second := use(); second != first {
		t.Error("a use that changed nothing rewrote the records")
	}

	older := struct {
		Version int
		Files   map[string]record
	}{1, map[string]record{"node_modules/dep.js": {Origin: fromCheckout}}}
	testenv.Write(t, w.Top(), "node_modules/dep.js", "patched")
	if err := errors.Join(writeGob(w.slot.path(stateFile), older), os.Remove(w.slot.path(passingFile))); err != nil {
		t.Fatal(err)
	}
	use()
	if rebuilt := loadState(w.slot); !rebuilt.files.has("node_modules/dep.js") {
		t.Error("the records were not made again")
	}
}
