// Package shard spreads a gate over machines, and puts their results together again. It runs nothing.
package shard

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"truegreen/loop/suite"
)

// Plan holds, for each check by name, the shard of each piece. Every check has an owner for the zero piece.
type Plan map[string]map[suite.Piece]int

// load is a piece of a check, with the milliseconds that it is expected to take.
// They are whole numbers, so that every machine comes to the same plan.
type load struct {
	check string
	piece suite.Piece
	time  int64
}

// Spread gives the longest piece to the emptiest shard, until none is left. A unit stays whole unless it is longer than a fair share.
func Spread(checks map[string]suite.Division, timings LayerTimings, count int) Plan {
	weights, total, usual := map[string]map[suite.Piece]int64{}, int64(0), usualTest(checks, timings)
	for name, division := range checks {
		weights[name] = weigh(division, timings[name], usual)
		for _, time := range weights[name] {
			total += time
		}
	}
	var loads []load
	plan := Plan{}
	for name := range checks {
		plan[name] = map[suite.Piece]int{}
		for piece, time := range gather(weights[name], total/int64(count)) {
			loads = append(loads, load{name, piece, time})
		}
	}
	slices.SortFunc(loads, func(a, b load) int {
		return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.check, b.check), comparePieces(a.piece, b.piece))
	})
	filled := make([]int64, count)
	for _, l := range loads {
		emptiest := slices.Index(filled, slices.Min(filled))
		filled[emptiest] += l.time
		plan[l.check][l.piece] = emptiest + 1
	}
	// A rest that is not known to hold anything goes to a shard that starts its runner anyway.
	for _, l := range slices.Backward(loads) {
		for _, rest := range []suite.Piece{{Unit: l.piece.Unit}, {}} {
			plan[l.check][rest] = cmp.Or(plan[l.check][rest], plan[l.check][l.piece])
		}
	}
	return plan
}

func comparePieces(a, b suite.Piece) int {
	return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Test, b.Test))
}

// usualTest is the mean time of the located tests that have one, which is the guess for the others.
func usualTest(checks map[string]suite.Division, timings LayerTimings) int64 {
	const withoutTimings = 1000
	var time, tests int64
	for name, division := range checks {
		for piece, count := range division.Tests {
			if seconds, timed := timings[name][piece.String()]; timed {
				time, tests = time+milliseconds(seconds), tests+int64(count)
			}
		}
	}
	if tests == 0 {
		return withoutTimings
	}
	return max(1, time/tests)
}

func milliseconds(seconds float64) int64 { return max(1, int64(seconds*1000)) }

// weigh gives a time to each located piece of a check, and to the rests that the timings show to hold something.
func weigh(division suite.Division, timed map[string]float64, usual int64) map[suite.Piece]int64 {
	weights, known := map[suite.Piece]int64{}, map[string]suite.Piece{}
	for piece := range division.Tests {
		known[piece.Unit], known[piece.String()] = suite.Piece{Unit: piece.Unit}, piece
	}
	for key, seconds := range timed {
		piece, located := known[key]
		if at := strings.LastIndex(key, "::"); !located && at >= 0 {
			piece = suite.Piece{Unit: known[key[:at]].Unit}
		}
		weights[piece] += milliseconds(seconds)
	}
	for piece, tests := range division.Tests {
		weights[piece] = cmp.Or(weights[piece], usual*int64(tests))
	}
	if division.Obstacle == "" && len(division.Tests) > 0 {
		return weights
	}
	var whole int64
	for _, time := range weights {
		whole += time
	}
	return map[suite.Piece]int64{{}: cmp.Or(whole, usual)}
}

// gather puts together the tests of each unit that fits in a fair share.
func gather(weights map[suite.Piece]int64, fair int64) map[suite.Piece]int64 {
	units, pieces := map[string]int64{}, map[string]int{}
	for piece, time := range weights {
		units[piece.Unit] += time
		pieces[piece.Unit]++
	}
	gathered := map[suite.Piece]int64{}
	for piece, time := range weights {
		if units[piece.Unit] <= fair || pieces[piece.Unit] == 1 {
			piece.Test = ""
		}
		gathered[piece] += time
	}
	return gathered
}

// Share returns a shard's part of a check, and false if it has none. The share is nil where it has it all.
func (p Plan) Share(check string, index int) (*suite.Share, bool) {
	owners := slices.Collect(maps.Values(p[check]))
	if !slices.Contains(owners, index) {
		return nil, false
	}
	if slices.Min(owners) == slices.Max(owners) {
		return nil, true
	}
	return &suite.Share{Shard: index, Owners: p[check]}, true
}

// Digest is equal for equal plans.
func (p Plan) Digest() string {
	var rows [][]any
	for _, check := range slices.Sorted(maps.Keys(p)) {
		for _, piece := range slices.SortedFunc(maps.Keys(p[check]), comparePieces) {
			rows = append(rows, []any{check, piece, p[check][piece]})
		}
	}
	return Digest(rows)
}

// Digest is a short hash of a value's JSON.
func Digest(value any) string {
	encoded, _ := json.Marshal(value) // Only plain data is given.
	return fmt.Sprintf("%.12x", sha256.Sum256(encoded))
}
