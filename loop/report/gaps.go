package report

import (
	"fmt"
	"slices"
	"strconv"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// shownGaps is how many candidates a terminal lists. The report has the rest.
const shownGaps = 30

// Growth is the part of a Document that only surveys and growth loops have.
type Growth struct {
	Candidates []result.Gap `json:"candidates"`
	// Mutants counts them by their fates.
	Mutants map[string]int `json:"mutants,omitempty"`
	Catches []result.Catch `json:"catches"`
}

func growthOf(run journal.Run) *Growth {
	if run.Gaps == nil && run.Kind != journal.Survey && run.Kind != journal.Grow {
		return nil
	}
	growth := &Growth{Candidates: []result.Gap{}, Catches: orEmpty(catches(run))}
	if run.Gaps != nil {
		growth.Candidates, growth.Mutants = orEmpty(run.Gaps.Candidates), run.Gaps.Mutants
	}
	return growth
}

func catches(run journal.Run) (all []result.Catch) {
	for _, round := range run.Rounds {
		all = append(all, round.Catches...)
	}
	return all
}

// growth lists a survey's candidates, or what each test of a growth loop catches.
func (t Terminal) growth(run journal.Run) {
	for _, catch := range catches(run) {
		t.line(t.paint(green, "KEPT "), t.paint(bold, oneLine(catch.Name)), "  ", t.paint("", Place(catch.Declared)))
		t.line("    ", t.paint("", "catches "+oneLine(catch.Fault)), "\n")
	}
	if run.Kind != journal.Survey || run.Gaps == nil {
		return
	}
	gaps := run.Gaps.Candidates
	for i, gap := range gaps[:min(len(gaps), shownGaps)] {
		where := Place(gap.Location)
		if slices.ContainsFunc(gaps, func(other result.Gap) bool {
			return other.Location == gap.Location && other.Message == gap.Message && other.ID != gap.ID
		}) {
			where += ":" + strconv.Itoa(gap.Span.Column)
		}
		t.line(t.paint(dim, fmt.Sprintf("%2d. ", i+1)), t.paint(bold, oneLine(where)), "  ", t.paint("", oneLine(gap.Message)))
		t.line("    ", t.paint(dim, oneLine(gap.Evidence)))
	}
	if more := len(gaps) - shownGaps; more > 0 {
		t.line(t.paint(dim, result.Plural(more, "more is", "more are")+" in the report."))
	}
	if len(gaps) > 0 {
		t.line()
	}
}

func (p *page) catches(run journal.Run) {
	if all := catches(run); all != nil {
		p.heading(2, "What each test catches")
		p.line("| Test | Where | Fails on |\n|---|---|---|")
		for _, catch := range all {
			p.line("| %s | %s | %s |", cell(catch.Name), cell(Place(catch.Declared)), prose(catch.Fault))
		}
	}
}

func (p *page) gaps(run journal.Run) {
	if run.Gaps == nil || len(run.Gaps.Candidates) == 0 {
		return
	}
	p.heading(2, "Candidates")
	p.line("| Rank | Where | Gap | Evidence |\n|---|---|---|---|")
	for i, gap := range run.Gaps.Candidates {
		p.line("| %s | %s | %s | %s |", strconv.Itoa(i+1), cell(Place(gap.Location)), prose(gap.Message), prose(gap.Evidence))
	}
}
