package result

import (
	"fmt"
)

// Tries counts the runs of one case on one tree.
type Tries struct {
	Runs   int `json:"runs"`
	Passes int `json:"passes"`
	// FirstPassed keeps a pass at the first try apart from one that took retries.
	FirstPassed bool `json:"first_passed"`
}

// OneTry counts a single run. A case that was skipped or not run had none.
func OneTry(status Status) Tries {
	switch {
	case status.Green():
		return Tries{Runs: 1, Passes: 1, FirstPassed: true}
	case status == Failed:
		return Tries{Runs: 1}
	}
	return Tries{}
}

// Counted returns the case's tries, also where it ran just once.
func (c Case) Counted() Tries {
	switch mixed := c.Tries.Passes > 0 && c.Tries.Failures() > 0; {
	case c.Status == Flaky && !mixed: // Whoever called it so saw a failure and a pass, at the least.
		return Tries{max(c.Tries.Runs+1, 2), max(c.Tries.Passes, 1), c.Tries.FirstPassed}
	case c.Tries.Runs > 0:
		return c.Tries
	}
	return OneTry(c.Status)
}

// Then adds later tries.
func (t Tries) Then(later Tries) Tries {
	if t.Runs == 0 {
		return later
	}
	return Tries{t.Runs + later.Runs, t.Passes + later.Passes, t.FirstPassed}
}

// Failures counts the runs that did not pass.
func (t Tries) Failures() int { return t.Runs - t.Passes }

// String gives "passed 2 of 3 runs, but not the first", and nothing for a single run.
func (t Tries) String() string {
	if t.Runs < 2 {
		return ""
	}
	text := fmt.Sprintf("passed %d of %d runs", t.Passes, t.Runs)
	if t.Passes > 0 && !t.FirstPassed {
		text += ", but not the first"
	}
	return text
}

// Repeated makes one check of several runs of it on one tree, of which only the last may be unfinished. A case
// that passed at least the given share of its runs, but not all, is flaky. Each shows its first failure.
func Repeated(runs []Check, passRate float64) Check {
	if len(runs) == 1 {
		return runs[0]
	}
	merged := runs[len(runs)-1]
	merged.Cases, merged.Seconds, merged.Log = nil, 0, runs[0].Log
	place := map[string]int{}
	for _, run := range runs {
		merged.Seconds += run.Seconds
		if merged.ExitCode == 0 {
			merged.ExitCode = run.ExitCode
		}
		for _, c := range run.Cases {
			i, seen := place[c.ID]
			if !seen {
				i, place[c.ID] = len(merged.Cases), len(merged.Cases)
				merged.Cases = append(merged.Cases, Case{})
			}
			shown := &merged.Cases[i]
			tries := shown.Tries.Then(c.Counted())
			if c.Status.Graver(shown.Status) {
				*shown = c
			}
			shown.Tries = tries
		}
	}
	for i, c := range merged.Cases {
		// The margin lets 2 of 3 meet a rate that was written as 0.67.
		const margin = 0.005
		if c.Status == Failed && !c.Fault && c.Tries.Passes > 0 && passRate < 1 && float64(c.Tries.Passes)/float64(c.Tries.Runs) >= passRate-margin {
			merged.Cases[i].Status = Flaky
		}
	}
	return merged
}
