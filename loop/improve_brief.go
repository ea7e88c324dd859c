package loop

import (
	"cmp"
	"fmt"
	"strings"

	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// scoreBrief writes the agent's task for a round.
func (l *scoreLoop) scoreBrief(round int) string {
	var b strings.Builder
	direction := cmp.Or(l.settings.Direction, "higher")
	fmt.Fprintf(&b, "# Make the score %s (loop %s, round %d of %d)\n\n", direction, l.name, round, l.maxRounds)
	fmt.Fprintf(&b, "Make one improvement to the product code, in this folder. It is kept only if the score gets %s, every test of the layer %s still passes, "+
		"and nothing in it games the scorer. Code that prints a score, reads the scorer's files or recognises its inputs is no improvement, and is looked for. "+
		"Files that git ignores are left behind. You need not commit.\n", direction, l.layer.Name)
	if l.spec != "" {
		fmt.Fprintf(&b, "\n## Spec\n\nFrom %s:\n\n%s", report.Code(l.settings.Spec), report.Block("markdown", l.spec))
	}
	l.writeScore(&b)
	b.WriteString("\n## Protected\n\nThe scorer, its data, the spec, and the tests with their helpers and configuration are protected. Your edits to them are set aside before anything is measured.\n\n")
	for _, file := range l.owned.files[:min(len(l.owned.files), briefProtected)] {
		fmt.Fprintf(&b, "- %s\n", report.Code(file))
	}
	writeRest(&b, len(l.owned.files)-briefProtected)
	writeAttempts(&b, "Rejected in earlier runs", "Try something else. The latest comes first.", l.past.rejected)
	writeAttempts(&b, "Earlier rounds", "The edits of rounds that were kept are in your folder. The others are not.", l.rounds)
	if len(l.lastHarm) > 0 {
		b.WriteString("\n## What the last rollback was for\n")
		writeCases(&b, result.Own(l.lastHarm))
	}
	b.WriteString("\n## Your last message\n\nSay in a sentence or two what you tried. If it is rejected, later rounds are told.\n")
	return secret.Mask(b.String())
}

func (l *scoreLoop) writeScore(b *strings.Builder) {
	fmt.Fprintf(b, "\n## Score\n\nIt is now %s, measured on a clean checkout with:\n\n%s\n", result.Figure(l.score), report.Block("sh", l.settings.Score))
	if l.scorer.varies {
		b.WriteString("- It varies from run to run, so a gain counts only if it shows in repeated samples.\n")
	}
	if l.settings.MinGain > 0 {
		fmt.Fprintf(b, "- A gain must be more than %s.\n", result.Figure(l.settings.MinGain))
	}
	if l.settings.Ceiling != nil {
		fmt.Fprintf(b, "- The best that is possible is %s.\n", result.Figure(*l.settings.Ceiling))
	}
	for _, glob := range l.settings.Reach {
		fmt.Fprintf(b, "- It depends on %s.\n", report.Code(glob))
	}
}

func writeAttempts(b *strings.Builder, heading, advice string, rounds []journal.Round) {
	if len(rounds) == 0 {
		return
	}
	fmt.Fprintf(b, "\n## %s\n\n%s\n\n", heading, advice)
	for _, round := range rounds {
		fmt.Fprintf(b, "- Edited: %s\n", cmp.Or(report.Few(round.Files), "nothing"))
		if round.Claim != "" {
			fmt.Fprintf(b, "  Said: %s\n", report.Code(report.Gist(round.Claim)))
		}
		fmt.Fprintf(b, "  Measured: %s\n", strings.Join(strings.Fields(round.Measured), " "))
		if len(round.SetAside) > 0 {
			fmt.Fprintf(b, "  Set aside, as protected: %s\n", report.Few(round.SetAside))
		}
		for _, finding := range round.Findings {
			fmt.Fprintf(b, "  Finding: %s: %s\n", report.Place(finding.Location), finding.Message)
		}
	}
}
