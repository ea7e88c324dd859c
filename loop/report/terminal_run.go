package report

import (
	"fmt"
	"os"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// How much of a run a terminal shows. The report has the rest.
const (
	shownFailures = 10
	shownLines    = 12
)

// Summary shows how a run ended, or where it stands.
func (t Terminal) Summary(run journal.Run) {
	if brief := briefText(run); brief != "" {
		t.line(t.paint("", brief))
	} else {
		t.failures(run.Gate().Cases())
	}
	if run.ProposesFailingTest() && len(run.Rounds) > 0 {
		t.failures(run.Rounds[len(run.Rounds)-1].Harm)
	}
	t.growth(run)
	for _, finding := range run.Findings {
		t.finding(finding)
	}
	if run.Claim != "" {
		t.line(t.paint(dim, "Agent said: "), t.paint("", Gist(run.Claim)))
	}
	t.line(t.paint(bold+";"+outcomeColours[run.Outcome], Headline(run)))
	for _, note := range notes(run) {
		t.fact("Note", note)
	}
	t.fact("Rounds", glance(run))
	t.fact("Counters", Counters(run))
	t.fact("Spent", Usage(run.Spent()))
	for _, grade := range run.Grades {
		t.fact(verdictOn(grade))
	}
	t.fact("Checked", checked(run))
	if run.Change != nil && run.Checked != nil {
		t.fact("Holds for", fmt.Sprintf("tree %.12s", run.Change.Tree))
	}
	if run.Settled != journal.Discarded {
		t.fact("Branch", run.Branch())
	}
	t.fact("Since", string(run.Settled))
	if run.Proposal != nil {
		t.fact("Proposed test edits", strings.Join(run.Proposal.Files, ", ")+" ("+run.Proposal.Patch+")")
	}
	if _, err := os.Stat(run.ReportPath()); err == nil { // A run that crashed has none.
		t.fact("Report", run.ReportPath())
	}
	for _, step := range nextSteps(run) {
		t.fact(step[0], step[1])
	}
}

func briefText(run journal.Run) string {
	text, _ := os.ReadFile(run.Brief) // Only a dry run has one.
	return string(text)
}

func (t Terminal) failures(cases []result.Case) {
	failures := result.Filter(result.Own(cases), func(c result.Case) bool { return c.Status == result.Failed })
	for _, c := range failures[:min(len(failures), shownFailures)] {
		t.line(t.paint(red, "FAIL "), t.paint(bold, oneLine(c.Name)), "  ", t.paint("", Place(c.Location)))
		lines := strings.Split(c.Excerpt, "\n")
		if len(lines) > shownLines {
			lines = append(append(lines[:shownLines/2:shownLines/2], "…"), lines[len(lines)-shownLines/2:]...)
		}
		if c.Excerpt != "" {
			t.line("    ", t.paint("", strings.Join(lines, "\n    ")))
		}
		for _, fact := range [][2]string{{"tries", c.Tries.String()}, {"transcript", c.Transcript}} {
			if fact[1] != "" {
				t.line("    ", t.paint(dim, fact[0]+": "+fact[1]))
			}
		}
		if c.Rerun != "" {
			t.line("    ", t.paint(dim, "rerun: "+c.Rerun))
		}
		t.line()
	}
	if more := len(failures) - shownFailures; more > 0 {
		t.line(t.paint(dim, result.Plural(more, "more failure is", "more failures are")+" in the report."), "\n")
	}
}

func (t Terminal) finding(finding result.Finding) {
	label := "FINDING "
	if finding.SetAside {
		label = "REFUSED "
	}
	t.line(t.paint(yellow, label), t.paint(bold, strings.TrimSpace(Place(finding.Location)+"  "+finding.Code)), "  ", t.paint(dim, finding.ID))
	t.line("    ", t.paint("", finding.Message))
	if finding.Old != "" || finding.New != "" {
		t.line("    ", t.paint(red, "old: "+oneLine(finding.Old)))
		t.line("    ", t.paint(green, "new: "+oneLine(finding.New)))
	}
	t.line()
}

// Round shows the agent's claim beside the measurement.
func (t Terminal) Round(round journal.Round) {
	label := fmt.Sprintf("Round %d", round.Number)
	if gap := round.Candidate; gap != nil {
		t.line(t.paint(bold, label), "  Gap: ", t.paint("", oneLine(Place(gap.Location)+": "+gap.Message)))
		label = strings.Repeat(" ", len(label))
	}
	if round.Claim != "" {
		t.line(t.paint(bold, label), "  Agent said: ", t.paint("", Gist(round.Claim)))
		label = strings.Repeat(" ", len(label))
	}
	t.line(t.paint(bold, label), "  Measured: ", t.paint("", strings.ReplaceAll(round.Measured, "\n", "\n"+strings.Repeat(" ", len(label)+2))))
	var findings []string
	for _, finding := range round.Findings {
		findings = append(findings, strings.TrimSpace(finding.Code+" "+Place(finding.Location)))
	}
	for _, fact := range [][2]string{
		{"Turned green", Few(round.Fixed)}, {"Findings", Few(findings)}, {"Set aside", strings.Join(round.SetAside, ", ")},
		{"Criteria", standing(round)}, {"Spent", Usage(round.Usage)},
	} {
		if fact[1] != "" {
			t.line(strings.Repeat(" ", len(label)), "  ", fact[0], ": ", t.paint("", fact[1]))
		}
	}
}

// Show shows a run with its rounds.
func (t Terminal) Show(run journal.Run) {
	t.line(t.paint(dim, "Run "+run.ID+": "+subject(run)))
	for _, round := range run.Rounds {
		t.Round(round)
	}
	t.line()
	t.Summary(run)
}

// Applied says what applying a run's change did, and whether its verdict holds for the result.
func (t Terminal) Applied(run journal.Run, files []string, exact bool) {
	if len(files) == 0 {
		t.Say("Your files already hold the change of run %s.", run.ID)
	} else {
		t.Say("Applied run %s to %s. Nothing was staged or committed.", run.ID, strings.Join(files, ", "))
	}
	if exact {
		t.line("Your files are now the tree that was judged. ", t.paint(outcomeColours[run.Outcome], Headline(run)))
	} else {
		t.Say("Your files hold other edits too, so the result does not carry over; run `truegreen gate`.")
	}
}
