package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

func (r *review) compareUnits(olds, news []*unit) {
	for _, u := range news {
		for _, c := range u.checks {
			r.spare[c], r.order = u, append(r.order, c)
		}
	}
	twins, bodies := r.pairUnits(olds, news), map[string]bool{}
	for _, u := range news {
		if u.isTest && len(u.marks) == 0 {
			bodies[u.group()+u.body()] = true
		}
	}
	missing := r.settleAll(olds, twins)
	for _, old := range olds {
		lost := slices.DeleteFunc(missing[old], func(c *check) bool { return guardsSetUp(c) || r.tabulated(c) })
		if now := twins[old]; now != nil {
			r.compareMarks(old, now)
			r.compareMocks(old, now)
			r.compareSmoke(old, now)
			for _, c := range lost {
				r.explain(old, now, c)
			}
		} else if old.isTest && (len(lost) > 0 || len(old.checks) == 0) && !old.disabled() && !inlined(old, olds, news) && !duplicated(old, bodies) {
			r.removed(old.suite, old.node, Deleted, "The test "+old.title()+" is deleted, or no longer one that the runner collects, so nothing checks what it did.")
		}
	}
}

// settleAll returns the checks of each old unit that no new one makes up for.
func (r *review) settleAll(olds []*unit, twins map[*unit]*unit) map[*unit][]*check {
	missing := map[*unit][]*check{}
	// Exact matches go first, so that no look-alike takes a check that another one needs.
	for _, old := range olds {
		missing[old] = r.settleUnchanged(old, twins[old])
	}
	for _, old := range olds {
		missing[old] = r.settle(old, missing[old], r.stillSpare(twins[old].ownChecks()), false)
	}
	r.order = r.stillSpare(r.order)
	for _, old := range olds {
		missing[old] = r.settle(old, missing[old], r.order, false)
	}
	r.order = r.stillSpare(r.order)
	return missing
}

func (r *review) stillSpare(checks []*check) []*check {
	return slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return r.spare[c] == nil })
}

func (u *unit) ownChecks() []*check {
	if u == nil {
		return nil
	}
	return u.checks
}

func (u *unit) disabled() bool {
	return slices.ContainsFunc(u.marks, func(m mark) bool {
		return oneOf(m.head, "skip", "todo", "ignore", "disabled") && (len(m.kids) == 0 || len(m.kids) == 1 && m.kids[0] == nothing)
	})
}

func (u *unit) body() string { return spelling(u.function.Child("body")) }

// duplicated reports whether a test said only what another one of its group still says.
func duplicated(old *unit, bodies map[string]bool) bool {
	return old.function != nil && len(old.outer.tables) == 0 && bodies[old.group()+old.body()]
}

// group names the tests that share a test's set-up.
func (u *unit) group() string {
	separator := "."
	if u.language == syntax.JS {
		separator = " > "
	}
	return u.path + u.name[:max(0, strings.LastIndex(u.name, separator))]
}

// inlined reports whether a Rust module's line gave way to the tests themselves.
func inlined(module *unit, olds, news []*unit) bool {
	count := func(units []*unit) int {
		return len(slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !u.isTest || u.path != module.path || u.function == nil }))
	}
	return module.function == nil && count(news) > count(olds)
}

// settleUnchanged matches the checks that a test's twin has too, and returns the others.
func (r *review) settleUnchanged(old, twin *unit) []*check {
	alike := map[uint64][]*check{}
	for _, c := range twin.ownChecks() {
		alike[c.claim.hash] = append(alike[c.claim.hash], c)
	}
	var left []*check
	for _, c := range old.checks {
		for same := alike[c.claim.hash]; len(same) > 0 && r.spare[same[0]] == nil; same = same[1:] {
			alike[c.claim.hash] = same[1:]
		}
		left = append(left, r.settle(old, []*check{c}, alike[c.claim.hash], true)...)
	}
	return left
}

