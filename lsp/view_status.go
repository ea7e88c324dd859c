package lsp

import (
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

// status is how all the layers stand, in a few words.
type status struct {
	State   state    `json:"state"`
	Text    string   `json:"text"`
	Tooltip string   `json:"tooltip"`
	Run     string   `json:"run,omitempty"`
	Actions []action `json:"actions"`
}

// urgency orders the states that a status can have. The first that applies is shown.
var urgency = []state{stateRunning, stateReview, stateAvailable, stateFailed, stateError, stateStale, statePartial, stateFlaky, statePassed, stateNone}

func (r request) status() (any, error) {
	views, err := r.views()
	if err != nil {
		return nil, err
	}
	return statusOf(views), nil
}

// statusOf sums up a status for each run, offer and layer.
func statusOf(views []*view) status {
	var parts []status
	var tally result.Tally
	var general []action
	stale := false
	for _, v := range views {
		parts = append(parts, v.runStatuses()...)
		if err := v.catalog(v.Root).err; err != nil {
			parts = append(parts, status{State: stateError, Text: "cannot run", Tooltip: v.named(err.Error())})
		}
		for _, name := range v.layerNames() {
			parts = append(parts, v.layerStatus(name))
			if layer := v.board.Layer(name); layer != nil {
				tally, stale = plus(tally, layer.Tally), stale || layer.Stale
			}
		}
		if len(views) == 1 && v.HasRepository() && len(parts) > 0 {
			general = []action{commandAction("Verify my changes against HEAD", commandVerify, v.target), commandAction("New loop...", commandNewLoop, v.target)}
		}
	}
	if len(parts) == 0 {
		return status{State: stateNone, Text: "no tests", Tooltip: "No tests were found."}
	}
	slices.SortStableFunc(parts, func(a, b status) int { return slices.Index(urgency, a.State) - slices.Index(urgency, b.State) })
	sum := status{State: parts[0].State, Text: parts[0].Text, Run: parts[0].Run}
	if (sum.State == statePassed || sum.State == stateFlaky) && parts[len(parts)-1].State == stateNone {
		sum.State = statePartial // Some layer has not run at all.
	}
	if sum.Text == "" {
		sum.Text = tallyText(sum.State, tally, stale)
	}
	var lines []string
	for _, part := range parts {
		lines, sum.Actions = append(lines, part.Tooltip), append(sum.Actions, part.Actions...)
	}
	sum.Tooltip, sum.Actions = strings.Join(lines, "\n"), append(sum.Actions, general...)
	return sum
}

func plus(a, b result.Tally) result.Tally {
	return result.Tally{Passed: a.Passed + b.Passed, Failed: a.Failed + b.Failed, Flaky: a.Flaky + b.Flaky, Skipped: a.Skipped + b.Skipped, NotRun: a.NotRun + b.NotRun}
}

func tallyText(s state, tally result.Tally, stale bool) string {
	if s == stateFailed {
		tally = result.Tally{Failed: tally.Failed, NotRun: tally.NotRun}
	}
	switch {
	case stale:
		return tally.String() + " (stale)"
	case s == statePartial:
		return tally.String() + " (gated in part)"
	}
	return tally.String()
}

func (v *view) runStatuses() (parts []status) {
	for _, run := range v.board.Running {
		run = v.latest(run)
		text := board.Title(run.Start)
		if run.Kind.IsLoop() && run.Turn > 0 {
			text += fmt.Sprintf(": round %d of %d", run.Turn, run.MaxRounds) // A status bar has no room for the failure count.
		} else if run.Progress.Tally != (result.Tally{}) {
			text += ": " + run.Progress.Tally.String()
		}
		parts = append(parts, status{stateRunning, text, v.named(board.Title(run.Start) + ": " + board.Activity(run)), run.ID, v.runActions(run)})
	}
	red := slices.ContainsFunc(v.board.LayerNames(), func(name string) bool { return v.board.Layer(name).Red() })
	for _, run := range v.board.Offers {
		part := status{stateAvailable, board.FixName(run) + " available", v.named(board.Headline(run)), run.ID, v.runActions(run)}
		if run.Outcome == result.OutcomeReview {
			part.State, part.Text = stateReview, "needs your review"
		}
		if red && (run.Kind == journal.Grow || run.Kind == journal.Improve) {
			part.State = stateNone // It repairs nothing, so it must not hide the failures.
		}
		parts = append(parts, part)
	}
	for _, run := range v.board.Suspects {
		if !slices.ContainsFunc(v.board.Offers, func(offer journal.Run) bool { return offer.ID == run.ID }) {
			parts = append(parts, status{stateReview, "a new test fails", v.named(board.Headline(run)), run.ID, v.runActions(run)})
		}
	}
	return parts
}

// layerStatus has no text where the tally says it all.
func (v *view) layerStatus(name string) status {
	layer, target := v.board.Layer(name), v.target.withLayer(name)
	part := status{State: layerState(layer), Actions: []action{commandAction(v.named("Gate layer "+name), commandGate, target)}}
	if layer == nil {
		part.Text, part.Tooltip = "not run yet", v.named(name+": not run yet")
		return part
	}
	part.Tooltip = v.named(strings.Join(append([]string{layer.Summary()}, layer.Problems()...), "\n"))
	if layer.Problem != "" && !layer.Red() {
		part.Text = strings.TrimPrefix(layer.Summary(), "✗ ")
	}
	if fix := commandAction(v.named("Fix every failure in layer "+name), commandFix, target); layer.Red() && layer.Stale {
		part.Actions = append(part.Actions, fix)
	} else if layer.Red() {
		part.Actions = slices.Insert(part.Actions, 0, fix)
	}
	part.Actions = append(part.Actions, commandAction(v.named("Open the report of layer "+name), commandReport, v.target.withRun(layer.Run)))
	return part
}

func layerState(layer *board.Layer) state {
	switch {
	case layer == nil:
		return stateNone
	case layer.Problem == result.CouldNotRun:
		return stateError
	case layer.Red() || layer.Problem != "":
		return stateFailed
	case layer.Stale:
		return stateStale
	case !layer.Green:
		return statePartial
	case layer.Tally.Flaky > 0:
		return stateFlaky
	}
	return statePassed
}
