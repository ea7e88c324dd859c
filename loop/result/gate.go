package result

import "slices"

// State says how far a check got, whatever became of its cases.
type State string

const (
	// Completed means that the report is whole and agrees with the exit code.
	// A unit that broke down inside such a run is a fault among the cases.
	Completed State = "completed"
	// Incomplete means that the report is cut short, missing, or at odds with the exit code.
	Incomplete State = "incomplete"
	// TimedOut means that the check was stopped at its time limit.
	TimedOut State = "timed-out"
	// CouldNotRun says nothing about the code: a tool is missing, or there are no tests.
	CouldNotRun State = "could-not-run"
)

// Check is one run of a test suite or a plain command.
type Check struct {
	Name  string `json:"name"`
	Layer string `json:"layer"`
	// Runner is the test runner, or "command" where there is only an exit code.
	Runner string `json:"runner"`
	State  State  `json:"state"`
	// Reason explains any state but Completed, and names the next step.
	Reason   string  `json:"reason,omitempty"`
	Command  string  `json:"command,omitempty"`
	ExitCode int     `json:"exit_code"`
	Log      string  `json:"log,omitempty"`
	Seconds  float64 `json:"seconds"`
	Cases    []Case  `json:"cases,omitempty"`
}

// Gate is one run of a layer, or of part of it, on one tree.
type Gate struct {
	// Whole is false when only some of the layer's cases were asked for.
	Whole  bool    `json:"whole"`
	Checks []Check `json:"checks"`
}

// Cases lists the cases of every check, in order.
func (g Gate) Cases() []Case {
	lists := make([][]Case, len(g.Checks))
	for i, check := range g.Checks {
		lists[i] = check.Cases
	}
	return slices.Concat(lists...)
}

// ByID indexes the cases. Where an id repeats, a red case is the one kept.
func (g Gate) ByID() map[string]Case {
	index := make(map[string]Case)
	for _, check := range g.Checks {
		for _, c := range check.Cases {
			if !index[c.ID].Status.Red() {
				index[c.ID] = c
			}
		}
	}
	return index
}

// Red lists the cases that failed or were kept from running.
func (g Gate) Red() []Case {
	return g.where(func(c Case) bool { return c.Status.Red() })
}

// where spares a large gate the copy of all its cases.
func (g Gate) where(keep func(Case) bool) (cases []Case) {
	for _, check := range g.Checks {
		cases = append(cases, Filter(check.Cases, keep)...)
	}
	return cases
}

// Blocked returns the first check that could not run.
func (g Gate) Blocked() (Check, bool) {
	for _, check := range g.Checks {
		if check.State == CouldNotRun {
			return check, true
		}
	}
	return Check{}, false
}

// Unfinished returns the first check that did not complete.
func (g Gate) Unfinished() (Check, bool) {
	for _, check := range g.Checks {
		if check.State != Completed {
			return check, true
		}
	}
	return Check{}, false
}

// Green reports whether something ran, everything completed and nothing is red.
func (g Gate) Green() bool {
	_, unfinished := g.Unfinished()
	return len(g.Checks) > 0 && !unfinished && !slices.ContainsFunc(g.Checks, func(check Check) bool { return AnyRed(check.Cases) })
}

// AnyRed reports whether one of the cases failed, or was kept from running.
func AnyRed(cases []Case) bool {
	return slices.ContainsFunc(cases, func(c Case) bool { return c.Status.Red() })
}

// Filter returns the cases that keep accepts.
func Filter(cases []Case, keep func(Case) bool) []Case {
	var places []int // A case is large, so the list of them is made once, at its final size.
	for i := range cases {
		if keep(cases[i]) {
			places = append(places, i)
		}
	}
	kept := slices.Grow([]Case(nil), len(places))
	for _, i := range places {
		kept = append(kept, cases[i])
	}
	return kept
}

// IDs lists the ids of cases.
func IDs(cases []Case) []string {
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	return ids
}

// Without returns the cases whose ids are not among the others'.
func Without(cases, others []Case) []Case {
	excluded := setOf(IDs(others))
	return Filter(cases, func(c Case) bool { return !excluded[c.ID] })
}

// Marked returns a copy of the gate in which the given cases have a new status.
func (g Gate) Marked(cases []Case, status Status) Gate {
	return g.Changed(cases, func(c *Case) { c.Status = status })
}

// Changed returns a copy of the gate in which each of the given cases has been changed.
func (g Gate) Changed(cases []Case, change func(*Case)) Gate {
	marked := setOf(IDs(cases))
	g.Checks = slices.Clone(g.Checks)
	for i, check := range g.Checks {
		g.Checks[i].Cases = slices.Clone(check.Cases)
		for j, c := range check.Cases {
			if marked[c.ID] {
				change(&g.Checks[i].Cases[j])
			}
		}
	}
	return g
}

// Absorb returns the gate as it stands after a rerun of its failures on the
// same tree. What passes now is flaky. Once no failure is left to explain why
// a case did not run, that case takes its result from the rerun.
func (g Gate) Absorb(rerun Gate) Gate {
	failed := func(c Case) bool { return c.Status == Failed }
	failures, again := Filter(g.Cases(), failed), rerun.ByID()
	g = g.Changed(failures, func(c *Case) { c.Tries = c.Counted().Then(again[c.ID].Counted()) })
	g = g.Marked(rerun.Passing(failures), Flaky)
	for i, check := range g.Checks {
		if slices.ContainsFunc(check.Cases, failed) {
			continue
		}
		ran := Filter(check.Cases, func(c Case) bool { return c.Status != NotRun })
		late := Without(Filter(rerun.Cases(), func(c Case) bool { return c.Check == check.Name }), ran)
		unheard := Without(check.Cases, slices.Concat(ran, late))
		g.Checks[i].Cases = slices.Concat(ran, late, Without(unheard, rerun.Passing(unheard)))
	}
	return g
}

// Seconds is the time that the gate's checks took.
func (g Gate) Seconds() float64 {
	var total float64
	for _, check := range g.Checks {
		total += check.Seconds
	}
	return total
}