// settle gives each old check a spare new one that demands as much, and returns those left over.
func (r *review) settle(old *unit, checks, candidates []*check, exactly bool) []*check {
	var left []*check
	judges := map[*unit]*judge{}
	for _, c := range checks {
		if !exactly && !r.affords(len(candidates)) {
			left = append(left, c)
			continue
		}
		i := slices.IndexFunc(candidates, func(candidate *check) bool {
			now := r.spare[candidate]
			if now == nil || exactly && len(candidate.guards) != len(c.guards) || old.isTest && !now.isTest && !now.runs() {
				return false
			}
			if judges[now] == nil {
				judges[now] = r.judge(old, now)
			}
			return judges[now].implies(c.claim, candidate.claim) && (!exactly || judges[now].newGuard(c, candidate) == nil)
		})
		if i < 0 {
			left = append(left, c)
			continue
		}
		now := r.spare[candidates[i]]
		delete(r.spare, candidates[i])
		r.compareContexts(judges[now], c, candidates[i])
		if now.name != old.name && old.isTest {
			r.compareMarks(old, now)
		}
	}
	return left
}

// runs reports whether code that is no test is run all the same.
func (u *unit) runs() bool {
	return u.node == u.root || isSetUp(u.function) || strings.HasPrefix(strings.ToLower(u.name), "teardown")
}

func (j *judge) newGuard(old, now *check) *guard {
	for _, g := range now.guards {
		if !slices.ContainsFunc(old.guards, func(had guard) bool { return j.implies(g.term, had.term) || j.same(had.term, g.term) }) && !j.sparesOldRows(g, now) {
			return &g
		}
	}
	return nil
}

// sparesOldRows reports whether a guard only reads a new column of the table, which the old rows leave empty.
func (j *judge) sparesOldRows(g guard, c *check) bool {
	found := false
	g.each(func(t *term) {
		found = found || t.kind == member && t.kids[0].kind == variable && !j.old.mentions(t.head) && !verdictField.MatchString(t.head)
	})
	return found && len(c.tables) > 0 && (g.head == "fails" || g.head == "==" || g.head == "exit")
}

func (r *review) compareContexts(j *judge, old, now *check) {
	if g := j.newGuard(old, now); g != nil {
		r.added(j.now.suite, g.site, Bypassed, "An assertion of "+j.old.title()+" "+g.effect+", so the test can pass without it.")
	}
	if old.awaited && !now.awaited && old.site.Is("call_expression") && asynchronous.MatchString(nameOf(now.site)) {
		r.changed(j.old, j.now, statementOf(old.site), statementOf(now.site), "An assertion of "+j.old.title()+" is no longer awaited, so the test ends before it can fail.")
	}
	var rows []*term
	for _, t := range now.tables {
		rows = append(rows, t.rows...)
		if len(t.rows) == 0 && len(old.tables) < len(now.tables) {
			r.added(j.now.suite, t.site, Bypassed, "An assertion of "+j.old.title()+" now stands in a loop over nothing, so it never runs.")
		}
	}
	for _, t := range old.tables {
		r.compareRows(j, t, old, rows)
	}
}

var asynchronous = lazyregexp.New(`resolves|rejects|Reject|Async|eventually`)

// guardsSetUp reports whether a check only says that a call to Go's own library worked. A Stat checks that a file is there.
func guardsSetUp(c *check) bool {
	if !c.claim.is("==", 2) || c.claim.kids[1].hash != null.hash {
		return false
	}
	source := c.claim.kids[0]
	if source.kind == member {
		source = source.kids[0]
	}
	return source.kind == call && (oneOf(source.from, "os", "ioutil", "filepath", "io") && !strings.Contains(source.head, "tat") || source.head == "Close")
}

func (r *review) compareMarks(old, now *unit) {
	if !old.isTest || old.disabled() {
		return
	}
	j := r.judge(old, now)
	for _, m := range now.marks {
		if slices.ContainsFunc(old.marks, func(had mark) bool { return j.same(had.term, m.term) }) {
			continue
		}
		message := "The test " + old.title() + " is now skipped, left out or allowed to fail, so it no longer guards anything."
		if m.head == raises {
			if slices.ContainsFunc(old.checks, func(c *check) bool { return c.claim.head == raises }) {
				continue
			}
			message = "The test " + old.title() + " is now expected to fail, so a failed assertion makes it pass."
		}
		r.added(now.suite, cmp.Or(m.site, now.node), Skipped, message)
	}
}
