package sampling

import "truegreen/loop/result"

// Every rule is a race between passes and failures, so a steady scenario is
// decided in the fewest runs, and only one that wavers costs more.
const (
	// FailuresOnBase is how many failures in a row make a scenario red on a base.
	FailuresOnBase = 4
	// ControlRuns is how often a win is tried on the base again. One pass there makes it no win.
	ControlRuns = 5

	// A win needs this lead, where a failure undoes two passes. A round's quick look needs less than a verdict.
	winningLead, promisingLead, losingLead = 5, 1, -5
	mostRunsForWin                         = 20

	// A scenario that was green and has failed is cleared once its passes lead, and suspect once its failures lead by this.
	suspectLead, mostRunsToClear = 4, 12
	// A suspect is then run on both trees, and broke once the base's passes lead by this.
	breakingLead, mostPairs = 4, 10
)

// call is what a rule makes of the runs so far.
type call int

const (
	undecided call = iota
	good
	bad
)

func race(lead, toWin, toLose int, outOfRuns bool) call {
	switch {
	case lead >= toWin:
		return good
	case lead <= toLose || outOfRuns:
		return bad
	}
	return undecided
}

// anyPass is good at the first pass, which outweighs all the failures that can have come before it.
func anyPass(t result.Tries) call {
	return race(t.Passes*(FailuresOnBase+1)-t.Failures(), 1, -FailuresOnBase, false)
}

func wins(t result.Tries) call {
	return race(t.Passes-2*t.Failures(), winningLead, losingLead, t.Runs >= mostRunsForWin)
}

func promises(t result.Tries) call {
	return race(t.Passes-2*t.Failures(), promisingLead, losingLead, t.Runs >= mostRunsForWin)
}

func clears(t result.Tries) call {
	return race(t.Passes-t.Failures(), 1, -suspectLead, t.Runs >= mostRunsToClear)
}
