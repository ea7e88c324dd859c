package lsp

import (
	"cmp"
	"fmt"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

func newRoundRow(run journal.Run, number int, description string, s state) *row {
	r := newRow(fmt.Sprintf("%s/round/%d", run.ID, number), "round", fmt.Sprintf("Round %d", number), description, s)
	r.Run = run.ID
	return r
}

// roundBegun is the row of a round that has no measurement yet.
func roundBegun(run journal.Run) *row {
	return newRoundRow(run, run.Turn, cmp.Or(run.Progress.Detail, "under way"), stateRunning)
}

func (v *view) roundRow(run journal.Run, round journal.Round) *row {
	r := newRoundRow(run, round.Number, roundSummary(round), roundState(round))
	r.Tooltip, r.Expanded = board.RoundClaim(round), round.Number == run.Turn
	if target := v.target.withRun(run.ID); round.Patch != "" {
		target.Round = round.Number
		r.Actions = []action{commandAction(fmt.Sprintf("Show the diff of round %d", round.Number), commandDiff, target)}
	}
	if round.Candidate != nil {
		v.addGap(r, run, "candidate", *round.Candidate)
		round.Disputed = nil // It names the gap, and the claim says why.
	}
	r.addClaim(round.Claim, round.Measured)
	for _, criterion := range round.Criteria {
		r.addCriterion(criterion)
	}
	addSome(r, round.Catches, func(catch result.Catch) {
		r.add("catch", cmp.Or(catch.Name, board.ShortName(catch.Case)), "catches "+catch.Fault, stateMet).Tooltip = catch.Fault
	})
	for _, cases := range []struct {
		ids   []string
		words string
		state state
	}{{round.Fixed, "turned green", stateMet}, {round.Broke, "broke", stateUnmet}, {round.Disputed, "disputed", stateReview}} {
		addSome(r, cases.ids, func(id string) { r.add("case", board.ShortName(id), cases.words, cases.state).Tooltip = id })
	}
	r.Children = append(r.Children, v.findingRows(r.ID, run, round.Findings, false)...)
	if len(round.SetAside) > 0 {
		r.add("note", "Set aside", strings.Join(round.SetAside, ", "), stateNone)
	}
	return r
}

func roundState(round journal.Round) state {
	if round.Progress {
		return stateProgress
	}
	return stateUnmet
}

// roundSummary gives "3 of 3 criteria met · +1 · 2 turned green".
func roundSummary(round journal.Round) string {
	var met, won, findings string
	if count := len(round.Criteria); count > 0 {
		met = fmt.Sprintf("%d of %d criteria met", count-len(result.Unmet(round.Criteria)), count)
	}
	if len(round.Catches) > 0 {
		won = result.Plural(len(round.Catches), "new test", "new tests")
	} else if len(round.Fixed) > 0 {
		won = fmt.Sprintf("%d turned green", len(round.Fixed))
	}
	if len(round.Findings) > 0 {
		findings = result.Plural(len(round.Findings), "finding", "findings")
	}
	progress := "no progress"
	if round.Progress {
		progress = "+1"
	} else if round.Fate == journal.RolledBack {
		progress = "rolled back"
	}
	return joined(met, progress, won, findings)
}

func (r *row) addCriterion(criterion result.Criterion) {
	words, s := "not met", stateUnmet
	if criterion.Met {
		words, s = "met", stateMet
	}
	if criterion.Unanswered {
		words, s = "not graded", stateNone
	} else if criterion.Graded {
		words += ", in the grader's opinion"
	}
	r.add("criterion", criterion.Text, words, s).Tooltip = criterion.Reason
}
