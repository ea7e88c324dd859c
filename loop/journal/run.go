package journal

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"truegreen/loop/result"
)

// Settlement is what the user did with a run's change.
type Settlement string

// The settlements. A run is Superseded by a later one that judged its change again.
const (
	Applied    Settlement = "applied"
	Discarded  Settlement = "discarded"
	Superseded Settlement = "superseded"
)

// Run is the events of a journal so far, added up. Its slices and pointers are
// never changed in place, so a copy may be kept and shared.
type Run struct {
	Start
	// Dir is the run's folder, with its report and logs.
	Dir string
	// Running is true until the run ends or crashes. End is empty till then.
	Running, Crashed bool
	// Updated is the time of the latest event.
	Updated  time.Time
	Step     string
	Progress Progress
	// Measured is nil until the user's tree has been gated.
	Measured *Measurement
	// Tested is nil unless a gate failed in the user's checkout.
	Tested *Revision
	// Gaps is nil unless the run looked for some.
	Gaps *Gaps
	// BaseCommit is the commit that a loop started from, and Turn its latest round to begin.
	BaseCommit string
	Turn       int
	Rounds     []Round
	Notes      []string
	End
	Settled Settlement
	// Damaged is true if a line of the journal had to be skipped.
	Damaged bool
	// Skimmed is true if the cases were left out, so that its gates say nothing of what passed.
	Skimmed bool
	// OnEndFailure says how the command that is called after a loop failed.
	OnEndFailure string
}

func (r *Run) apply(event Event) {
	r.Updated = event.Time
	switch {
	case event.Start != nil:
		r.Start, r.Running = *event.Start, true
	case event.Step != "":
		r.Step, r.Progress = event.Step, Progress{}
	case event.Progress != nil:
		r.Progress = *event.Progress
	case event.Measured != nil:
		r.Measured = event.Measured
	case event.Tested != nil:
		r.Tested = event.Tested
	case event.Gaps != nil:
		r.Gaps = event.Gaps
	case event.Base != "":
		r.BaseCommit = cmp.Or(r.BaseCommit, event.Base)
	case event.Turn != 0:
		r.Turn = event.Turn
	case event.Round != nil:
		others := slices.DeleteFunc(slices.Clone(r.Rounds), func(round Round) bool { return round.Number == event.Round.Number })
		r.Rounds, r.Turn = append(others, *event.Round), max(r.Turn, event.Round.Number)
		slices.SortFunc(r.Rounds, func(a, b Round) int { return a.Number - b.Number })
	case event.Note != "":
		r.Notes = append(slices.Clip(r.Notes), event.Note)
	case event.End != nil:
		r.End, r.Running = *event.End, false
	}
}

func (r *Run) crash() {
	r.Running, r.Crashed = false, true
	r.Verdict = result.Verdict{Outcome: result.OutcomeError, Reason: "the run crashed or was killed before it ended; run it again"}
	if r.Kind == Fix {
		r.Reason += ", or go on from its branch with `truegreen fix --resume " + r.ID + "`"
	}
	if r.Step != "" {
		r.Reason += " (last step: " + r.Step + ")"
	}
}

// Skim lets go of the cases of the run's gates.
func (r Run) Skim() Run {
	bare := func(gate result.Gate) result.Gate {
		gate.Checks = slices.Clone(gate.Checks)
		for i := range gate.Checks {
			gate.Checks[i].Cases = nil
		}
		return gate
	}
	if r.Skimmed = true; r.Measured != nil {
		r.Measured = &Measurement{bare(r.Measured.Gate), r.Measured.Fingerprint}
	}
	if r.Final != nil {
		r.Final = new(bare(*r.Final))
	}
	return r
}

// ReportPath is where the Markdown report is, once the run has ended.
func (r Run) ReportPath() string { return filepath.Join(r.Dir, "report.md") }

// TestedObjects is the folder of those git objects of Tested that the repository lacks. It is pruned with the logs.
func (r Run) TestedObjects() string { return filepath.Join(r.Dir, logsFolder, "tested") }

// Gate returns the gate that the outcome rests on: the change's, else the user's tree's.
func (r Run) Gate() result.Gate {
	switch {
	case r.Final != nil:
		return *r.Final
	case r.Measured != nil:
		return r.Measured.Gate
	}
	return result.Gate{}
}

// Spent is what the run's agent reported of its spending so far.
func (r Run) Spent() (spent result.Usage) {
	if r.Usage != spent {
		return r.Usage
	}
	for _, round := range r.Rounds {
		spent = spent.Plus(round.Usage)
	}
	return spent
}

// StreakNow is the count of the run's loop, with the run's own outcome once it has one.
func (r Run) StreakNow() Streak {
	return Streak{Failures: r.Outcome.Streak(r.Streak.Failures), Cap: r.Streak.Cap}
}

// Resumable reports whether a fix loop stopped short of a verified result, and nothing has been done about it.
func (r Run) Resumable() bool {
	return r.Kind == Fix && !r.Running && r.Settled == "" && r.Outcome.ExitCode() != 0
}

// ProposesFailingTest reports whether a growth loop ended at a new test that fails on the code as it is.
func (r Run) ProposesFailingTest() bool { return r.Kind == Grow && r.Proposal != nil }

// Branch is the branch that holds the run's change, or "".
func (r Run) Branch() string {
	if r.Change == nil {
		return ""
	}
	return r.Change.Branch
}

// Applicable reports whether the run has a change that is on offer to the user.
func (r Run) Applicable() bool {
	offered := []result.Outcome{result.OutcomeVerified, result.OutcomePartial, result.OutcomeReview, result.OutcomePassed}
	return r.Branch() != "" && r.Settled == "" && slices.Contains(offered, r.Outcome)
}
