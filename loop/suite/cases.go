package suite

import (
	"slices"
	"strconv"

	"truegreen/loop/result"
)

// unitFault returns the failure of a whole unit. Kind is one word, such as "build".
func unitFault(unit, kind, text string, places []result.Frame) result.Case {
	name := "[" + kind + "]"
	fault := result.Case{ID: unit + "::" + name, Name: name, Unit: unit, Status: result.Failed, Fault: true, Excerpt: text, Frames: places}
	if len(places) > 0 {
		fault.Location = places[0].Location
	}
	return fault
}

// pinFailure puts a failure at the first of its places that inTest accepts, and keeps the others as its frames.
func pinFailure(c *result.Case, places []result.Frame, inTest func(result.Frame) bool) {
	if at := slices.IndexFunc(places, inTest); at >= 0 {
		c.Location = places[at].Location
	}
	c.Frames = nil
	for _, place := range places {
		if place.Location != c.Location {
			c.Frames = addMentions(c.Frames, place)
		}
	}
}

// mergeRepeats keeps one case for each id, as when a wrapper runs a suite twice. A failure wins, and a skip loses.
func mergeRepeats(cases []result.Case) []result.Case {
	merged, index := cases[:0], map[string]int{}
	for _, c := range cases {
		if at, repeated := index[c.ID]; !repeated {
			index[c.ID], merged = len(merged), append(merged, c)
		} else if c.Status.Graver(merged[at].Status) {
			merged[at] = c
		}
	}
	return merged
}

// twinCounter gives the second and later cases with one id their own: ID#2, ID#3.
type twinCounter map[string]int

func (t twinCounter) distinct(id string) string {
	for t[id]++; t[id] > 1; t[id]++ {
		if numbered := id + "#" + strconv.Itoa(t[id]); t[numbered] == 0 {
			t[numbered]++
			return numbered
		}
	}
	return id
}

// keptFromRunning turns a case of an earlier run into one that did not run.
func keptFromRunning(c result.Case) result.Case {
	c.Status, c.Location, c.Excerpt, c.Frames = result.NotRun, c.Declared, "", nil
	return c
}
