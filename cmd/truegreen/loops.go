package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/config"
	"truegreen/loop/report"
)

func init() {
	register(unattended, (*app).loopsCommand)
}

func (a *app) loopsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "loops [QUERY]",
		Short: "List or search the starter loops and your own; show, add, run or re-arm one",
		Args:  cobra.ArbitraryArgs,
		RunE: inProject(func(ctx context.Context, project loop.Project, args []string) error {
			cards, err := project.Loops(ctx, strings.Join(args, " "))
			if err != nil {
				return err
			}
			a.nameDamage(project, cards...)
			return a.print(cards, func(t report.Terminal) { t.Cards(cards) })
		}),
	}
	cmd.AddCommand(
		a.cardCommand("show", "Show a loop's card", loop.Project.Loop, report.Terminal.Card),
		a.cardCommand("add", "Copy a starter into "+config.FileName+", to change or schedule it", loop.Project.AddLoop, func(t report.Terminal, card report.Card) {
			t.Say("Added %s to %s. Run it with `truegreen loops run %[1]s`.", card.Name, config.FileName)
		}),
		a.loopsRunCommand(),
		a.cardCommand("rearm", "Let a loop that stopped at its failure cap run again", loop.Project.Rearm, func(t report.Terminal, card report.Card) {
			t.Say("Re-armed %s: %s.", card.Name, card.Streak)
		}),
	)
	return cmd
}

// cardCommand makes a command that acts on one loop, and answers with its card.
func (a *app) cardCommand(name, short string, do func(loop.Project, context.Context, string) (report.Card, error), draw func(report.Terminal, report.Card)) *cobra.Command {
	return &cobra.Command{
		Use: name + " NAME", Short: short, Args: cobra.ExactArgs(1),
		RunE: inProject(func(ctx context.Context, project loop.Project, args []string) error {
			card, err := do(project, ctx, args[0])
			if err != nil {
				return err
			}
			a.nameDamage(project, card)
			return a.print(card, func(t report.Terminal) { draw(t, card) })
		}),
	}
}

func (a *app) loopsRunCommand() *cobra.Command {
	var request loop.FixRequest
	cmd := &cobra.Command{Use: "run NAME", Short: "Run a loop once. A flag overrides the loop's own setting", Args: cobra.RangeArgs(1, 2)}
	cmd.Flags().BoolVar(&request.Scheduled, "scheduled", false, "for schedulers: mark the run, and skip it if a loop is running on its layer")
	return a.runsLoop(cmd, &request, func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		if len(args) > 1 && !request.Resume {
			return loop.Job{}, loop.Usagef("loops run takes one name; a run's id may follow it only with --resume")
		}
		request.ResumeID = first(args[1:])
		return project.RunLoop(ctx, args[0], request)
	})
}

// nameDamage tells of the history that had to be skipped.
func (a *app) nameDamage(project loop.Project, cards ...report.Card) {
	stderr := report.NewTerminal(a.stderr)
	for _, damage := range project.Store.Damaged() {
		stderr.Say("truegreen: %v", damage)
	}
	for _, card := range cards {
		if card.Damaged != "" {
			stderr.Say("truegreen: %s", card.Damaged)
		}
	}
}
