package report

import (
	"fmt"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// meter draws the criteria that a round met: "●●○".
func meter(round journal.Round) string {
	unmet := len(result.Unmet(round.Criteria))
	return strings.Repeat("●", len(round.Criteria)-unmet) + strings.Repeat("○", unmet)
}

// gain is "+1" for a round that made progress.
func gain(round journal.Round) string {
	if round.Progress {
		return "+1"
	}
	return ""
}

func fateOf(round journal.Round) string { return strings.ReplaceAll(string(round.Fate), "-", " ") }

// glance gives all rounds on one line, where there are several: "1 ●●○ +1, 2 ●○○ rolled back".
func glance(run journal.Run) string {
	if len(run.Rounds) < 2 {
		return ""
	}
	var rounds []string
	for _, round := range run.Rounds {
		mark := gain(round)
		if mark == "" {
			mark = fateOf(round)
		}
		rounds = append(rounds, strings.Join(strings.Fields(fmt.Sprintln(round.Number, meter(round), mark)), " "))
	}
	return strings.Join(rounds, ", ")
}

func (p *page) glance(run journal.Run) {
	if len(run.Rounds) == 0 {
		return
	}
	p.heading(2, "Progress")
	p.line("| Round | Criteria met | Progress | Fate | Agent said | Measured |\n|---|---|---|---|---|---|")
	for _, round := range run.Rounds {
		p.line("| %d | %s | %s | %s | %s | %s |", round.Number, meter(round), gain(round), fateOf(round), prose(Gist(round.Claim)), prose(round.Measured))
	}
}
