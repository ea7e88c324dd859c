package loop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"truegreen/loop/internal/agent"
	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/report"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// hopelessMark starts the line with which an agent gives a candidate up.
const hopelessMark = "NO TEST CAN:"

func (g *grower) dryRun(ctx context.Context) (end journal.End, err error) {
	end.Outcome = result.OutcomePassed
	if g.target, err = g.nextGap(ctx); err != nil || g.target == nil {
		end.Reason = g.survey.reason()
		return end, err
	}
	g.desk = g.workplace
	if _, err := g.desk.checkOut(ctx, g.base); err != nil {
		return end, err
	}
	end.Brief, end.Reason = g.journal.Path("brief-1.md"), "dry run: "+g.survey.reason()+"; the brief for the first was written and no agent ran"
	return end, os.WriteFile(end.Brief, []byte(g.brief(1)), 0o600)
}

// brief writes the agent's task for a round. The desk holds the base.
func (g *grower) brief(round int) string {
	at, _ := g.desk.asItIs(context.Background()) // Without its files, the brief only lacks examples.
	var b strings.Builder
	fmt.Fprintf(&b, "# Write a test that catches something (layer %s, round %d of %d)\n\n", g.layer.Name, round, g.maxRounds)
	if g.start.Goal != "" {
		fmt.Fprintf(&b, "Goal: %s\n\n", g.start.Goal)
	}
	b.WriteString("The tests in this folder pass, and have the gap below. Close it with a new test, or by tightening one. You need not commit.\n")
	fmt.Fprintf(&b, "\n## The gap\n\n%s: %s (%s).\n", report.Place(g.target.Location), g.target.Message, g.target.Evidence)
	g.writeGap(&b, at)
	b.WriteString("\n## Where the runner looks\n\n" + strings.Join(g.whereTestsGo(at), "\n\n") + "\n")
	if nearby := g.nearbyTests(at); len(nearby) > 0 {
		fmt.Fprintf(&b, "\nTests that it collects today, to add to or to take as an example: %s.\n", report.Few(nearby))
		if i := slices.IndexFunc(g.evidence.Base.Cases(), func(c result.Case) bool { return c.Declared.File == nearby[0] && c.Rerun != "" }); i >= 0 {
			b.WriteString("One of them runs alone with:\n\n" + report.Block("sh", g.evidence.Base.Cases()[i].Rerun))
		}
	}
	b.WriteString("\n## What is kept\n\nA round is kept only if all of this is measured on a clean checkout:\n\n")
	for i, criterion := range result.Frozen.Criteria() {
		fmt.Fprintf(&b, "%d. %s\n", i+1, criterion.Text)
	}
	b.WriteString("\nAssert on what the code does: a test that reads its source is no proof. New tests that catch nothing are left out. " +
		"If your test is right and fails on today's code, leave it failing: a person then looks at it.\n")
	g.writeCriteria(&b)
	writeRounds(&b, "Earlier rounds", g.rounds)
	if len(g.lastHarm) > 0 && len(g.rounds) > 0 && len(g.rounds[len(g.rounds)-1].Harm) > 0 {
		b.WriteString("\n## What failed in the last round\n")
		writeCases(&b, g.lastHarm)
	}
	b.WriteString("\n## If no test can tell\n\nSome faults change nothing that a caller could see. Then change no file, and in your last message write a line that starts with `" +
		hopelessMark + "`, followed by your reason.\n")
	return secret.Mask(b.String())
}

