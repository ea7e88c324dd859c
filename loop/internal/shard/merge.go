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
		if err := compare(shards[0], other); err != nil {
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

func compare(a, b Result) error {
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

// Source describes the tree that the shard ran on.
func (r Result) Source() string {
	source := fmt.Sprintf("commit %.12s", r.Head)
	if r.Head == "" {
		source = fmt.Sprintf("files %.12s", r.Tree)
	}
	if len(r.Edited) > 0 {
		source += " with changes to " + few(r.Edited)
	}
	return source
}

func few(items []string) string {
	const shown = 5
	if len(items) > shown {
		return strings.Join(items[:shown], ", ") + " and more"
	}
	return strings.Join(items, ", ")
}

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
			result.Plural(len(missing), "shard is", "shards are"), few(missing))
	}
	return nil
}

// mergeCheck lets the worst state stand. A case that several shards ran, such as a build error, keeps its worst result.
func mergeCheck(name string, shards []Result) (result.Check, error) {
	var merged result.Check
	var seen, ran []suite.Piece
	parts, place := 0, map[string]int{}
	for _, shard := range shards {
		seen, ran = append(seen, shard.Seen[name]...), append(ran, shard.Ran[name]...)
		for _, part := range shard.Checks {
			if part.Name != name {
				continue
			}
			cases, seconds := merged.Cases, merged.Seconds+part.Seconds
			if parts++; parts == 1 || trouble(part) > trouble(merged) {
				if merged = part; part.Reason != "" {
					merged.Reason = fmt.Sprintf("in shard %s, %s", shard.ID, part.Reason)
				}
			}
			merged.Cases, merged.Seconds = addCases(cases, part.Cases, place), seconds
		}
	}
	if parts == 0 {
		return merged, fmt.Errorf("no shard ran the check %q; run them all again", name)
	}
	slices.SortStableFunc(merged.Cases, func(a, b result.Case) int { return cmp.Compare(a.Unit, b.Unit) })
	return merged, accountFor(merged, seen, ran)
}

func trouble(check result.Check) int {
	if check.State != result.Completed {
		return 3 + slices.Index([]result.State{result.Incomplete, result.TimedOut, result.CouldNotRun}, check.State)
	}
	return min(1, len(result.Gate{Checks: []result.Check{check}}.Red()))
}

func addCases(merged, cases []result.Case, place map[string]int) []result.Case {
	gravity := func(c result.Case) int {
		return slices.Index([]result.Status{result.Skipped, result.Passed, result.Flaky, result.NotRun, result.Failed}, c.Status)
	}
	earlier := len(merged)
	for _, c := range cases {
		if at, known := place[c.ID]; !known || at >= earlier { // One run may report an id twice.
			place[c.ID], merged = len(merged), append(merged, c)
		} else if gravity(c) > gravity(merged[at]) {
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
		if c.Fault || c.Status == result.NotRun {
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
		check.Name, few(missing))
}
