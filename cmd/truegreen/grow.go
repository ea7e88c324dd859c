package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/config"
)

func init() {
	register(running, (*app).growCommand)
}

func (a *app) growCommand() *cobra.Command {
	var request loop.GrowRequest
	cmd := &cobra.Command{
		Use:   "grow [LAYER]",
		Short: "Find what the tests miss, and keep only new tests that are proven to catch it",
		Args:  cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.List, "list", false, "list the candidates, and run no agent")
	flags.BoolVar(&request.SkipLive, "skip-live", false, "leave out the checks that need a service or a model")
	flags.DurationVar(&request.MutationBudget, "mutation-budget", 0, fmt.Sprintf("how long to try mutants (default %.0fm)", config.DefaultMutationBudget.Minutes()))
	a.runsLoop(cmd, &request.FixRequest, func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		switch request.Layer = first(args); {
		case flags.Changed("mutation-budget") && request.MutationBudget <= 0:
			return loop.Job{}, loop.Usagef("--mutation-budget is %s; give a time such as 5m, or leave the flag out", request.MutationBudget)
		case request.List && request.DryRun:
			return loop.Job{}, loop.Usagef("--list shows the candidates, and --dry-run the brief for the first; give one of them")
		}
		return project.Grow(ctx, request)
	})
	flags.Lookup("rounds").Usage = fmt.Sprintf("the most turns that the agent gets (default %d)", config.DefaultGrowthRounds)
	flags.Lookup("dry-run").Usage = "show the brief for the first candidate, but run no agent"
	flags.Lookup("file").Usage = "only the gaps of this `file`, or of the code that this test file belongs to"
	flags.Lookup("case").Usage = "only the gaps of the scenario with this `id`, or of the code that this test belongs to"
	flags.Lookup("agent").Usage = strings.Replace(flags.Lookup("agent").Usage, "search, ", "", 1) // It writes no tests.
	flags.Lookup("resume").Hidden, flags.Lookup("batch").Hidden = true, true
	return cmd
}
