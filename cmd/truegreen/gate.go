package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/report"
)

func init() {
	register(running, (*app).layersCommand, (*app).gateCommand, (*app).climbCommand)
}

func (a *app) layersCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "layers",
		Short: "List the layers, with their usual time and last result",
		Args:  cobra.NoArgs,
		RunE: inProject(func(ctx context.Context, project loop.Project, _ []string) error {
			layers, err := project.Layers(ctx)
			if err != nil {
				return err
			}
			return a.print(layers, func(t report.Terminal) { t.Layers(layers) })
		}),
	}
}

func addScopeFlags(cmd *cobra.Command, target *loop.Target) {
	cmd.Flags().StringVar(&target.File, "file", "", "only the tests in this `file`, or those that belong to it")
	cmd.Flags().StringVar(&target.Case, "case", "", "only the case with this `id` or name")
	cmd.Flags().StringSliceVar(&target.Tags, "tag", nil, "only the scenarios with this `tag`; given again, with all of them")
	cmd.MarkFlagsMutuallyExclusive("tag", "case")
	cmd.MarkFlagsMutuallyExclusive("tag", "file")
}

// addRepeatFlags returns a function that gives what the flags ask for, once they are parsed.
func addRepeatFlags(cmd *cobra.Command) func() (loop.Repeat, error) {
	var repeat loop.Repeat
	flags := cmd.Flags()
	flags.IntVar(&repeat.Times, "repeat", 0, "run each case `N` times")
	flags.Float64Var(&repeat.PassRate, "pass-rate", 0, "the `share` of its repeats that a case must pass, such as 0.8 (default 1, or the check's)")
	return func() (loop.Repeat, error) {
		if flags.Changed("repeat") && repeat.Times < 1 {
			return repeat, loop.Usagef("--repeat is %d; give 1 or more", repeat.Times)
		}
		if sound := repeat.PassRate > 0 && repeat.PassRate <= 1; flags.Changed("pass-rate") && !sound {
			return repeat, loop.Usagef("--pass-rate is %g; give a share above 0 and at most 1, such as 0.8 for 80%%", repeat.PassRate)
		}
		return repeat, nil
	}
}

func (a *app) gateCommand() *cobra.Command {
	var target loop.Target
	cmd := &cobra.Command{
		Use:   "gate [LAYER]",
		Short: "Run a layer in your checkout",
		Args:  cobra.MaximumNArgs(1),
	}
	addScopeFlags(cmd, &target)
	cmd.Flags().BoolVar(&target.Failed, "failed", false, "only the cases that were red last time")
	cmd.MarkFlagsMutuallyExclusive("failed", "case")
	cmd.MarkFlagsMutuallyExclusive("failed", "file")
	cmd.MarkFlagsMutuallyExclusive("failed", "tag")
	repeatAsked := addRepeatFlags(cmd)
	shard := addShardFlags(a.exporting(cmd))
	return a.runsJob(cmd, func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		target.Layer = first(args)
		repeat, err := repeatAsked()
		switch {
		case err != nil:
			return loop.Job{}, err
		case shard.Shard != "":
			shard.Layer, shard.Repeat = target.Layer, repeat
			return project.Shard(ctx, *shard)
		case shard.Timings+shard.Out != "":
			return loop.Job{}, loop.Usagef("--timings and --out belong to a shard; add --shard I/N, or leave them out")
		}
		return project.Gate(ctx, target, repeat)
	})
}

func (a *app) climbCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "climb", Short: "Run the layers in order, until the first that fails", Args: cobra.NoArgs}
	repeatAsked := addRepeatFlags(cmd)
	return a.runsJob(a.exporting(cmd), func(ctx context.Context, project loop.Project, _ []string) (loop.Job, error) {
		repeat, err := repeatAsked()
		if err != nil {
			return loop.Job{}, err
		}
		return project.Climb(ctx, repeat)
	})
}
