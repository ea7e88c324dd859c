package compare

import (
	"cmp"
	"math"
	"slices"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// metrics claims each threshold, and each case with the misses that its threshold forgives. Easy cases added beside it raise those.
func (c claiming) metrics(cases, thresholds *jsondoc.Node) {
	c.flags = inMetric
	for _, metric := range vocabulary.Metrics() {
		threshold := thresholds.Get(metric.Threshold)
		bound, bounded := threshold.Float()
		if !bounded {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(cases.Items()), func(item *jsondoc.Node) bool { return item.Get("metric").Str() != metric.Name })
		whole, share := c.that(metric.Threshold, threshold), 1-bound
		if whole.strictness = bound; metric.IsMost {
			whole.strictness, share = -bound, bound
		}
		whole.lasting = true
		const rounding = 1e-5 // A file says two in three as 0.666667.
		forgiven := math.Floor(float64(len(own))*share + rounding)
		if !metric.IsRate() { // Every case takes at least one turn.
			forgiven -= float64(len(own))
		}
		first := len(c.step.claims)
		for _, item := range own {
			c.metricCase(metric, item)
		}
		for _, part := range c.step.claims[first:] {
			part.strictness, part.within = -forgiven, whole
			part.lasting = oneOf(metric.Name, "direct_answer correction_recovery repeated_question unsupported_claim stale_plan")
		}
	}
}

func (c claiming) metricCase(metric vocabulary.Metric, item *jsondoc.Node) {
	rest := settings{}
	for _, member := range item.Members() {
		if name := member.Key.Text; oneOf(name, "user_match assistant_match after_user_match stale_match evidence_match evidence_label evidence_role expected_edit_match forbidden_edit_match") {
			rest[name] = item.Get(name)
		}
	}
	var wanted, forbidden *jsondoc.Node
	switch metric.Name {
	case "direct_answer", "correction_recovery", "instruction_retention", "tool_follow_through", "correction_latency":
		wanted = rest.take("assistant_match")
	case "stale_plan":
		forbidden = cmp.Or(rest.take("stale_match"), rest.take("assistant_match"))
	case "edit_precision":
		wanted, forbidden = cmp.Or(rest.take("expected_edit_match"), rest.take("assistant_match")), rest.take("forbidden_edit_match")
	}
	for _, key := range rest.keys() {
		if rest[key].Str() == ".*" {
			delete(rest, key)
		}
	}
	c.subject += " " + metric.Name + " " + rest.spellAll()
	c.add("is measured", "cases", c.step.Get("cases"))
	if wanted != nil && wanted.Str() != ".*" {
		c.anyOf(wanted.Key.Text, wanted)
	}
	if forbidden != nil {
		c.noneOf(forbidden.Key.Text, forbidden)
	}
}
