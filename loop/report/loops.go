package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"truegreen/loop/journal"
)

// Card describes a named loop or a starter, as it would run in this project.
type Card struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Goal  string `json:"goal"`
	// Starter is true for a loop that comes with Truegreen, and is not in the configuration.
	Starter bool   `json:"starter"`
	Layer   string `json:"layer"`
	Dir     string `json:"dir"`
	// Grading lists what is measured, and Criteria what a model judges.
	Grading  []string `json:"grading"`
	Criteria []string `json:"criteria,omitempty"`
	Agent    string   `json:"agent,omitempty"`
	// Tools is empty where the agent has all of its own.
	Tools  []string `json:"tools"`
	Rounds int      `json:"rounds"`
	journal.Streak
	// Stopped is true at the cap.
	Stopped  bool           `json:"stopped"`
	Budget   journal.Budget `json:"budget,omitzero"`
	Schedule string         `json:"schedule,omitempty"`
	Last     *Entry         `json:"last,omitempty"`
	// Problem says why the loop cannot run here, and Damaged what of its history was skipped.
	Problem string `json:"problem,omitempty"`
	Damaged string `json:"damaged,omitempty"`
}

// Cards shows a line for each loop.
func (t Terminal) Cards(cards []Card) {
	if len(cards) == 0 {
		t.line("No loop has those words. `truegreen loops` lists them all.")
		return
	}
	var rows [][]string
	for _, card := range cards {
		round, state := 0, "not run yet"
		switch {
		case card.Stopped:
			state = "stopped at its cap"
		case card.Problem != "":
			state = "cannot run here"
		case card.Last != nil:
			state = cmp.Or(string(card.Last.Outcome), "running")
		}
		most := card.Rounds
		if card.Last != nil {
			round, most = card.Last.Round, card.Last.MaxRounds
		}
		if card.Starter {
			state = "starter, " + state
		}
		rows = append(rows, []string{card.Name, cmp.Or(card.Title, "-"), fmt.Sprintf("%d of %d", round, most), fmt.Sprintf("%d of %d", card.Failures, card.Cap), state})
	}
	t.table("LOOP\tTITLE\tROUND\tFAILED IN A ROW\tSTATE", rows)
	t.line("\n`truegreen loops show NAME` gives a loop's card, and `truegreen loops run NAME` runs it.")
}

// Card shows all about one loop.
func (t Terminal) Card(card Card) {
	t.line(t.paint(bold, oneLine(cmp.Or(card.Title, card.Name))))
	t.fact("Name", card.Name)
	t.fact("Goal", oneLine(card.Goal))
	t.fact("Grades itself", "Truegreen runs the tests on a clean checkout: "+strings.Join(card.Grading, "; "))
	for _, criterion := range card.Criteria {
		t.fact("A model grades", oneLine(criterion))
	}
	t.fact("Layer", card.Layer)
	t.fact("Folder", card.Dir)
	t.fact("Rounds", strconv.Itoa(card.Rounds))
	t.fact("Failure cap", card.String())
	t.fact("Agent", card.Agent)
	t.fact("Tools", cmp.Or(strings.Join(card.Tools, ", "), "all that the agent has"))
	t.fact("Budget", Budget(card.Budget))
	t.fact("Schedule", card.Schedule)
	if last := card.Last; last != nil {
		t.fact("Last run", fmt.Sprintf("%s, round %d of %d, %s", last.ID, last.Round, last.MaxRounds, strings.TrimSuffix(cmp.Or(string(last.Outcome), "running")+": "+last.Reason, ": ")))
	}
	switch {
	case card.Problem != "":
		t.fact("Cannot run here", card.Problem)
	case card.Stopped:
		t.fact("Stopped at its cap; re-arm it", "truegreen loops rearm "+card.Name)
	default:
		t.fact("Run it", "truegreen loops run "+card.Name)
	}
	if card.Starter {
		t.fact("Change or schedule it", "truegreen loops add "+card.Name)
	}
}
