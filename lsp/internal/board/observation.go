// Package board decides what an editor shows of a project's runs. It reads no file and knows no protocol.
package board

import (
	"path/filepath"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/text"
)

// State is what is known of a project's runs.
type State struct {
	// Runs are newest first, and Observations oldest first.
	Runs         []journal.Run
	Observations []Observation
	// Surveys are the searches for gaps, oldest first.
	Surveys []Observation
	// Fingerprint is that of the saved files, or "" while it is unknown.
	Fingerprint string
	// Dismissed holds ids of findings, and Retired names of layers that are no longer configured.
	Dismissed, Retired map[string]bool
}

// Observation is what one run found on one tree.
type Observation struct {
	Run         journal.Run
	Gate        result.Gate
	Gaps        []result.Gap
	Fingerprint string
	// Judged is true if the run searched this tree for findings.
	Judged bool
	// Outlines describe the files that the results point into, as they were in that tree.
	Outlines map[string]text.Outline
}

// OnCheckout returns what a run measured on the user's own files.
func OnCheckout(run journal.Run) (Observation, bool) {
	if run.Measured == nil || run.Kind == journal.Accept { // That repeats the measurement of the run that it follows.
		return Observation{}, false
	}
	if run.Skimmed {
		return Observation{}, false // Without its cases it would seem green.
	}
	if run.Follows != "" && run.Measured.Fingerprint == "" {
		return Observation{}, false // It began on another run's tree.
	}
	_, cutShort := run.Measured.Gate.Unfinished()
	seen := Observation{Run: run, Gate: run.Measured.Gate, Fingerprint: run.Measured.Fingerprint}
	seen.Judged = run.Kind == journal.Verify && concluded(run)
	return seen, !cutShort || run.Outcome != result.OutcomeCancelled
}

// OnChange returns what a run measured on a change that the checkout may come to hold.
func OnChange(run journal.Run) (Observation, bool) {
	if run.Final == nil || run.Change == nil || run.Change.Fingerprint == "" || run.Settled == journal.Superseded || !concluded(run) {
		return Observation{}, false
	}
	if run.Measured != nil && run.Measured.Fingerprint == run.Change.Fingerprint {
		return Observation{}, false // The gate on the user's own files says it already.
	}
	return Observation{Run: run, Gate: *run.Final, Fingerprint: run.Change.Fingerprint, Judged: true}, true
}

// OnGaps returns the gaps that a run found in the user's own files.
func OnGaps(run journal.Run) (Observation, bool) {
	if run.Gaps == nil {
		return Observation{}, false
	}
	return Observation{Run: run, Gaps: run.Gaps.Candidates[:min(len(run.Gaps.Candidates), maxMarks)], Fingerprint: run.Gaps.Fingerprint}, true
}

func concluded(run journal.Run) bool {
	return !run.Running && run.Outcome != result.OutcomeCancelled && run.Outcome != result.OutcomeError
}

// Replaces lists the layers of which nothing older shows through the observation.
func (o Observation) Replaces() (layers []string) {
	for _, check := range o.Gate.Checks {
		blocked := func(other result.Check) bool { return other.Layer == check.Layer && other.State == result.CouldNotRun }
		if o.Gate.Whole && !slices.ContainsFunc(o.Gate.Checks, blocked) {
			layers = append(layers, check.Layer)
		}
	}
	return layers
}

// Files lists the files that the observation's marks can point into.
func (o Observation) Files() []string {
	var files []string
	marked := 0
	for _, check := range o.Gate.Checks {
		for _, c := range check.Cases {
			if marks(c) && marked < maxMarks {
				marked++
				files = append(files, locationOf(c).File)
				for _, frame := range c.Frames {
					files = append(files, frame.File)
				}
			}
		}
	}
	for _, gap := range o.Gaps {
		files = append(files, gap.File)
	}
	if o.Judged {
		for _, finding := range o.Run.Findings {
			files = append(files, finding.File)
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return !filepath.IsLocal(file) })
}

// marks reports whether a case is worth a diagnostic. One that was kept from running is not: its cause has one.
func marks(c result.Case) bool {
	return !c.Inherited && (c.Status == result.Failed || c.Status == result.Flaky)
}

func locationOf(c result.Case) result.Location {
	if c.File == "" {
		return c.Declared
	}
	return c.Location
}

func (o *Observation) place(at result.Location) Place {
	return Place{Location: at, Outline: o.Outlines[at.File]}
}
