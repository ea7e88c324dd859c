package report

import (
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Entry is a run as a list of runs shows it.
type Entry struct {
	ID string `json:"id"`
	// Outcome is empty while Running is true.
	Outcome result.Outcome     `json:"outcome"`
	Reason  string             `json:"reason"`
	Running bool               `json:"running"`
	Kind    journal.Kind       `json:"kind"`
	Layers  []string           `json:"layers"`
	Scope   journal.Scope      `json:"scope,omitzero"`
	Shards  int                `json:"shards,omitempty"`
	Started time.Time          `json:"started"`
	Seconds float64            `json:"seconds"`
	Report  string             `json:"report"`
	Settled journal.Settlement `json:"settled,omitempty"`
	// LoopName is that of a named loop, and Streak its count with this run's outcome.
	LoopName  string `json:"loop,omitempty"`
	Scheduled bool   `json:"scheduled,omitempty"`
	*journal.Streak
	*RoundCounter
	Usage result.Usage `json:"usage,omitzero"`
}

// RoundCounter is a loop's latest round to begin, and the most that it may have.
type RoundCounter struct {
	Round     int `json:"round"`
	MaxRounds int `json:"max_rounds"`
}

// Document is a run as --json prints it.
type Document struct {
	Entry
	*Loop
	Cases    []result.Case      `json:"cases"`
	Checks   []result.Check     `json:"checks"`
	Findings []result.Finding   `json:"findings"`
	Notes    []string           `json:"notes"`
	Checked  []result.Condition `json:"checked,omitempty"`
	Fixed    []string           `json:"fixed,omitempty"`
	Broke    []string           `json:"broke,omitempty"`
	// Claim is what the agent said of the work that a verify judged.
	Claim string `json:"claim,omitempty"`
	*Trees
	*Growth
}

// Loop is the part of a Document that only loops have.
type Loop struct {
	// Branch is empty if no round left a commit.
	Branch   string            `json:"branch"`
	Rounds   []journal.Round   `json:"rounds"`
	Agent    string            `json:"agent,omitempty"`
	Proposal *journal.Proposal `json:"proposal,omitempty"`
	Budget   journal.Budget    `json:"budget,omitzero"`
	Score    *journal.Score    `json:"score,omitempty"`
	// Grades holds the grader's opinions of the change.
	Grades []result.Criterion `json:"grades,omitempty"`
	// Follows is the id of the run that this one resumed, or judged again.
	Follows string `json:"follows,omitempty"`
	// Brief is the text of a dry run's brief.
	Brief string `json:"brief,omitempty"`
}

// Trees names the change that a Document's verdict holds for.
type Trees struct {
	Base   string `json:"base"`
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	Patch  string `json:"patch"`
}

// EntryOf sums a run up.
func EntryOf(run journal.Run) Entry {
	entry := Entry{
		ID: run.ID, Outcome: run.Outcome, Reason: run.Reason, Running: run.Running, Kind: run.Kind, Layers: orEmpty(run.Layers), Scope: run.Scope,
		Shards: run.Shards, Started: run.Started, Seconds: run.Updated.Sub(run.Started).Seconds(), Report: run.ReportPath(), Settled: run.Settled,
		LoopName: run.Loop, Scheduled: run.Scheduled, Usage: run.Spent(),
	}
	if run.Kind.IsLoop() {
		entry.RoundCounter = &RoundCounter{run.Turn, run.MaxRounds}
	}
	if streak := run.StreakNow(); run.Loop != "" && run.Kind.IsLoop() {
		entry.Streak = &streak
	}
	return entry
}

// DocumentOf returns all of a run, with the cases of the gate that its outcome rests on.
func DocumentOf(run journal.Run) Document {
	gate := run.Gate()
	document := Document{
		Entry: EntryOf(run), Cases: orEmpty(gate.Cases()), Checks: []result.Check{}, Findings: orEmpty(run.Findings), Notes: orEmpty(notes(run)),
		Checked: run.Checked, Fixed: run.Fixed, Broke: run.Broke, Claim: run.Claim, Growth: growthOf(run),
	}
	for _, check := range gate.Checks {
		check.Cases = nil
		document.Checks = append(document.Checks, check)
	}
	if run.Kind.KeepsBranch() || run.Kind == journal.Brief {
		document.Loop = &Loop{
			Branch: run.Branch(), Rounds: orEmpty(run.Rounds), Agent: run.Agent, Proposal: run.Proposal, Brief: briefText(run),
			Budget: run.Budget, Score: run.Score, Grades: run.Grades, Follows: run.Follows,
		}
	}
	if change := run.Change; change != nil {
		document.Trees = &Trees{change.Base, change.Commit, change.Tree, change.Patch}
	}
	return document
}

// orEmpty keeps a list from being printed as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
