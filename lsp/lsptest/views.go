package lsptest

import (
	"fmt"
	"slices"
	"strings"
)

// WithViews is the capabilities of a client that also draws views and reviews.
var WithViews = strings.Replace(Capable, `"saveFiles": true`, `"saveFiles": true, "views": true, "review": true`, 1)

// Location is a range in a file.
type Location struct {
	URI   string
	Range Range
}

// RowAction is a command of a view.
type RowAction struct {
	Name string
	Command
}

// Row is one of any view.
type Row struct {
	ID, Kind, Label, Description, Tooltip, State, Run, Status, Path string
	Stale, Unresolved, Partial                                      bool
	Line                                                            int
	Location                                                        *Location
	Actions                                                         []RowAction
	Children                                                        []Row
	Counters                                                        map[string]int
	Failure                                                         *struct {
		Message          string
		Expected, Actual *string
		Location         *Location
		Frames           []struct {
			Label    string
			Location Location
		}
	}
}

// Status is the one for the whole workspace.
type Status struct {
	State, Text, Tooltip, Run string
	Actions                   []RowAction
}

// Change names views to ask for again.
type Change struct {
	Views  []string
	Status Status
}

// Review is a change for a diff view.
type Review struct {
	Title, Description, State, Problem string
	Files                              []struct {
		Path, URI, Change, Old, New string
		Binary, Conflict            bool
	}
	Findings []Row
	Actions  []RowAction
}

// Rows asks for a view, "tests" or "runs".
func (e *Editor) Rows(view string, expand ...string) []Row {
	e.t.Helper()
	var answer struct{ Rows []Row }
	e.Call("truegreen/"+view, map[string]any{"expand": expand}, &answer)
	return answer.Rows
}

// Find follows labels down a view.
func (e *Editor) Find(view string, labels ...string) Row {
	e.t.Helper()
	found := Row{Children: e.Rows(view)}
	for _, label := range labels {
		at := slices.IndexFunc(found.Children, func(r Row) bool { return r.Label == label })
		if at < 0 {
			e.t.Fatalf("%q is not among\n%s", label, Draw(found.Children))
		}
		found = found.Children[at]
	}
	return found
}

// Draw gives a line for each row: "[state] label: description (actions)".
func Draw(rows []Row) string {
	var lines strings.Builder
	for _, r := range rows {
		line := strings.TrimSuffix(fmt.Sprintf("[%s] %s: %s", r.State, r.Label, r.Description), ": ")
		if len(r.Actions) > 0 {
			line += " (" + Names(r.Actions) + ")"
		}
		lines.WriteString(line + "\n")
		for child := range strings.Lines(Draw(r.Children)) {
			lines.WriteString("  " + child)
		}
	}
	return lines.String()
}

// Names joins those of actions.
func Names(actions []RowAction) string {
	var names []string
	for _, action := range actions {
		names = append(names, action.Name)
	}
	return strings.Join(names, " ")
}

// ExpectRows checks rows as Draw gives them.
func (e *Editor) ExpectRows(rows []Row, want string) {
	e.t.Helper()
	if got := Draw(rows); strings.TrimSpace(got) != strings.TrimSpace(want) {
		e.t.Fatalf("the view is\n%swant\n%s", got, strings.TrimSpace(want))
	}
}

// ExpectStatus checks the status, as "state: text".
func (e *Editor) ExpectStatus(want string) {
	e.t.Helper()
	var status Status
	e.Call("truegreen/status", nil, &status)
	if got := status.State + ": " + status.Text; got != want {
		e.t.Fatalf("the status is %q, want %q", got, want)
	}
}

// Do runs the action with a name, and returns the id of its run, or "".
func (e *Editor) Do(actions []RowAction, name string) string {
	e.t.Helper()
	at := slices.IndexFunc(actions, func(a RowAction) bool { return a.Name == name })
	if at < 0 {
		e.t.Fatalf("the actions are %q, want %q", Names(actions), name)
	}
	return e.Execute(actions[at].Command.Command, actions[at].Arguments...)
}

// Follow returns a run's row when it has ended. Its output goes under its id.
func (e *Editor) Follow(run string) (ended Row) {
	e.t.Helper()
	e.Call("truegreen/follow", map[string]string{"run": run, "token": run}, &ended)
	return ended
}

// AwaitReview returns the review that the server showed as its nth, from 1.
func (e *Editor) AwaitReview(nth int) Review {
	e.t.Helper()
	return e.Await("a review", func(seen Seen) bool { return len(seen.Reviews) >= nth }).Reviews[nth-1]
}
