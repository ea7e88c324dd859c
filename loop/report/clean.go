package report

import (
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Cleaning is what `clean` removed or, in a dry run, would.
type Cleaning struct {
	DryRun  bool             `json:"dry_run"`
	Bytes   int64            `json:"bytes"`
	Removed []journal.Litter `json:"removed"`
	Kept    []Spared         `json:"kept"`
}

// Spared is a run, by its id, or a workspace, by its folder, that cleaning must not touch.
type Spared struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// The reasons for which something is spared.
const (
	StillRunning = "running"
	Locked       = "locked"
	Undiscarded  = "branch"
)

// Add counts something as removed.
func (c *Cleaning) Add(litter journal.Litter) {
	c.Removed, c.Bytes = append(c.Removed, litter), c.Bytes+litter.Bytes
}

// Spare lists what was left for a reason.
func (c *Cleaning) Spare(reason string, names []string) {
	for _, name := range names {
		c.Kept = append(c.Kept, Spared{name, reason})
	}
}

// Cleaning sums up what went, by kind, and what stayed.
func (t Terminal) Cleaning(c Cleaning) {
	switch {
	case len(c.Removed) == 0:
		t.Say("There is nothing to free.")
	case c.DryRun:
		t.Say("This would free %s. Nothing was removed.", size(c.Bytes))
	default:
		t.Say("Freed %s.", size(c.Bytes))
	}
	for _, kind := range [][3]string{
		{"run", "old run", "old runs"}, {"logs", "run's logs", "runs' logs"}, {"mutants", "mutant cache", "mutant caches"}, {"workspace", "workspace", "workspaces"},
	} {
		count, bytes := 0, int64(0)
		for _, litter := range c.Removed {
			if litter.Kind == kind[0] {
				count, bytes = count+1, bytes+litter.Bytes
			}
		}
		if count > 0 {
			t.fact(result.Plural(count, kind[1], kind[2]), size(bytes))
		}
	}
	for _, reason := range [][2]string{
		{StillRunning, "Kept, since they are running"}, {Locked, "Kept, since a run is using them"}, {Undiscarded, "Kept with their branches, until `truegreen discard ID`"},
	} {
		var names []string
		for _, spared := range c.Kept {
			if spared.Reason == reason[0] {
				names = append(names, spared.Name)
			}
		}
		t.fact(reason[1], Few(names))
	}
}
