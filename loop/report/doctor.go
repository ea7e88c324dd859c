package report

import (
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/guard"
)

// Health is how one thing that doctor looked at stands.
type Health string

// Advice is worth knowing, but keeps no gate from running.
const (
	Fine    Health = "ok"
	Advice  Health = "note"
	Missing Health = "missing"
)

// Diagnosis is what doctor found.
type Diagnosis struct {
	Root      string             `json:"root"`
	Items     []Item             `json:"items"`
	Protected []guard.Protection `json:"protected"`
}

// Item is one thing that doctor looked at.
type Item struct {
	Subject string `json:"subject"`
	Health  Health `json:"status"`
	Detail  string `json:"detail"`
}

// Add appends an item.
func (d *Diagnosis) Add(subject string, health Health, detail string) {
	d.Items = append(d.Items, Item{subject, health, detail})
}

// Healthy reports whether nothing is missing.
func (d *Diagnosis) Healthy() bool {
	return !slices.ContainsFunc(d.Items, func(item Item) bool { return item.Health == Missing })
}

// Diagnosis shows what doctor found.
func (t Terminal) Diagnosis(d Diagnosis) {
	t.line("Project: ", t.paint("", d.Root), "\n")
	for _, item := range d.Items {
		shade := map[Health]colour{Fine: green, Advice: yellow, Missing: red}[item.Health]
		t.line(t.paint(shade, fmt.Sprintf("%-8s", item.Health)), t.paint("", item.Subject+": "+strings.ReplaceAll(item.Detail, "\n", "\n        ")))
	}
	if len(d.Protected) == 0 {
		return
	}
	var rows [][]string
	for _, protection := range d.Protected {
		if protection.Partly {
			protection.Reason = "in part: " + protection.Reason
		}
		rows = append(rows, []string{protection.Path, protection.Reason})
	}
	t.line()
	t.table("PROTECTED\tWHY", rows)
	t.line("\n\"protect\" and \"unprotect\" in truegreen.json correct this list.")
}
