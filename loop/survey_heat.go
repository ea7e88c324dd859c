package loop

import (
	"context"
	"math"

	"truegreen/loop/repo"
)

// How many commits tell how often a file changes, and which of its lines are recent.
const (
	heatDepth   = 300
	recentDepth = 20
)

// heat weighs code by how recently and how often it changed. Files are named from the top of the checkout.
type heat struct {
	activity repo.Activity
	lines    map[string]map[int]int
}

// fading halves with every third commit.
func fading(age int) float64 { return math.Pow(.5, float64(age)/3) }

func (h *heat) ofFile(file string) float64 {
	ages := h.activity.Ages[file]
	if len(ages) == 0 {
		return 1
	}
	return math.Log2(2+float64(len(ages))) + 3*fading(ages[0])
}

// ofLines is that of the most recent of some lines.
func (h *heat) ofLines(ctx context.Context, file string, first, last int) float64 {
	if h.lines == nil {
		h.lines = map[string]map[int]int{}
	}
	if h.lines[file] == nil {
		h.lines[file] = h.activity.LineAges(ctx, file, recentDepth)
	}
	recent := 0.0
	for line := first; line <= last; line++ {
		if age, known := h.lines[file][line]; known {
			recent = max(recent, fading(age))
		}
	}
	return h.ofFile(file) * (1 + recent)
}
