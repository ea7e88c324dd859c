package shard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// Merge makes one whole gate of all the shards of one, or says why they are not that.
func Merge(shards []Result) (result.Gate, error) {
	shards = slices.SortedStableFunc(slices.Values(shards), func(a, b Result) int { return a.ID.Index - b.ID.Index })
	if len(shards) == 0 {
		return result.Gate{}, errors.New("there is no shard")
	}
	for _, other := range shards[1:] {
		if err := ranAlike(shards[0], other); err != nil {
			return result.Gate{}, err
		}
	}
	if err := countOff(shards); err != nil {
		return result.Gate{}, err
	}
	gate := result.Gate{Whole: true}
	for _, expected := range shards[0].Expected {
		check, err := mergeCheck(expected.Name, shards)
		if err != nil {
			return result.Gate{}, err
		}
		gate.Checks = append(gate.Checks, check)
	}
	return gate, nil
}

// ranAlike says why two shards are not of one gate. Equal plans have the same checks.
func ranAlike(a, b Result) error {
	both := fmt.Sprintf("shards %s and %s", a.ID, b.ID)
	switch {
	case a.Layer != b.Layer:
		return fmt.Errorf("%s ran the layers %q and %q; merge each layer's shards on their own", both, a.Layer, b.Layer)
	case a.ID.Count != b.ID.Count:
		return fmt.Errorf("%s come from gates with different numbers of shards; remove the files of the older gate", both)
	case a.Program != b.Program:
		return fmt.Errorf("%s were run by Truegreen %s and %s; install one version on every machine", both, a.Program, b.Program)
	case a.Configuration != b.Configuration:
		return fmt.Errorf("%s ran with another configuration; give each the same truegreen.json, --repeat and --pass-rate", both)
	case a.Tree != b.Tree:
		return fmt.Errorf("%s ran on different trees: %s, and %s; run each on the same commit, and have git ignore what your set-up writes", both, a.Source(), b.Source())
	case a.Timings != b.Timings:
		return fmt.Errorf("%s were balanced by different timings; give each the same --timings file", both)
	case a.Plan != b.Plan:
		return fmt.Errorf("%s divided the tests differently; run them on one platform, with the same variables, such as GOFLAGS", both)
	}
	return nil
}

func firstFew(items []string) string {
	const shown = 5
	if len(items) > shown {
		return strings.Join(items[:shown], ", ") + " and more"
	}
	return strings.Join(items, ", ")
}

// countOff wants each shard exactly once.
func countOff(shards []Result) error {
	given := map[ID]bool{}
	for _, shard := range shards {
		if given[shard.ID] {
			return fmt.Errorf("shard %s is given twice; keep one result for each shard", shard.ID)
		}
		given[shard.ID] = true
	}
	var missing []string
	for id := (ID{1, shards[0].ID.Count}); id.valid(); id.Index++ {
		if !given[id] {
			missing = append(missing, id.String())
		}
	}
	if missing != nil {
		return fmt.Errorf("%s missing: %s; a shard that was cancelled or killed writes no result, so run it again",
			result.Plural(len(missing), "shard is", "shards are"), firstFew(missing))
	}
	return nil
}

// mergeCheck lets the worst state stand. A case that several shards ran, such as a build error, keeps its worst result.
func mergeCheck(name string, shards []Result) (result.Check, error) {
	var worst *result.Check
	var cases []result.Case
	var seconds float64
	var seen, ran []suite.Piece
	place := map[string]int{}
	for _, shard := range shards {
		seen, ran = append(seen, shard.Seen[name]...), append(ran, shard.Ran[name]...)
		for _, part := range shard.Checks {
			if part.Name != name {
				continue
			}
			cases, seconds = addCases(cases, part.Cases, place), seconds+part.Seconds
			if part.Reason != "" {
				part.Reason = fmt.Sprintf("in shard %s, %s", shard.ID, part.Reason)
			}
			if worst == nil || trouble(part) > trouble(*worst) {
				worst = &part
			}
		}
	}
	if worst == nil {
		return result.Check{}, fmt.Errorf("no shard ran the check %q; run them all again", name)
	}
	slices.SortStableFunc(cases, func(a, b result.Case) int { return cmp.Compare(a.Unit, b.Unit) })
	merged := *worst
	merged.Cases, merged.Seconds = cases, seconds
	return merged, accountFor(merged, seen, ran)
}

// trouble ranks a shard's part of a check. Any state but Completed outranks a red case.
func trouble(check result.Check) int {
	const green, red, incomplete, timedOut, couldNotRun = 0, 1, 2, 3, 4
	switch {
	case check.State == result.CouldNotRun:
		return couldNotRun
	case check.State == result.TimedOut:
		return timedOut
	case check.State != result.Completed:
		return incomplete
	case result.AnyRed(check.Cases):
		return red
	}
	return green
}

// addCases adds one shard's cases. Place has the index in merged of each id.
func addCases(merged, cases []result.Case, place map[string]int) []result.Case {
	earlier := len(merged)
	for _, c := range cases {
		if at, known := place[c.ID]; !known || at >= earlier { // One run may report an id twice.
			place[c.ID], merged = len(merged), append(merged, c)
		} else if c.Status.Graver(merged[at].Status) {
			merged[at] = c
		}
	}
	return merged
}

// accountFor refuses a check in which one shard found a test that none reported, unless a breakdown explains it.
func accountFor(check result.Check, seen, ran []suite.Piece) error {
	reported := map[suite.Piece]bool{}
	for _, piece := range ran {
		reported[piece] = true
	}
	for _, c := range check.Cases {
		if c.Fault && c.Status.Red() || c.Status == result.NotRun { // Only what keeps the gate red is an excuse.
			return nil
		}
		piece := suite.PieceOf(check.Runner, c)
		reported[piece], reported[suite.Piece{Unit: piece.Unit}] = true, true
	}
	var missing []string
	for _, piece := range seen {
		if !reported[piece] {
			reported[piece], missing = true, append(missing, piece.String())
		}
	}
	if missing == nil || check.State != result.Completed {
		return nil
	}
	return fmt.Errorf("a case is missing from check %q: one shard found %s, and none reported it; give every machine the same tools, variables and ignored files",
		check.Name, firstFew(missing))
}
