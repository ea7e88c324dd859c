package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/report"
)

func init() { register(followUp, (*app).cleanCommand) }

func (a *app) cleanCommand() *cobra.Command {
	var keep int
	var dryRun bool
	cmd := &cobra.Command{
		Use: "clean", Short: "Free the disk that old runs, logs, caches and idle workspaces take", Args: cobra.NoArgs,
		RunE: inProject(func(ctx context.Context, project loop.Project, _ []string) error {
			done, err := project.Clean(ctx, keep, dryRun)
			if err != nil {
				return err
			}
			return a.print(done, func(t report.Terminal) { t.Cleaning(done) })
		}),
	}
	cmd.Flags().IntVar(&keep, "keep", journal.HistoryRuns, "keep the newest `N` runs of each kind and layer, which hold the cases' history")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would go, and remove nothing")
	return cmd
}
