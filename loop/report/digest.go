package report

import (
	"slices"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Digest is the summary across runs.
type Digest struct {
	Since time.Time `json:"since"`
	// Outcomes counts the runs that have ended, dry runs aside.
	Outcomes  map[result.Outcome]int `json:"outcomes"`
	Verified  []Matter               `json:"verified"`
	Decisions []Matter               `json:"decisions"`
	Failures  []Matter               `json:"failures"`
	Running   []Matter               `json:"running"`
	// Older counts the earlier runs whose work is still neither applied nor discarded.
	Older   int       `json:"older"`
	Flaky   []Flake   `json:"flaky"`
	Cost    Cost      `json:"cost"`
	Damaged []Damaged `json:"damaged"`
	// Schedules holds the scheduled loops with a problem, which may leave no run to tell of.
	Schedules []Schedule `json:"schedules"`

	// checked holds the subjects of the gates and verifications met so far.
	checked map[string]bool
	// sightings holds the statuses that cases have had, tree by tree.
	sightings map[sighting]bool
}

// Matter is a run, or a loop, that the user may want to act on.
type Matter struct {
	Run     string         `json:"run"`
	Subject string         `json:"subject"`
	Outcome result.Outcome `json:"outcome"`
	Reason  string         `json:"reason"`
	Branch  string         `json:"branch,omitempty"`
	// Times counts the runs that failed in this very way. Run is the latest.
	Times int `json:"times,omitempty"`
	// Next lists commands, the likeliest first.
	Next []string `json:"next"`
}

// Damaged is a run whose journal could not be read, or not all of it.
type Damaged struct {
	Run     string `json:"run"`
	Problem string `json:"problem"`
}

// NewDigest returns a digest of no runs.
func NewDigest(since time.Time) *Digest {
	return &Digest{
		Since: since, Outcomes: map[result.Outcome]int{}, Verified: []Matter{}, Decisions: []Matter{}, Failures: []Matter{}, Running: []Matter{},
		Flaky: []Flake{}, Cost: Cost{Agents: []AgentCost{}}, Damaged: []Damaged{}, Schedules: []Schedule{},
		checked: map[string]bool{}, sightings: map[sighting]bool{},
	}
}

// Skip names a run that is left out.
func (d *Digest) Skip(run, problem string) { d.Damaged = append(d.Damaged, Damaged{run, problem}) }

// Add takes in a run. Runs must come newest first.
func (d *Digest) Add(run journal.Run) {
	waits := run.Applicable() || run.Proposal != nil && run.Settled == ""
	if !run.Running && run.Updated.Before(d.Since) {
		if waits {
			d.Older++
		}
		return
	}
	if run.Damaged {
		d.Skip(run.ID, "a damaged line of its journal was skipped")
	}
	d.Cost.add(run)
	d.addFlakes(run)
	matter := matterOf(run)
	if run.Running {
		d.Running = append(d.Running, matter)
		return
	}
	if run.Kind == journal.Brief {
		return
	}
	d.Outcomes[run.Outcome]++
	if run.Settled == journal.Applied && run.Outcome == result.OutcomeVerified && len(run.Gate().Red()) == 0 {
		d.checked[wholeSubject(journal.Gate, run.Layers)] = true // What an earlier gate found has been repaired.
	}
	switch {
	case run.Settled != "" || d.outdated(run):
	case waits && run.Outcome == result.OutcomeVerified:
		d.Verified = append(d.Verified, matter)
	case waits || run.Outcome == result.OutcomeReview:
		d.Decisions = append(d.Decisions, matter)
	case run.Outcome == result.OutcomeFailed || run.Outcome == result.OutcomeError:
		d.addFailure(matter)
	}
}

// outdated reports whether a run only checked the user's files, and a later one has checked the same.
func (d *Digest) outdated(run journal.Run) bool {
	if run.Kind != journal.Gate && run.Kind != journal.Climb && run.Kind != journal.Verify && run.Kind != journal.Survey {
		return false
	}
	later := d.checked[subject(run)] || d.checked[wholeSubject(run.Kind, run.Layers)]
	d.checked[subject(run)] = d.checked[subject(run)] || run.Outcome != result.OutcomeCancelled
	return later
}

func wholeSubject(kind journal.Kind, layers []string) string {
	return subject(journal.Run{Start: journal.Start{Kind: kind, Layers: layers}})
}

func matterOf(run journal.Run) Matter {
	matter := Matter{Run: run.ID, Subject: subject(run), Outcome: run.Outcome, Reason: run.Reason, Branch: run.Branch()}
	if run.Running {
		matter.Reason, matter.Next = run.Step, []string{"truegreen watch " + run.ID}
		return matter
	}
	for _, step := range nextSteps(run) {
		matter.Next = append(matter.Next, step[1])
	}
	// Only what is verified can be applied unread.
	if show := "truegreen show " + run.ID; run.Outcome == result.OutcomeVerified {
		matter.Next = append(matter.Next, show)
	} else {
		matter.Next = slices.Insert(matter.Next, 0, show)
	}
	return matter
}

func (d *Digest) addFailure(matter Matter) {
	same := slices.IndexFunc(d.Failures, func(other Matter) bool { return other.Subject == matter.Subject && other.Reason == matter.Reason })
	if same < 0 {
		same, d.Failures = len(d.Failures), append(d.Failures, matter)
	}
	d.Failures[same].Times++
}
