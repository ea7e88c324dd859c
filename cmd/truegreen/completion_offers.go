package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/report"
	"truegreen/loop/result"
	"truegreen/scenarios"
)

// offer is a word that a shell may complete, with a hint to show beside it.
type offer struct{ word, hint string }

// asking is a request for completions. Its sources read files and journals, and run nothing of the project.
type asking struct {
	ctx     context.Context
	project loop.Project
	cmd     *cobra.Command
	args    []string
	typed   string
}

// source has nothing to offer where it meets an error, which the command itself will report.
type source func(asking) []offer

func offering(list source) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		ctx := cmd.Root().Context()
		project, err := loop.Open(ctx, ".")
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		offers := slices.DeleteFunc(list(asking{ctx, project, cmd, args, typed}), func(o offer) bool { return slices.Contains(args, o.word) })
		return matching(offers, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// matching gives each word once, on a line of its own, with no character that a terminal would obey.
func matching(offers []offer, typed string) (lines []string) {
	seen := map[string]bool{"": true}
	for _, o := range offers {
		if seen[o.word] || !strings.HasPrefix(o.word, typed) || strings.ContainsFunc(o.word, unicode.IsControl) {
			continue
		}
		seen[o.word] = true
		hint := strings.FieldsFunc(o.hint, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
		lines = append(lines, strings.TrimSuffix(o.word+"\t"+strings.Join(hint, " "), "\t"))
	}
	return lines
}

func plain(words []string) (offers []offer) {
	for _, word := range words {
		offers = append(offers, offer{word: word})
	}
	return offers
}

func oneOf(words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return matching(plain(words), typed), cobra.ShellCompDirectiveNoFileComp
	}
}

func anyFile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func agentNames(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	const needsModel = "ollama:"
	lines := matching(plain(append(config.Agents(), needsModel)), typed)
	if slices.Equal(lines, []string{needsModel}) {
		return lines, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return lines, cobra.ShellCompDirectiveNoFileComp
}

// layers returns the one that the command line names, or else all.
func (a asking) layers() (layers.Checkout, []layers.Layer) {
	settings, err := config.Load(a.project.Root)
	if err != nil {
		return layers.Checkout{}, nil
	}
	files, _ := a.project.Files(a.ctx) // Without files, the configured layers are still known.
	checkout := layers.Checkout{Root: a.project.Root, Origin: a.project.Root, Files: files}
	all := layers.Resolve(settings, checkout)
	if operand, _ := operandOf(a.cmd); operand == "LAYER" && len(a.args) > 0 {
		if named, err := layers.Named(all, a.args[0]); err == nil {
			return checkout, []layers.Layer{named}
		}
	}
	return checkout, all
}

func layerNames(a asking) (offers []offer) {
	_, all := a.layers()
	for _, layer := range all {
		offers = append(offers, offer{layer.Name, layer.Description})
	}
	return offers
}

// caseIDs takes the cases in the source, and those that only the latest run shows. A word that begins no id may begin a name.
func caseIDs(a asking) []offer {
	checkout, all := a.layers()
	var ids, names []offer
	for _, layer := range all {
		inLayer := func(start journal.Start) bool { return slices.Contains(start.Layers, layer.Name) }
		latest, _ := a.project.Store.Latest(inLayer, func(run journal.Run) bool { return run.Measured != nil })
		cases := layer.LocateAll(checkout)
		if latest.Measured != nil {
			for _, check := range latest.Measured.Gate.Checks {
				if check.Layer == layer.Name {
					cases = append(cases, check.Cases...)
				}
			}
		}
		for _, c := range cases {
			place := report.Place(cmp.Or(c.Declared, c.Location))
			ids, names = append(ids, offer{c.ID, place}), append(names, offer{c.Name, place})
		}
	}
	if matching(ids, a.typed) == nil {
		return names
	}
	return ids
}

func tagNames(a asking) []offer {
	checkout, all := a.layers()
	checks := allChecks(all)
	var tags []string
	for _, file := range checkout.Files {
		if slices.ContainsFunc(checks, func(check layers.Check) bool { return check.Plays() && check.Picks(file) }) {
			data, _ := os.ReadFile(filepath.Join(checkout.Root, file)) // A file that cannot be read has no tags.
			tags = append(tags, scenarios.Describe(file, data).Tags...)
		}
	}
	slices.Sort(tags)
	return plain(tags)
}

func allChecks(all []layers.Layer) (checks []layers.Check) {
	for _, layer := range all {
		checks = append(checks, layer.Checks...)
	}
	return checks
}

func refNames(a asking) []offer {
	refs, _ := a.project.Git().Output(a.ctx, "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	return plain(append([]string{"HEAD"}, strings.Fields(string(refs))...))
}

func loopsFor(command string) source {
	return func(a asking) (offers []offer) {
		cards, _ := a.project.Loops(a.ctx, "")
		for _, card := range cards {
			if card.Starter || command != "loops add" {
				offers = append(offers, offer{card.Name, cmp.Or(card.Title, card.Goal)})
			}
		}
		return offers
	}
}

func scheduledLoops(a asking) (offers []offer) {
	schedules, _, _ := a.project.Schedules(a.ctx, false)
	for _, schedule := range schedules {
		offers = append(offers, offer{schedule.Loop, schedule.Schedule})
	}
	return offers
}

// recent returns the newest runs that fit, among as many as can be read between two keys.
func (a asking) recent(fits func(journal.Run) bool) (runs []journal.Run) {
	const most = 50
	starts := a.project.Store.List()
	for _, start := range starts[:min(most, len(starts))] {
		if run, err := a.project.Store.Read(start.ID); err == nil && fits(run) {
			run.Measured, run.Final = nil, nil
			runs = append(runs, run)
		}
	}
	return runs
}

// runsFor offers the runs that a command can act on.
func runsFor(command string) source {
	switch command {
	case "cancel":
		return runsThat(func(run journal.Run) bool { return run.Running })
	case "apply":
		return runsThat(journal.Run.Applicable)
	case "accept":
		return runsThat(func(run journal.Run) bool { return run.Proposal != nil && run.Settled == "" })
	case "discard":
		return runsThat(func(run journal.Run) bool {
			return isLoop(run) && !run.Running && run.Settled != journal.Discarded && run.Settled != journal.Superseded
		})
	}
	return runsThat(func(journal.Run) bool { return true })
}

func runsThat(fits func(journal.Run) bool) source {
	return func(a asking) (offers []offer) {
		for _, run := range a.recent(fits) {
			offers = append(offers, offer{run.ID, string(run.Kind) + " " + strings.Join(run.Layers, ", ") + ". " + report.Headline(run)})
		}
		return offers
	}
}

func hasFindings(run journal.Run) bool { return len(run.Findings) > 0 }

func findingIDs(a asking) (offers []offer) {
	var findings []result.Finding
	for _, run := range a.recent(func(run journal.Run) bool { return run.Settled == "" }) {
		findings = append(findings, run.Findings...)
	}
	for _, finding := range findings {
		offers = append(offers, offer{finding.ID, finding.Code + " at " + report.Place(finding.Location)})
	}
	return offers
}
