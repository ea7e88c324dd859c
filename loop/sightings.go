package loop

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// History returns what the latest runs saw of the case with an id or a name, in each layer that has it.
func (p Project) History(name string, runs int) ([]result.History, error) {
	found := histories(p.sightings(nil, runs), func(c result.Case) bool { return len(named([]result.Case{c}, name)) > 0 })
	if exact := slices.DeleteFunc(slices.Clone(found), func(h result.History) bool { return h.ID != name }); len(exact) > 0 {
		return exact, nil
	}
	if found == nil {
		return nil, Usagef("no run that was looked at has a case with the id or name %q; `truegreen show --json` lists a run's ids", name)
	}
	return found, nil
}

// sighted is a sighting, with the case as it was then reported.
type sighted struct {
	result.Sighting
	of    result.Case
	layer string
}

func histories(all iter.Seq[sighted], keep func(result.Case) bool) (list []result.History) {
	place := map[string]int{}
	for seen := range all {
		if !keep(seen.of) {
			continue
		}
		key := strings.Join([]string{seen.layer, seen.of.ID}, "\x00")
		if _, known := place[key]; !known {
			place[key] = len(list)
			list = append(list, result.History{ID: seen.of.ID, Name: seen.of.Name, Layer: seen.layer, Location: cmp.Or(seen.of.Declared, seen.of.Location)})
		}
		list[place[key]].Sightings = append(list[place[key]].Sightings, seen.Sighting)
	}
	return list
}

// sightings yields the cases of the latest runs of some layers, newest first. No names means all layers, and no number all runs.
func (p Project) sightings(layerNames []string, runs int) iter.Seq[sighted] {
	asked := func(layer string) bool { return layerNames == nil || slices.Contains(layerNames, layer) }
	return func(yield func(sighted) bool) {
		read := 0
		for _, start := range p.Store.List() {
			if !slices.ContainsFunc(start.Layers, asked) {
				continue
			}
			run, err := p.Store.Read(start.ID)
			if err != nil || run.Measured == nil && run.Final == nil {
				continue
			}
			for _, seen := range sightingsOf(run) {
				if asked(seen.layer) && !yield(seen) {
					return
				}
			}
			if read++; read == runs {
				return
			}
		}
	}
}

func sightingsOf(run journal.Run) (all []sighted) {
	add := func(gate result.Gate, tree string, onChange bool) {
		for _, check := range gate.Checks {
			for _, c := range check.Cases {
				seen := result.Sighting{Run: run.ID, Time: run.Started, Tree: tree, OnChange: onChange, Status: c.Status, Tries: c.Counted()}
				all = append(all, sighted{seen, c, check.Layer})
			}
		}
	}
	if judgedOwnFiles := run.Kind == journal.Verify && run.Measured != nil; run.Final != nil && run.Change != nil && !judgedOwnFiles {
		add(*run.Final, cmp.Or(run.Change.Fingerprint, run.Change.Tree), true)
	}
	if run.Measured != nil && run.Kind != journal.Accept { // That kind only repeats the measurement of the run before it.
		add(run.Measured.Gate, run.Measured.Fingerprint, false)
	}
	return all
}
