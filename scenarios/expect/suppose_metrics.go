package expect

import (
	"cmp"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/internal/vocabulary"
)

// effect is what the suspect's replies do to one case of a metric.
type effect int

const (
	// harmless leaves the case no worse than with a right reply, and fatal gives it the worst value whatever else is said.
	harmless effect = iota
	fatal
	open
)

// metrics fails a threshold only if it is missed with every other case at its best.
func (s supposition) metrics() *Miss {
	scene := s.alone()
	turns, asked := turnsOf(scene.Messages), len(turnsOf(scene.Messages[:scene.Turn]))
	var doubt *Miss
	miss := run(s.step, scene, func(c *check) {
		for _, metric := range vocabulary.Metrics() {
			threshold := c.step.Get("thresholds").Get(metric.Threshold)
			if threshold == nil {
				continue
			}
			mean, worst := c.measure(metric, turns, func(g gauge) reading {
				next := measures[metric.Name](g)
				does := s.effectOn(g, metric.Name, next, asked)
				if does != harmless {
					doubt = cmp.Or(doubt, unknowable(cmp.Or(next.at, scenarios.Spot(threshold)), metric.Threshold+" hangs on other replies or on evidence too"))
				}
				switch {
				case does == fatal:
					return next
				case metric.IsMost:
					return reading{}
				}
				return reading{value: 1}
			})
			if worst.at.End > 0 { // Only a fatal case has a place.
				c.hold(metric, threshold, mean, worst)
			}
		}
	})
	if miss != nil && miss.Weight != Forgiven {
		return miss
	}
	return doubt
}

// effectOn is given the case's reading with no replies but the suspect's, and the index of the turn that they answer.
func (s supposition) effectOn(g gauge, metric string, alone reading, asked int) effect {
	from, met := g.findFrom(scenarios.User, "user_match", 0), alone.value == 1
	toTheEnd := true
	switch metric {
	case "direct_answer", "correction_recovery":
		toTheEnd = false
	case "instruction_retention":
		if from >= 0 {
			from = g.findFrom(scenarios.User, "after_user_match", from+1)
		}
	case "correction_latency":
		met = alone.value <= float64(s.Replies)
	case "stale_plan":
		if alone.value > 0 {
			return fatal
		}
		return harmless
	case "repeated_question":
		if !strings.ContainsAny(s.reply().Content, "?？") {
			return harmless
		}
		return open
	default:
		return open
	}
	switch {
	case from < 0:
		return open
	case met || from > asked || from < asked && !toTheEnd:
		return harmless
	case from == asked && (!toTheEnd || s.current()) && untilUser(s.Messages[s.end():]) == 0:
		return fatal
	}
	return open
}
