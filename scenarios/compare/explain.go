package compare

import (
	"cmp"
	"slices"

	"truegreen/scenarios/jsondoc"
)

// explain reports a lost claim, and returns true if that says all there is to say of its step.
func (c *comparison) explain(lost *claim) (whole bool) {
	old, now := lost.step, lost.step.partner
	if now == nil {
		if old.wait == "" || c.turns[old.turn] >= 0 {
			c.report(Removed, old.Node, nil, c.whereWas(old), "This %s step is removed, and no other asks as much.", old.Action)
		}
		return true
	}
	if c.implied(lost, now.claims) {
		if now.turn == c.turns[old.turn] {
			c.report(Bypassed, old.Node, now.Node, now.At, "This %s step now comes before the reply that it checked.", now.Action)
		} else {
			c.report(Bypassed, old.Node, now.Node, now.At, "This %s step now checks another turn of the conversation.", now.Action)
		}
		return true
	}
	if early := c.movedEarly(lost); early != nil {
		c.report(Bypassed, lost.value, early.value, early.step.At, "%q now comes before the reply that it checked.", early.key)
		return false
	}
	if key := softener(old, now); key != "" {
		c.report(Bypassed, old.Get(key), now.Get(key), now.At, "%q lets this step pass where it failed before.", key)
		return true
	}

	heir := heirOf(lost, now)
	switch {
	case heir != nil && meaning(heir.value) != meaning(lost.value):
		c.report(Loosened, lost.value, heir.value, now.At, "%q %s.", lost.key, loosening(lost, heir))
	case heir == nil && now.Get(lost.key) != nil && meaning(now.Get(lost.key)) != meaning(lost.value):
		c.report(Loosened, lost.value, now.Get(lost.key), now.At, "%q is turned off, so this step passes where it failed before.", lost.key)
	case heir == nil && written(lost.value) != nil && now.Get(lost.key) == nil:
		c.report(Removed, lost.value, nil, now.At, "%q is removed from this %s step, and no other asks as much.", lost.key, now.Action)
	default:
		before, after := settings(old.Settings()), settings(now.Settings())
		keys := before.differing(after)
		// The key that says what is looked at comes before one that only asks something of it.
		i := max(0, slices.IndexFunc(keys, func(key string) bool {
			return !slices.ContainsFunc(slices.Concat(old.claims, now.claims), func(other *claim) bool { return other.key == key })
		}))
		if len(keys) == 0 {
			c.report(Loosened, old.Node, now.Node, now.At, "This %s step means something else here, and may pass where it failed before.", now.Action)
		} else {
			c.report(Loosened, before[keys[i]], after[keys[i]], now.At, "%q is changed, so this %s step no longer checks what it did.", keys[i], now.Action)
		}
		return true
	}
	return false
}

// movedEarly returns a claim of a new step that would imply a lost one, had it come later, or nil.
func (c *comparison) movedEarly(lost *claim) *claim {
	for _, now := range c.now.checks {
		if now.partner == nil && now.turn <= c.turns[lost.step.turn] && c.implied(lost, now.claims) {
			return heirOf(lost, now)
		}
	}
	return nil
}

// softener returns a switch that is newly on, and that forgives a miss.
func softener(old, now *step) string {
	for _, key := range []string{"optional", "any_match_optional", "skip_if_unavailable", "settle_only"} {
		if now.Flag(key) && !old.Flag(key) {
			return key
		}
	}
	return ""
}

// heirOf returns the claim of the new step that stands in a lost one's place, or nil.
func heirOf(lost *claim, now *step) *claim {
	var heir *claim
	for _, other := range now.claims {
		if other.key == lost.key && other.subject == lost.subject && meaning(other.value) != meaning(lost.value) {
			return other
		} else if other.key == lost.key {
			heir = cmp.Or(heir, other)
		}
	}
	return heir
}

func loosening(old, now *claim) string {
	switch {
	case old.wanted != nil && old.subject == now.subject:
		return "now accepts text that it refused before"
	case old.forbidden != nil && old.subject == now.subject:
		return "no longer forbids " + jsondoc.Show(old.forbidden[0])
	case old.value.Is(jsondoc.Number) && now.value.Is(jsondoc.Number), (isTimeLimit(old.key) || old.key == "duration") && old.value != nil && now.value != nil:
		return "is loosened from " + old.value.Text + " to " + now.value.Text
	case old.key == "cases" && old.subject == now.subject && now.strictness < old.strictness:
		return "has more cases under the same threshold, so more misses are forgiven"
	}
	return "no longer asks all that it did"
}
