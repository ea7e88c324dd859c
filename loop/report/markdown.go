package report

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// detailedCases is how many failures get an excerpt in a report. The table has them all.
const detailedCases = 200

type page struct{ bytes.Buffer }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) heading(level int, text string) { p.line("\n%s %s\n", strings.Repeat("#", level), text) }

// fact writes a list item, unless there is nothing to say.
func (p *page) fact(label, value string) {
	if value != "" {
		p.line("- %s: %s", label, value)
	}
}

func codeOrNothing(texts ...string) string {
	var spans []string
	for _, text := range texts {
		if text != "" {
			spans = append(spans, Code(text))
		}
	}
	return strings.Join(spans, ", ")
}

// Markdown returns a run's report.
func Markdown(run journal.Run) []byte {
	var p page
	p.line("# %s\n\n%s\n", title(run.Outcome), prose(run.Reason))
	p.summary(run)
	p.glance(run)
	p.catches(run)
	if run.Claim != "" {
		p.heading(2, "Claim and measurement")
		p.line("The agent said:\n\n%s\nMeasured: %s", Block("text", run.Claim), prose(run.Reason))
	}
	if len(run.Notes) > 0 {
		p.heading(2, "Notes")
		for _, note := range run.Notes {
			p.line("- %s", prose(note))
		}
	}
	if len(run.Findings) > 0 {
		p.heading(2, "Findings")
		p.findings(run.Findings)
	}
	if run.Proposal != nil {
		p.heading(2, "Proposal")
		if run.ProposesFailingTest() {
			p.line("These tests fail on the code as it is. Either they or the code are wrong, and a person decides which.\n")
		} else {
			p.line("These test edits were set aside. They weaken nothing that Truegreen can see, and a person decides on them.\n")
		}
		p.fact("Files", codeOrNothing(run.Proposal.Files...))
		p.fact("Patch", Code(run.Proposal.Patch))
	}
	for _, round := range run.Rounds {
		p.round(round)
	}
	p.gaps(run)
	if run.Final != nil {
		p.gate("Results on the change", *run.Final)
	}
	switch {
	case run.Measured == nil || run.Kind == journal.Verify:
	case run.Kind == journal.Gate || run.Kind == journal.Climb:
		p.gate("Results", run.Measured.Gate)
	default:
		p.gate("Results on the base", run.Measured.Gate)
	}
	return p.Bytes()
}

func (p *page) summary(run journal.Run) {
	p.fact("Run", Code(run.ID)+", "+prose(subject(run)))
	p.fact("Started", run.Started.Format(time.RFC3339)+", and took "+span(run.Updated.Sub(run.Started).Seconds()))
	if run.Shards > 0 {
		p.fact("Merged from", result.Plural(run.Shards, "shard", "shards"))
	}
	p.fact("Agent", codeOrNothing(run.Agent))
	p.fact("Counters", Counters(run))
	p.fact("Budget", Budget(run.Budget))
	p.fact("Spent", Usage(run.Spent()))
	p.fact("Brief", codeOrNothing(run.Brief))
	p.criteria(run.Grades)
	if change := run.Change; change != nil {
		p.fact("Branch", codeOrNothing(change.Branch))
		p.fact("Holds for", fmt.Sprintf("tree %s of commit %s, on base %s", Code(change.Tree), Code(change.Commit), Code(change.Base)))
		p.fact("Patch", codeOrNothing(change.Patch))
	}
	p.fact("Checked", checked(run))
	p.fact("Fixed", codeOrNothing(run.Fixed...))
	p.fact("Broke", codeOrNothing(run.Broke...))
	for _, step := range nextSteps(run) {
		p.fact(step[0], Code(step[1]))
	}
	if run.Outcome == result.OutcomeVerified {
		p.line("\nVerified means that these checks passed, not that the code is correct.")
	}
}

func (p *page) criteria(criteria []result.Criterion) {
	for _, criterion := range criteria {
		label, text := verdictOn(criterion)
		p.fact(label, prose(text))
	}
}

