package loop

import (
	"cmp"
	"context"
	"slices"

	"truegreen/loop/layers"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// Flakes lists the cases that failed and passed on one tree in the latest runs of a layer, or of all, least reliable first.
func (p Project) Flakes(ctx context.Context, layer string, runs int) ([]report.Unsteady, error) {
	var names []string
	if layer != "" {
		s, err := p.loadSetup(ctx)
		if err != nil {
			return nil, err
		}
		if _, err := layers.Named(s.layers, layer); err != nil {
			return nil, UsageError{err}
		}
		names = []string{layer}
	}
	flakes := p.flakes(names, runs)
	rate := func(flake report.Unsteady) float64 { return float64(flake.Passes) / float64(flake.Runs) }
	slices.SortStableFunc(flakes, func(a, b report.Unsteady) int { return cmp.Compare(rate(a), rate(b)) })
	return flakes, nil
}

func (p Project) flakes(layerNames []string, runs int) []report.Unsteady {
	// A large suite's steady cases need no history in memory.
	missed := map[string]bool{}
	for seen := range p.sightings(layerNames, runs) {
		if seen.Failures() > 0 {
			missed[seen.of.ID] = true
		}
	}
	flakes := []report.Unsteady{}
	if len(missed) == 0 {
		return flakes
	}
	for _, history := range histories(p.sightings(layerNames, runs), func(c result.Case) bool { return missed[c.ID] }) {
		if counts := history.Flakiness(); counts.Flaky() {
			flakes = append(flakes, report.Unsteady{History: history, Flakiness: counts})
		}
	}
	return flakes
}

// knownFlakes returns the ids of the cases that recent runs of the layers saw fail and pass on one tree.
func (p Project) knownFlakes(layerNames []string) map[string]bool {
	known := map[string]bool{}
	for _, layer := range layerNames {
		for _, flake := range p.flakes([]string{layer}, recentRuns) {
			known[flake.ID] = true
		}
	}
	return known
}
