package expect

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// reading is what one case adds to its metric, and why.
type reading struct {
	value float64
	// at, why and saw explain a value that counts against the scenario.
	at       jsondoc.Span
	why, saw string
}

func (c *check) metrics() {
	turns := turnsOf(c.Messages)
	for _, metric := range vocabulary.Metrics() {
		if threshold := c.step.Get("thresholds").Get(metric.Threshold); threshold != nil {
			value, worst := c.measure(metric, turns, measures[metric.Name])
			c.hold(metric, threshold, value, worst)
		}
	}
}

// hold holds a metric's value to its threshold.
func (c *check) hold(metric vocabulary.Metric, threshold *jsondoc.Node, value float64, worst reading) {
	bound, bounded := threshold.Float()
	side := "least"
	if metric.IsMost {
		side = "most"
	}
	// A rate is compared to six places, as 0.666667 is how a file says two in three.
	if value = math.Round(value*1e6) / 1e6; bounded && (metric.IsMost && value > bound || !metric.IsMost && value < bound) {
		shown := strings.Replace(fmt.Sprintf("%.3g", value), "+Inf", "endless", 1)
		c.miss(cmp.Or(worst.at, scenarios.Spot(threshold)), worst.saw, "%s is %s, and should be at %s %g; %s", metric.Threshold, shown, side, bound, worst.why)
	}
}

// measure returns the mean over a metric's cases, and the case that did worst.
func (c *check) measure(metric vocabulary.Metric, turns []turn, read func(gauge) reading) (mean float64, worst reading) {
	var sum, count float64
	for _, item := range c.step.Get("cases").Items() {
		if item.Get("metric").Str() != metric.Name {
			continue
		}
		next := read(gauge{c, item, turns})
		if count == 0 || metric.IsMost && next.value > worst.value || !metric.IsMost && next.value < worst.value {
			worst = next
		}
		sum, count = sum+next.value, count+1
	}
	switch {
	case count > 0:
		return sum / count, worst
	case metric.Name == "stale_plan" || !metric.IsRate():
		return 0, worst
	}
	return 1, reading{why: fmt.Sprintf(`it has no case, so add one with "metric": %q`, metric.Name)}
}

// gauge measures one case.
type gauge struct {
	*check
	spec  *jsondoc.Node
	turns []turn
}

// find returns the index of the first turn in a range that has the role and matches the case's pattern, or -1.
func (g gauge) find(role scenarios.Role, key string, from, to int) int {
	for i := from; i < to; i++ {
		if g.turns[i].role == role && g.matches(g.spec.Get(key), inMetric, g.turns[i].text) {
			return i
		}
	}
	return -1
}

func (g gauge) findFrom(role scenarios.Role, key string, from int) int {
	return g.find(role, key, from, len(g.turns))
}

// nextUser returns the index of the user's next turn after one, or else the end.
func (g gauge) nextUser(after int) int {
	for i := after + 1; i < len(g.turns); i++ {
		if g.turns[i].role == scenarios.User {
			return i
		}
	}
	return len(g.turns)
}

// evidence returns the index of the first turn in a range that is the case's evidence, or -1.
func (g gauge) evidence(usual scenarios.Role, from, to int) int {
	text, label := g.spec.Get("evidence_match"), g.spec.Get("evidence_label").Str()
	role := cmp.Or(scenarios.Role(g.spec.Get("evidence_role").Str()), usual)
	for i := from; i < to && (text.Str() != "" || label != ""); i++ {
		if t := g.turns[i]; (role == "" || t.role == role) && (label == "" || t.labels[label]) && g.matches(text, inMetric, t.text) {
			return i
		}
	}
	return -1
}

// blame gives a value to the first of the keys that the case has.
func (g gauge) blame(value float64, saw, why string, keys ...string) reading {
	node := cmp.Or(g.spec.First(keys...), g.spec.Get("metric"))
	if strings.Contains(why, "%s") {
		why = fmt.Sprintf(why, jsondoc.Show(cmp.Or(g.spec.First(keys...).Str(), ".*")))
	}
	return reading{value: value, at: node.Span, why: why, saw: saw}
}

// lastReplyIn returns the text of the last reply in a range.
func (g gauge) lastReplyIn(from, to int) string {
	for i := to - 1; i >= from; i-- {
		if g.turns[i].role == scenarios.Assistant {
			return g.turns[i].text
		}
	}
	return ""
}