func (g *grower) writeGap(b *strings.Builder, at place) {
	switch target := g.target; target.Kind {
	case result.Survivor:
		b.WriteString("\nYour test must pass on the code as it is, and fail with this change:\n\n" + report.Block("diff", "-"+target.Old+"\n+"+target.New))
	case result.Unreached:
		b.WriteString("\nYour test must run that code, and fail if it goes wrong in a small way, such as:\n\n")
		for _, m := range target.mutants[:min(len(target.mutants), 5)] {
			fmt.Fprintf(b, "- line %d: %s\n", m.Line, m.Change())
		}
	case result.WrongReply:
		b.WriteString("\nTighten the scenario so that the real target still passes, and so that each of these replies fails:\n\n")
		for _, wrong := range target.wrongs {
			fmt.Fprintf(b, "- %s%s\n", wrong.Name, strings.TrimSuffix(": "+report.Code(wrong.Text), ": "+report.Code("")))
		}
		scenario, _ := os.ReadFile(filepath.Join(at.Root, target.File))
		b.WriteString("\n" + report.Block("json", opening(string(scenario))))
		return
	case result.Unpinned:
		b.WriteString("\nYour test must fail on the code as it was then, and check something that the test below does not.\n")
		writeCases(b, target.bug.Cases[:1])
		var diff string
		for _, change := range target.bug.changes {
			now, _ := g.divider.tree.Read(change.Path)
			if file := g.FromRoot(change.Path); file == target.File {
				diff = udiff.Unified("then/"+file, "now/"+file, string(change.Content), string(now))
			}
		}
		b.WriteString("\nThe code has changed like this since:\n\n" + report.Block("diff", opening(diff)))
		return
	}
	first := g.target.mutants[0]
	if function, ok := first.File.FunctionAt(first.Offset); ok {
		lines := strings.Split(secret.Mask(string(first.File.Source)), "\n") // A key may begin above the lines that are shown.
		from, to := max(function.Line, first.Line-30), min(function.EndLine, first.Line+30, len(lines))
		fmt.Fprintf(b, "\nThe code, from line %d:\n\n%s", from, report.Block(string(first.File.Language), strings.Join(lines[from-1:to], "\n")))
	}
}

// opening masks a text before it cuts it, since half a secret cannot be recognised.
func opening(text string) string {
	const longest = 6000
	text = secret.Mask(text)
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// checksOfTarget lists the checks that could run a test for the round's gap.
func (g *grower) checksOfTarget() []layers.Check {
	fitting := slices.DeleteFunc(slices.Clone(g.layer.Checks), func(check layers.Check) bool {
		if g.target.Kind == result.WrongReply {
			return !check.Plays() || !check.Picks(g.target.File)
		}
		return !g.survey.mayReach(check, g.target.File)
	})
	if len(fitting) == 0 {
		return g.layer.Checks
	}
	return fitting
}

func (g *grower) whereTestsGo(at place) (sentences []string) {
	for _, check := range g.checksOfTarget() {
		if !check.Plays() {
			sentences = append(sentences, "The runner is "+check.Runner.Name()+". "+suite.Where(check.Runner, check.Site(at.Checkout), g.target.File))
			continue
		}
		sentence := "The scenarios that are played are those that fit `" + check.Scenarios + "`, and are not optional."
		if len(check.Tags) > 0 {
			sentence += " They need the tags " + strings.Join(check.Tags, ", ") + "."
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// nearbyTests lists the files of collected tests that belong to the gap's file, or else any.
func (g *grower) nearbyTests(at place) (files []string) {
	var collected []string
	for _, check := range g.checksOfTarget() {
		related, _ := check.Related(at.Checkout, g.target.File)
		for _, c := range g.evidence.Base.Cases() {
			if file := c.Declared.File; c.Check == check.Name && file != "" && !slices.Contains(collected, file) {
				if collected = append(collected, file); slices.Contains(related, file) {
					files = append(files, file)
				}
			}
		}
	}
	if files == nil {
		return collected
	}
	return files
}

// assignTests turns protection around for the agent's tools: the product is off limits, unless tests live in its files.
func (g *grower) assignTests(at place, turn *agent.Turn) {
	turn.Failing, turn.Growth = nil, &agent.Growth{Tests: g.nearbyTests(at), Subject: g.target.File}
	turn.Protected = func(file string) bool {
		return slices.Contains(at.Files, file) && syntax.LanguageOf(file) != syntax.Rust && !g.divider.guard.Protects(g.FromTop(file)) &&
			!slices.Contains(turn.Growth.Tests, file)
	}
	turn.Measure = nil // A new test that fails may be right, so the agent is not told to make it pass.
}
