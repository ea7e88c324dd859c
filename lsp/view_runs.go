package lsp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

// shownRows bounds each list under a run or a round. The report has the rest.
const shownRows = 50

// counters is a loop's rounds and, if it is named, its failed verifications in a row.
type counters struct {
	Round      int  `json:"round"`
	MaxRounds  int  `json:"maxRounds"`
	Failures   *int `json:"failures,omitempty"`
	FailureCap *int `json:"failureCap,omitempty"`
}

func (r request) runs() (any, error) {
	views, err := r.views()
	if err != nil {
		return nil, err
	}
	var rows []*row
	var latestLoop journal.Run
	started := map[string]time.Time{}
	for _, v := range views {
		for _, run := range v.board.Runs() {
			run = v.latest(run)
			rows, started[run.ID] = append(rows, v.runRow(run)), run.Started
			if run.Kind.IsLoop() && run.Started.After(latestLoop.Started) {
				latestLoop = run
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return started[b.Run].Compare(started[a.Run]) })
	for i, one := range rows {
		one.Expanded = len(one.Children) > 0 && (i == 0 || one.Run == latestLoop.ID || one.State == stateRunning)
	}
	return map[string]any{"header": report.Counters(latestLoop), "rows": rows}, nil
}

func (v *view) runRow(run journal.Run) *row {
	summary := board.Headline(run)
	if run.Running {
		summary = board.Activity(run)
	} else if !v.board.Available(run) {
		summary = strings.Replace(summary, " available: ", ": ", 1)
	}
	r := newRow(run.ID, "run", board.Title(run.Start), "", v.runState(run))
	r.Run, r.Actions = run.ID, v.runActions(run)
	r.Stale = r.State == stateStale || r.State == stateFailed && run.Change == nil && run.Measured != nil && !v.board.Holds(run)
	count := report.Counters(run)
	if run.Running && (run.Loop != "" || strings.HasPrefix(summary, "Round ")) {
		count = "" // The activity has it.
	}
	r.Description = v.named(joined(board.OneLine(summary, labelRunes)+staleSuffix(r.Stale), count, v.settlement(run)))
	r.Tooltip = joined(summary, count, v.settlement(run)) + "\n" + joined(run.ID, run.Agent, run.Branch(), report.Usage(run.Spent()))
	if run.Kind.IsLoop() {
		r.Counters = &counters{Round: run.Turn, MaxRounds: run.MaxRounds}
		if streak := run.StreakNow(); run.Loop != "" {
			r.Counters.Failures, r.Counters.FailureCap = &streak.Failures, &streak.Cap
		}
	}
	if run.Claim != "" && !run.Running {
		r.addClaim(run.Claim, result.Count(run.Gate().Cases()).String())
	}
	for _, round := range run.Rounds {
		r.Children = append(r.Children, v.roundRow(run, round))
	}
	if run.Running && run.Turn > len(run.Rounds) {
		r.Children = append(r.Children, roundBegun(run))
	}
	r.Children = append(r.Children, v.findingRows(run.ID, run, run.Findings, true)...)
	if run.Kind == journal.Survey && run.Gaps != nil {
		addSome(r, run.Gaps.Candidates, func(gap result.Gap) { v.addGap(r, run, "gap", gap) })
	}
	addSome(r, run.Notes, func(note string) { r.add("note", note, "", stateNone).Tooltip = note })
	return r
}

// settlement leaves out an apply that was undone.
func (v *view) settlement(run journal.Run) string {
	if v.board.Available(run) {
		return ""
	}
	return string(run.Settled)
}

func (v *view) runState(run journal.Run) state {
	green := run.Outcome == result.OutcomePassed || run.Outcome == result.OutcomeVerified
	switch {
	case run.Running:
		return stateRunning
	case run.Settled == journal.Discarded || run.Settled == journal.Superseded, green && (run.Kind == journal.Survey || run.Kind == journal.Brief):
		return stateNone
	case green && v.board.Available(run):
		return stateAvailable
	case green && run.Claim != "" && len(run.Gate().Red()) > 0:
		return statePartial // Nothing broke, and yet the files are not green.
	}
	return state(cmp.Or(run.Outcome, result.OutcomeError)).unless(!v.board.Holds(run))
}

// runActions lists what can be done about a run, the likeliest first.
func (v *view) runActions(run journal.Run) (actions []action) {
	target := v.target.withRun(run.ID)
	switch {
	case run.Running:
		return []action{commandAction("Cancel "+board.Title(run.Start), commandCancel, target)}
	case v.board.Available(run):
		offer := offerActions(target, run)
		actions = []action{offer[1], offer[0]}
	case run.Change != nil && run.Change.Patch != "" && run.Settled != journal.Discarded:
		actions = []action{commandAction("Show the diff", commandDiff, target)}
	}
	won := slices.ContainsFunc(run.Rounds, func(round journal.Round) bool { return round.Progress })
	if run.Proposal != nil && run.Settled == "" {
		actions = append(actions, proposalActions(target, run)...)
	} else if run.Resumable() && run.Outcome != result.OutcomeReview && won {
		actions = append(actions, commandAction("Go on from its branch", commandResume, target))
	}
	if !run.Crashed {
		actions = append(actions, commandAction("Open the report", commandReport, target))
	}
	if v.board.Available(run) || run.Settled == "" && (run.Branch() != "" || run.Proposal != nil) {
		actions = append(actions, offerActions(target, run)[2])
	}
	if run.Kind.IsLoop() && run.StreakNow().AtCap() {
		if failures, _ := v.store.Failures(run.Loop); failures > 0 {
			actions = append(actions, commandAction("Re-arm loop "+run.Loop, commandRearm, argument{URI: target.URI, Loop: run.Loop}))
		}
	}
	return actions
}

// findingRows leaves out what was dismissed. Only the findings of a run's verdict can be.
func (v *view) findingRows(parent string, run journal.Run, findings []result.Finding, final bool) (rows []*row) {
	for i, finding := range findings {
		if v.board.Dismissed(finding.ID) || len(rows) == shownRows {
			continue
		}
		refused, label := finding.SetAside && run.Kind != journal.Verify, finding.Code
		if refused {
			label += " (refused)"
		}
		r := newRow(parent+"/finding/"+strconv.Itoa(i), "finding", label, strings.TrimPrefix(report.Place(finding.Location)+": "+finding.Message, ": "), stateReview)
		r.Run, r.Tooltip, r.Path, r.Line = run.ID, board.FindingMessage(finding), finding.File, finding.Line
		if v.board.Holds(run) && final && !refused { // Otherwise its line is in a file that the user does not have.
			r.Location = v.lineOf(finding.Location)
		}
		if target := v.target.withRun(run.ID); final && !refused {
			if run.Change != nil && r.Location == nil {
				r.Actions = []action{commandAction("Show the diff", commandDiff, target)} // A click must not dismiss it.
			} else if r.Location == nil {
				r.Actions = []action{commandAction("Open the report", commandReport, target)}
			}
			r.Actions = append(r.Actions, dismissAction(target, run, finding))
		}
		rows = append(rows, r)
	}
	return rows
}

func (v *view) addGap(parent *row, run journal.Run, kind string, gap result.Gap) {
	r := parent.add(kind, gap.Message, report.Place(gap.Location), stateNone)
	r.Tooltip, r.Location = strings.TrimSpace(gap.Message+"\n"+gap.Evidence), v.placeOf(v.board.GapPlace(run.ID, gap))
	if kind == "gap" && r.Location != nil {
		r.Stale = !v.board.Holds(run)
		r.Actions = []action{commandAction("Grow tests for "+gap.File, commandGrow, argument{URI: r.Location.URI})}
	}
}

// add appends a child whose id comes from its place among those of its kind.
func (r *row) add(kind, label, description string, s state) *row {
	count := 0
	for _, other := range r.Children {
		if other.Kind == kind {
			count++
		}
	}
	child := newRow(r.ID+"/"+kind+"/"+strconv.Itoa(count), kind, label, description, s)
	child.Run, r.Children = r.Run, append(r.Children, child)
	return child
}

func addSome[T any](parent *row, items []T, add func(T)) {
	for _, item := range items[:min(len(items), shownRows)] {
		add(item)
	}
	if more := len(items) - shownRows; more > 0 {
		parent.add("note", strconv.Itoa(more)+" more in the report", "", stateNone)
	}
}

func (r *row) addClaim(claim, measured string) {
	const tooltipRunes = 2000
	words := []rune(claim)
	r.add("claim", "Agent said", cmp.Or(board.WithoutBullets(claim), "nothing"), stateNone).Tooltip = string(words[:min(len(words), tooltipRunes)])
	r.add("measured", "Measured", measured, stateNone).Tooltip = measured
}
