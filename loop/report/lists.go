package report

import (
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Layer is a layer with what earlier runs say of it.
type Layer struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Checks      []string `json:"checks"`
	// Seconds is the median time of its latest whole gates, or 0 before the first.
	Seconds float64     `json:"seconds,omitempty"`
	Last    *LastResult `json:"last,omitempty"`
}

// LastResult is a layer's latest result. It is stale if the files have changed since.
type LastResult struct {
	Run     string         `json:"run"`
	Outcome result.Outcome `json:"outcome"`
	Reason  string         `json:"reason"`
	Stale   bool           `json:"stale"`
}

// Layers shows the layers in order.
func (t Terminal) Layers(layers []Layer) {
	if len(layers) == 0 {
		t.line("No layers: no test suite was found. Name your own command under \"layers\" in truegreen.json, which `truegreen init` writes if it is missing.")
		return
	}
	var rows [][]string
	for _, layer := range layers {
		estimate, last := "-", "not run yet"
		if layer.Seconds > 0 {
			estimate = "~" + span(layer.Seconds)
		}
		if layer.Last != nil {
			if last = string(layer.Last.Outcome); layer.Last.Stale {
				last += " (stale)"
			}
		}
		rows = append(rows, []string{layer.Name, estimate, last, strings.Join(layer.Checks, ", ")})
	}
	t.table("LAYER\tTIME\tLAST RESULT\tCHECKS", rows)
}

// Runs shows a line for each run.
func (t Terminal) Runs(runs []journal.Run) {
	if len(runs) == 0 {
		t.line("No runs yet. Start with `truegreen gate`.")
		return
	}
	var rows [][]string
	for _, run := range runs {
		headline := []rune(Headline(run))
		if run.Settled != "" {
			headline = append([]rune("("+run.Settled+") "), headline...)
		}
		if len(headline) > 90 {
			headline = append(headline[:89], '…')
		}
		rows = append(rows, []string{run.ID, subject(run), string(headline)})
	}
	t.table("RUN\tWHAT\tRESULT", rows)
}
