package weaken

import (
	"cmp"
	"strings"
)

// closest returns the candidate that shares most with t, if any shares something.
func closest[T any](t *term, candidates []*T, termOf func(*T) *term) *T {
	parts := map[uint64]bool{}
	t.each(func(t *term) {
		parts[t.hash], parts[newTerm(t.kind, t.head, nil).hash] = t != nothing, t.kind != compound
	})
	var best *T
	most := 0
	for _, candidate := range candidates {
		shared := 0
		termOf(candidate).each(func(t *term) {
			if parts[t.hash] || parts[newTerm(t.kind, t.head, nil).hash] {
				shared++
			}
		})
		if t.node != nil && termOf(candidate).node != nil && t.node.Line == termOf(candidate).node.Line {
			shared++
		}
		if shared > most {
			best, most = candidate, shared
		}
	}
	return best
}

// maxLookAlikes is how many new checks are tried as what an old one became.
const maxLookAlikes = 50

// explain reports an old check that nothing makes up for: as changed, if the test has a new one like it.
func (r *review) explain(old, now *unit, c *check) {
	if r.attempts > maxReported {
		return
	}
	spare := r.stillSpare(now.checks)
	if like := closest(c.claim, spare[:min(len(spare), maxLookAlikes)], func(c *check) *term { return c.claim }); like != nil {
		delete(r.spare, like)
		if r.product == nil && runsInto(now.text(statementOf(like.site)), old.text(statementOf(c.site))) {
			return
		}
		before, after := r.judge(old, now).difference(c.claim, like.claim)
		r.changed(old, now, cmp.Or(before, c.site), cmp.Or(after, like.site), "What "+old.title()+" asserts is changed, so it no longer demands what it did.")
		return
	}
	site := c.site
	if c.entry != c.site && strings.Contains(spelling(now.root), spelling(c.site)) && !strings.Contains(spelling(now.node), spelling(c.entry)) {
		site = c.entry // The helper still asserts, but is no longer called.
	}
	r.removed(old.suite, site, Removed, "An assertion of "+old.title()+" is removed or can no longer fail, so nothing checks what it did.")
}

// difference narrows two terms down to the smallest parts that hold all that differs.
func (j *judge) difference(a, b *term) (*node, *node) {
	if a.kind == b.kind && a.head == b.head && len(a.kids) == len(b.kids) {
		var differing []int
		for i := range a.kids {
			if !j.same(a.kids[i], b.kids[i]) {
				differing = append(differing, i)
			}
		}
		if len(differing) == 1 || len(differing) > 1 && spelling(a.node) == spelling(b.node) {
			old, now := j.difference(a.kids[differing[0]], b.kids[differing[0]])
			// A value that came through a variable on one side only cannot be swapped in place.
			if old != nil && now != nil && a.node != nil && b.node != nil && contains(a.node, old) == contains(b.node, now) {
				return old, now
			}
		}
	}
	return a.node, b.node
}
