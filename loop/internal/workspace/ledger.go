package workspace

import "iter"

// origin says how a file came to be in the worktree.
type origin int

const (
	fromCommit origin = iota + 1
	fromCheckout
	fromSetup
)

// record is a file that was placed in the worktree.
type record struct {
	Path   string
	Origin origin
	Stamp  stamp
	// Entry is what a file of the commit was checked out from.
	Entry entry
	// Source is the stamp of the user's file that this one is a copy of.
	Source stamp
	// Link is the target given to a link of the commit that led into the user's checkout.
	Link string
}

// ledger holds one record for each path. It is a list, since most uses pass over tens of thousands of them.
type ledger struct {
	records []record
	places  map[string]int
	// changed is true if the records are no longer those that were saved.
	changed bool
}

func newLedger(records []record) ledger {
	l := ledger{records: records, places: make(map[string]int, len(records))}
	for i := range records {
		l.places[records[i].Path] = i
	}
	return l
}

func (l *ledger) has(file string) bool {
	_, ok := l.places[file]
	return ok
}

// get returns the zero record for a file that has none.
func (l *ledger) get(file string) record {
	if i, ok := l.places[file]; ok {
		return l.records[i]
	}
	return record{}
}

func (l *ledger) put(r record) {
	i, ok := l.places[r.Path]
	switch {
	case !ok:
		l.places[r.Path], l.records, l.changed = len(l.records), append(l.records, r), true
	case l.records[i] != r:
		l.records[i], l.changed = r, true
	}
}

// all yields the records, to be read only.
func (l *ledger) all() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for i := 0; i < len(l.records) && yield(&l.records[i]); {
			i++
		}
	}
}

// drop asks once about each record.
func (l *ledger) drop(unwanted func(*record) bool) {
	// Backwards, the record that fills a gap has already been asked about.
	for i := len(l.records) - 1; i >= 0; i-- {
		if r, last := &l.records[i], len(l.records)-1; unwanted(r) {
			l.places[l.records[last].Path] = i
			delete(l.places, r.Path)
			*r, l.records, l.changed = l.records[last], l.records[:last], true
		}
	}
}

// compare returns the recorded files that a scan does not find as they were, and what it finds that no record vouches for.
func (l *ledger) compare(scan func(visit func(file string, at stamp))) (altered map[string]bool, strays map[string]stamp) {
	altered, strays = map[string]bool{}, map[string]stamp{}
	intact := make([]bool, len(l.records))
	scan(func(file string, at stamp) {
		if i, ok := l.places[file]; ok && l.records[i].Stamp == at {
			intact[i] = true
		} else {
			strays[file] = at
		}
	})
	for i, found := range intact {
		if !found {
			altered[l.records[i].Path] = true
		}
	}
	return altered, strays
}
