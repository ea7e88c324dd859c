package report

import (
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// Flake is a case that both passed and failed on one tree.
type Flake struct {
	ID string `json:"id"`
	result.Location
	// Runs counts the runs in which that showed.
	Runs int      `json:"runs"`
	Next []string `json:"next"`
}

type sighting struct {
	tree, layer, id string
	status          result.Status
}

// addFlakes notes the cases that a run saw flake, and those that a later run saw otherwise on the same tree.
func (d *Digest) addFlakes(run journal.Run) {
	counted := map[string]bool{}
	note := func(gate result.Gate, tree string) {
		for _, check := range gate.Checks {
			for _, c := range result.Own(check.Cases) {
				other := map[result.Status]result.Status{result.Passed: result.Failed, result.Failed: result.Passed}[c.Status]
				if (c.Status == result.Flaky || d.sightings[sighting{tree, check.Layer, c.ID, other}]) && !counted[c.ID] {
					counted[c.ID] = true
					d.addFlake(check.Layer, c)
				}
				if tree != "" {
					d.sightings[sighting{tree, check.Layer, c.ID, c.Status}] = true
				}
			}
		}
	}
	if run.Measured != nil && run.Follows == "" { // A run that follows another repeats its measurement.
		note(run.Measured.Gate, run.Measured.Fingerprint)
	}
	if run.Final != nil {
		note(*run.Final, "")
	}
}

func (d *Digest) addFlake(layer string, c result.Case) {
	known := slices.IndexFunc(d.Flaky, func(flake Flake) bool { return flake.ID == c.ID })
	if known < 0 {
		next := suite.Quote("truegreen", "gate", layer, "--case", c.ID)
		known, d.Flaky = len(d.Flaky), append(d.Flaky, Flake{ID: c.ID, Location: c.Location, Next: []string{next}})
	}
	d.Flaky[known].Runs++
}
