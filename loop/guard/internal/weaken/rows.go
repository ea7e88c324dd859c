package weaken

import (
	"cmp"
	"slices"

	"truegreen/internal/lazyregexp"
)

func (r *review) compareRows(j *judge, t table, c *check, rows []*term) {
	fresh, kept := map[uint64]bool{}, map[uint64]bool{}
	for _, row := range rows {
		fresh[row.hash] = true
	}
	for _, table := range c.tables {
		for _, row := range table.rows {
			kept[row.hash] = true
		}
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *term) bool { return kept[row.hash] })
	for _, row := range t.rows {
		if fresh[row.hash] {
			continue
		}
		if !r.affords(len(rows) + len(r.spare)) {
			rows = nil
		} else if slices.ContainsFunc(rows, func(now *term) bool { return j.sameRow(row, now) }) || r.rowMoved(j, row, c) {
			continue
		}
		if now := closest(row, rows, func(t *term) *term { return t }); now != nil && row.node != nil && now.node != nil {
			r.changed(j.old, j.now, row.node, now.node, "A row that "+j.old.title()+" goes through is changed, so the old case is no longer checked.")
		} else {
			r.removed(j.old.suite, cmp.Or(row.node, t.site, c.site), RowDropped, "A row that "+j.old.title()+" went through is dropped, so that case is no longer checked.")
		}
	}
}

// rowMoved reports whether a row went to another table, or became assertions of its own.
func (r *review) rowMoved(j *judge, row *term, c *check) bool {
	values := literals(row)
	for spare := range r.spare {
		if spare.claim.head != c.claim.head {
			continue
		}
		if len(values) > 1 && containsAll(literals(spare.claim), values) {
			return true
		}
		for _, t := range spare.tables {
			if j.same(c.claim, spare.claim) && slices.ContainsFunc(t.rows, func(now *term) bool { return j.sameRow(row, now) }) {
				return true
			}
		}
	}
	return false
}

// tabulated reports whether an assertion's values became a row under a new assertion of its kind.
func (r *review) tabulated(c *check) bool {
	values := literals(c.claim)
	if !r.affords(len(r.order)) {
		return false
	}
	for _, spare := range r.order {
		if spare.claim.head != c.claim.head || len(spare.guards) > len(c.guards) {
			continue
		}
		for _, t := range spare.tables {
			if len(values) > 0 && len(c.tables) == 0 && slices.ContainsFunc(t.rows, func(row *term) bool { return containsAll(literals(row, spare.claim), values) }) {
				return true
			}
		}
	}
	return false
}

var verdictField = lazyregexp.New(`(?i)^(skip|todo|only|ignore|disabled|xfail|marks|broken)`)

// sameRow lets a table grow a column, unless that column takes a row out of the test.
func (j *judge) sameRow(a, b *term) bool {
	if a.head != "list" || b.head != "list" {
		return j.same(a, b)
	}
	if len(b.kids) > 0 && b.kids[len(b.kids)-1].kind == pair && (len(a.kids) == 0 || a.kids[0].kind == pair || b.kids[len(b.kids)-1].head == "marks") {
		return subset(a.kids, b.kids, j.same) && !slices.ContainsFunc(b.kids, func(cell *term) bool {
			fresh := cell.kind == pair && !slices.ContainsFunc(a.kids, func(old *term) bool { return j.same(old, cell) })
			return fresh && cell.kids[0].hash != no.hash && (verdictField.MatchString(cell.head) || j.old.mentions(cell.head))
		})
	}
	// A row may gain names for its cells.
	values := make([]*term, len(b.kids))
	for i, cell := range b.kids {
		if values[i] = cell; cell.kind == pair && len(a.kids) > 0 && a.kids[0].kind != pair {
			values[i] = cell.kids[0]
		}
	}
	return subsequence(a.kids, values, j.same)
}
