package weaken

import (
	"bytes"
	"slices"
	"strconv"
)

// review is the comparison of the test code in one change.
type review struct {
	product *Product
	edits   map[string]*edit
	mocks   map[*suite][]mock
	found   []Weakening
	// spare holds the new checks that no old check has accounted for.
	// Order lists them as they stand in the source.
	spare map[*check]*unit
	order []*check
	// budget is how many more pairs of checks or tests may be weighed against each other.
	budget int
	// mockBudget is the same for pairs of a test and a mock.
	mockBudget int
	// attempts counts the weakenings so far, with repeats.
	attempts int
	reported map[[4]string]bool
}

const (
	// maxPairs bounds the search for look-alikes. Past it, only what is unchanged counts as kept.
	maxPairs = 400_000
	// maxReported is more than anyone reads.
	maxReported = 500
)

func newReview(product *Product) *review {
	return &review{
		product: product, edits: map[string]*edit{}, mocks: map[*suite][]mock{}, spare: map[*check]*unit{},
		budget: maxPairs, mockBudget: maxPairs, reported: map[[4]string]bool{},
	}
}

// affords reports whether the budget allows for weighing so many more pairs.
func (r *review) affords(pairs int) bool {
	r.budget -= pairs
	return r.budget >= 0
}

// Code compares source files of tests and helpers that changed together. With
// no product, as in an editor, it says nothing about code that gained a syntax
// error. Otherwise it reads what it can, since the grammar may be what is wrong.
func Code(files []File, product *Product) []Weakening {
	r := newReview(product)
	var olds, news []*unit
	oldHazards := map[string]int{}
	var versions [][2]*suite
	for _, file := range files {
		if file.OldCode == nil && file.NewCode == nil {
			file.OldCode, file.NewCode = file.Old, file.New
		}
		old, now := readSuite(file.Path, file.OldCode), readSuite(file.Path, file.NewCode)
		r.edits[file.Path] = &edit{File: file}
		if old.root == nil || now.root == nil {
			if product != nil && file.Old != nil && !bytes.Equal(file.Old, file.New) {
				r.report(Weakening{Path: file.Path, Line: 1, Code: Changed, Subject: string(file.New), Message: "This file is too large or too deeply nested to compare, so it may check less than it did."})
			}
			continue
		}
		if product == nil && now.broken && !old.broken && !leaveOutHalfTyped(old, now) {
			continue
		}
		versions = append(versions, [2]*suite{old, now})
		olds, news = append(olds, old.units...), append(news, now.units...)
		for _, h := range old.hazards {
			oldHazards[h.key]++
		}
	}
	r.compareUnits(olds, news)
	for _, version := range versions {
		old, now := version[0], version[1]
		r.compareLibraries(old, now)
		r.compareShared(old, now)
		for _, h := range now.hazards {
			if oldHazards[h.key]--; oldHazards[h.key] < 0 {
				r.added(now, h.site, h.code, h.message)
			}
		}
	}
	slices.SortStableFunc(r.found, func(a, b Weakening) int { return a.Line - b.Line })
	return r.found
}

func (r *review) report(w Weakening) {
	// One edit to a helper or a table reaches many checks, and is reported once.
	if key := [4]string{w.Path, strconv.Itoa(w.Line), w.Code, w.Subject}; !r.reported[key] {
		r.found, r.reported[key] = append(r.found, w), true
	}
}

// full reports whether there is no room to report more, which counts repeats too.
func (r *review) full() bool {
	r.attempts++
	return r.attempts > maxReported
}

// added reports new code that weakens.
func (r *review) added(s *suite, site *node, code, message string) {
	if !r.full() {
		r.report(r.edits[s.path].added(site.Start, site.End, code, message))
	}
}

// removed reports old code that is missed.
func (r *review) removed(s *suite, site *node, code, message string) {
	if !r.full() {
		r.report(r.edits[s.path].removed(site.Start, site.End, code, message))
	}
}

func (r *review) changed(old, now *unit, before, after *node, message string) {
	if r.full() {
		return
	}
	w := r.edits[now.path].changed(string(r.edits[old.path].Old[before.Start:before.End]), after.Start, after.End, Changed, message)
	w.Old = excerpt(r.edits[old.path].Old, before.Start, before.End)
	w.Subject = w.Old + w.New
	gone := func(n *node) bool { return old.declares(n.Text()) && !now.declares(n.Text()) }
	if contains(old.node, before) != contains(now.node, after) || slices.ContainsFunc(before.Find("identifier"), gone) {
		w.Restore = nil // The old text would mean something else there.
	}
	r.report(w)
}
