package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"truegreen/loop/result"
)

// Digest shows the summary across runs.
func (t Terminal) Digest(d Digest) {
	t.line(t.paint(bold, "Since "+d.Since.Format("Mon 2 Jan 15:04")+": "+d.tally()))
	t.matters(green, "Verified, and waiting to be applied", d.Verified)
	t.matters(yellow, "Needs a decision", d.Decisions)
	t.matters(red, "Failed, or could not run", d.Failures)
	t.matters(dim, "Still running", d.Running)
	t.section(red, "Schedules with a problem", len(d.Schedules))
	for _, schedule := range d.Schedules {
		t.line("  ", t.paint(bold, oneLine(schedule.Loop)))
		t.problems(schedule.Problems)
	}
	t.section(yellow, "Flaked", len(d.Flaky))
	for _, flake := range d.Flaky {
		t.line("  ", t.paint(bold, oneLine(flake.ID)), t.paint("", strings.TrimRight("  "+Place(flake.Location), " ")+", in "+result.Plural(flake.Runs, "run", "runs")))
		t.commands(flake.Next)
	}
	if d.Cost.Seconds > 0 {
		t.line("\n", t.paint(bold, "Cost"), "\n  ", span(d.Cost.Seconds), " of running")
	}
	for _, agent := range d.Cost.Agents {
		t.line("  ", t.paint("", oneLine(agent.Agent)+": "+agent.spent()))
	}
	t.section(yellow, "Damaged journals", len(d.Damaged))
	for _, damaged := range d.Damaged {
		t.line("  ", t.paint("", oneLine(damaged.Run+": "+damaged.Problem)))
	}
	if d.Older > 0 {
		t.line("\n", result.Plural(d.Older, "earlier run has", "earlier runs have"), " work that is neither applied nor discarded; a longer --since shows it.")
	}
}

func (d Digest) tally() string {
	var parts []string
	total := len(d.Running)
	for _, outcome := range slices.Backward(slices.Sorted(maps.Keys(d.Outcomes))) {
		parts, total = append(parts, fmt.Sprintf("%d %s", d.Outcomes[outcome], outcome)), total+d.Outcomes[outcome]
	}
	if len(d.Running) > 0 {
		parts = append(parts, fmt.Sprintf("%d running", len(d.Running)))
	}
	if total == 0 {
		return "no runs"
	}
	return result.Plural(total, "run", "runs") + " (" + strings.Join(parts, ", ") + ")"
}

func (t Terminal) section(shade colour, heading string, count int) {
	if count > 0 {
		t.line("\n", t.paint(bold+";"+shade, heading))
	}
}

func (t Terminal) matters(shade colour, heading string, matters []Matter) {
	t.section(shade, heading, len(matters))
	for _, matter := range matters {
		text, when := matter.Reason, matter.Run
		if matter.Outcome != "" {
			text = title(matter.Outcome) + ": " + text
		}
		if matter.Times > 1 {
			when += fmt.Sprintf(", the latest of %d alike", matter.Times)
		}
		t.line("  ", t.paint(bold, oneLine(matter.Subject)), "  ", t.paint(dim, when))
		t.line("    ", t.paint("", oneLine(text)))
		t.commands(matter.Next)
	}
}

func (t Terminal) commands(commands []string) {
	for _, command := range commands {
		t.line("    ", t.paint(dim, "$ "), t.paint("", oneLine(command)))
	}
}
