package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/report"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/change"
	"truegreen/lsp/internal/text"
)

// methodShowReview asks the client to open a review in its own diff view.
const methodShowReview = "truegreen/showReview"

// review is a run's change, one of its rounds or its proposal, for a diff view.
type review struct {
	ID          string       `json:"id"`
	Run         string       `json:"run"`
	Title       string       `json:"title"`
	Description string       `json:"description"`
	State       state        `json:"state"`
	Problem     string       `json:"problem,omitempty"`
	Files       []reviewFile `json:"files"`
	Findings    []*row       `json:"findings"`
	Actions     []action     `json:"actions"`
}

type reviewFile struct {
	change.File
	URI      string `json:"uri"`
	Conflict bool   `json:"conflict,omitempty"`
}

func (r request) review() (any, error) {
	if _, err := r.view(); err != nil {
		return nil, err
	}
	run, err := r.findChange()
	if err != nil {
		return nil, err
	}
	return r.reviewOf(run)
}

func (c *invocation) diff() (string, error) {
	run, err := c.findChange()
	if err != nil {
		return "", err
	}
	if c.can.Review {
		return run.ID, c.showReview(run)
	}
	c.show("diff", c.patchOf(run))
	return run.ID, nil
}

func (c *invocation) showReview(run journal.Run) error {
	shown, err := c.reviewOf(run)
	if err != nil {
		return err
	}
	return c.conn.Notify(c.ctx, methodShowReview, encode(shown))
}

// findChange returns a run that has the part that the argument asks for.
func (c *invocation) findChange() (journal.Run, error) {
	find, has := c.findOffer, func(run journal.Run) bool { return c.patchOf(run) != "" }
	if c.Proposal || c.Round != 0 {
		find = c.findRun
	}
	run, err := find("no run has a change to show", has)
	if err == nil && !has(run) {
		err = fmt.Errorf("run %s has no such change to show", run.ID)
	}
	return run, err
}

func (c *invocation) roundOf(run journal.Run) journal.Round {
	if at := slices.IndexFunc(run.Rounds, func(round journal.Round) bool { return round.Number == c.Round }); at >= 0 {
		return run.Rounds[at]
	}
	return journal.Round{}
}

// wantsProposal is also true where the proposal is all that a run has.
func (c *invocation) wantsProposal(run journal.Run) bool { return c.Proposal || run.Change == nil }

func (c *invocation) patchOf(run journal.Run) string {
	switch {
	case c.Round != 0:
		patch := c.roundOf(run).Patch
		if !within(run.Dir, filepath.Clean(patch)) {
			return "" // An agent can add a round to a journal.
		}
		return patch
	case c.wantsProposal(run):
		return valueOf(run.Proposal).Patch
	}
	return run.Change.Patch
}

func (c *invocation) reviewOf(run journal.Run) (review, error) {
	v, err := c.project.settledView(c.ctx)
	if err != nil {
		return review{}, err
	}
	shown := review{ID: run.ID, Run: run.ID, Description: board.Description(run), State: v.runState(run), Actions: v.runActions(run)}
	var files []change.File
	var conflicts []string
	switch {
	case c.Round != 0:
		round := c.roundOf(run)
		r := v.roundRow(run, round)
		shown.ID, shown.Title, shown.Description, shown.State = r.ID, r.Label, r.Description+"\n"+r.Tooltip, r.State
		shown.Findings = v.findingRows(r.ID, run, round.Findings, false)
		shown.Actions = only(shown.Actions, commandDiff, commandReport) // Apply takes the whole change, which this is not.
		files, err = change.OfPatch(c.ctx, v.Project, text.Read(round.Patch))
		for i, file := range files { // What is on offer to apply is shown exactly. This is not.
			files[i].Old, files[i].New = report.Masked(file.Old), report.Masked(file.New)
		}
	case c.wantsProposal(run):
		shown.ID, shown.Title, shown.State = run.ID+"/proposal", "Proposed test edits", stateReview
		if run.Kind == journal.Grow {
			shown.Title = "New test that fails"
		} else { // The run's verdict is about the change without them.
			shown.Description = "These edits to tests were set aside, and are not verified. Accepting adds them to the fix, and verifies again."
		}
		shown.Actions = without(only(shown.Actions, commandAccept, commandResume, commandDiff, commandReport, commandDiscard), true)
		files, err = change.OfPatch(c.ctx, v.Project, text.Read(run.Proposal.Patch))
	default:
		name := board.FixName(run)
		shown.Title, shown.Actions = strings.ToUpper(name[:1])+name[1:], without(shown.Actions, false)
		shown.Findings = v.findingRows(run.ID, run, run.Findings, true)
		files, err = change.Between(c.ctx, v.Project, run.Change.Base, run.Change.Commit)
		if v.board.Available(run) {
			conflicts, shown.Problem = c.obstacles(run)
		}
	}
	if err != nil {
		return review{}, fmt.Errorf("cannot read the change of run %s (%w); its patch is %s", run.ID, err, c.patchOf(run))
	}
	for _, file := range files {
		one := reviewFile{file, string(c.uriOf(filepath.Join(v.Top, file.Path))), slices.Contains(conflicts, file.Path)}
		one.Path = v.FromRoot(file.Path)
		shown.Files = append(shown.Files, one)
	}
	for _, finding := range shown.Findings {
		finding.Actions = only(finding.Actions, commandDismiss)
	}
	return shown, nil
}

// obstacles tries the merge that applying would make, and writes nothing.
func (c *invocation) obstacles(run journal.Run) (conflicts []string, problem string) {
	_, buffers := c.buffers()
	_, err := c.project.Merge(c.ctx, run.Change.Base, run.Change.Commit, buffers)
	if err == nil {
		return nil, ""
	}
	conflict, _ := errors.AsType[*repo.ConflictError](err)
	return cmp.Or(conflict, &repo.ConflictError{}).Paths, "It cannot be applied: " + err.Error() + "."
}

func only(actions []action, commands ...string) []action {
	return slices.DeleteFunc(actions, func(a action) bool { return !slices.Contains(commands, a.command) })
}

// without drops the action that shows the proposal, or the one that shows the change.
func without(actions []action, proposal bool) []action {
	return slices.DeleteFunc(actions, func(a action) bool { return a.command == commandDiff && a.argument.Proposal == proposal })
}
