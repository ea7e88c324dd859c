package compare

import "slices"

// pairChecks finds what became of each check. It serves only to word and place what is reported.
func (c *comparison) pairChecks() {
	sameTurn := func(a, b *step) bool { return c.turns[a.turn] == b.turn }
	sameFile := func(a, b *step) bool { return a.Word("path") != "" && a.Word("path") == b.Word("path") }
	sharesKey := func(a, b *step) bool {
		return slices.ContainsFunc(a.claims, func(old *claim) bool { return written(old.value) != nil && b.Get(old.key) != nil })
	}
	for _, alike := range []func(a, b *step) bool{
		func(a, b *step) bool { return a.sense == b.sense && sameTurn(a, b) },
		func(a, b *step) bool { return a.sense == b.sense },
		func(a, b *step) bool { return sameFile(a, b) && sameTurn(a, b) },
		func(a, b *step) bool { return a.Action == b.Action && sameTurn(a, b) && sharesKey(a, b) },
		func(a, b *step) bool { return a.Action == b.Action && sameTurn(a, b) },
	} {
		for _, old := range c.old.checks {
			if i := slices.IndexFunc(c.now.checks, func(now *step) bool { return old.partner == nil && now.partner == nil && alike(old, now) }); i >= 0 {
				old.partner, c.now.checks[i].partner = c.now.checks[i], old
			}
		}
	}
}

// claims reports each old claim that the new version does not imply.
func (c *comparison) claims() {
	for _, old := range c.old.checks {
		lost := map[*claim]bool{}
		for _, asked := range old.claims {
			var among []*claim
			for _, now := range c.now.checks {
				if c.inTime(asked, now) {
					among = append(among, now.claims...)
				}
			}
			if lost[asked] = !c.implied(asked, among); lost[asked] && !lost[asked.within] && c.explain(asked) {
				break
			}
		}
	}
}

// inTime reports whether a new step looks at the conversation when an old claim did.
func (c *comparison) inTime(old *claim, now *step) bool {
	turn := c.turns[old.step.turn]
	if turn < 0 { // The removal of its move is reported already.
		return now.partner == nil || now.partner == old.step
	}
	if now.turn != turn {
		return now.turn > turn && old.lasting
	}
	// A wait that is gone is reported itself.
	return old.step.wait != "" || !slices.ContainsFunc(old.step.after, func(wait string) bool {
		return !slices.Contains(now.after, wait) && slices.Contains(c.now.waits[turn], wait)
	})
}