func (p *page) findings(findings []result.Finding) {
	for _, finding := range findings {
		label := ""
		if finding.SetAside {
			label = "Refused and set aside. "
		}
		p.line("- %s: %s%s", codeOrNothing(Place(finding.Location), finding.Code, finding.ID), label, prose(finding.Message))
		if finding.Old != "" || finding.New != "" {
			p.line("\n  | Old | New |\n  |---|---|\n  | %s | %s |\n", cell(finding.Old), cell(finding.New))
		}
	}
}

// cell is code in a table, where a bar ends the cell even inside a code span.
func cell(text string) string { return strings.ReplaceAll(codeOrNothing(text), "|", `\|`) }

func (p *page) round(round journal.Round) {
	p.heading(2, fmt.Sprintf("Round %d: %s", round.Number, fateOf(round)))
	if gap := round.Candidate; gap != nil {
		p.fact("Gap", Code(Place(gap.Location))+": "+prose(gap.Message))
	}
	p.fact("Measured", prose(round.Measured))
	p.fact("Criteria", standing(round))
	p.criteria(round.Criteria)
	p.fact("Spent", Usage(round.Usage))
	p.fact("Asked for", codeOrNothing(round.Batch...))
	p.fact("Commit", codeOrNothing(round.Commit))
	p.fact("Edited", codeOrNothing(round.Files...))
	p.fact("Set aside", codeOrNothing(round.SetAside...))
	p.fact("Turned green", codeOrNothing(round.Fixed...))
	p.fact("Broke", codeOrNothing(round.Broke...))
	p.fact("Disputed", codeOrNothing(round.Disputed...))
	p.fact("Brief, log and patch", codeOrNothing(round.Brief, round.Log, round.Patch))
	p.findings(round.Findings)
	if round.Claim != "" {
		p.line("\nThe agent said:\n\n%s", strings.TrimSuffix(Block("text", round.Claim), "\n"))
	}
	p.failures(round.Harm)
}

func (p *page) gate(heading string, gate result.Gate) {
	p.heading(2, heading)
	if !gate.Whole {
		p.line("Only part of the layer was run.")
	}
	for _, check := range gate.Checks {
		p.heading(3, fmt.Sprintf("Check %s of layer %s", Code(check.Name), Code(check.Layer)))
		p.fact("Result", fmt.Sprintf("%s; %s, exit code %d, %s", result.Count(check.Cases), check.State, check.ExitCode, span(check.Seconds)))
		p.fact("Problem", prose(check.Reason))
		p.fact("Command", codeOrNothing(check.Command))
		p.fact("Log", codeOrNothing(check.Log))
		p.failures(check.Cases)
		if len(check.Cases) > 0 {
			p.line("\n| Status | Case | Where |\n|---|---|---|")
		}
		for _, c := range check.Cases {
			p.line("| %s | %s | %s |", c.Status, cell(c.ID), cell(Place(c.Location)))
		}
	}
}

func (p *page) failures(cases []result.Case) {
	failures := result.Filter(result.Own(cases), func(c result.Case) bool { return c.Status == result.Failed || c.Status == result.Flaky })
	for _, c := range failures[:min(len(failures), detailedCases)] {
		p.heading(4, fmt.Sprintf("%s: %s", c.Status, Code(c.ID)))
		p.fact("At", codeOrNothing(Place(c.Location)))
		p.fact("Tries", c.Tries.String())
		p.fact("Transcript", codeOrNothing(c.Transcript))
		for _, frame := range c.Frames {
			p.fact("Through", codeOrNothing(Place(frame.Location), frame.Label))
		}
		if c.Excerpt != "" {
			p.WriteString("\n" + Block("text", c.Excerpt))
		}
		if c.Rerun != "" {
			p.WriteString("\nRerun it:\n\n" + Block("sh", c.Rerun))
		}
	}
}
