package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

func init() {
	register(running, (*app).verifyCommand)
	register(followUp, (*app).acceptCommand, (*app).dismissCommand)
}

func (a *app) verifyCommand() *cobra.Command {
	var request loop.VerifyRequest
	cmd := &cobra.Command{
		Use:     "verify [REF]",
		Short:   "Judge your working tree against HEAD, or a branch against its merge base",
		Example: "  truegreen verify\n  truegreen verify --base origin/main HEAD\n  truegreen verify --base origin/main HEAD --github --sarif truegreen.sarif",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&request.Base, "base", "", "the `ref` that the work branched from")
	cmd.Flags().StringVar(&request.Layer, "layer", "", "run only the layer with this `name`")
	return a.runsJob(a.exporting(cmd), func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		request.Ref = first(args)
		return project.Verify(ctx, request)
	})
}

func (a *app) acceptCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "accept [ID]", Short: "Accept a run's proposed test edits, and verify again", Args: cobra.MaximumNArgs(1)}
	return a.runsJob(cmd, func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		run, err := findRun(project, first(args), "with a proposal", func(run journal.Run) bool { return run.Proposal != nil })
		if err != nil {
			return loop.Job{}, err
		}
		return project.Accept(ctx, run)
	})
}

func (a *app) dismissCommand() *cobra.Command {
	var runID string
	cmd := &cobra.Command{
		Use:   "dismiss FINDING...",
		Short: "Dismiss findings for good, and verify again",
		RunE: inProject(func(ctx context.Context, project loop.Project, ids []string) error {
			if len(ids) == 0 {
				return loop.Usagef("name a finding to dismiss; `truegreen show` lists their ids")
			}
			run, err := findRun(project, runID, "with the finding "+ids[0], func(run journal.Run) bool {
				return slices.ContainsFunc(run.Findings, func(finding result.Finding) bool { return finding.ID == ids[0] })
			})
			if err != nil {
				return err
			}
			job, again, err := project.Dismiss(ctx, run, ids)
			if err != nil {
				return err
			}
			if again {
				return a.do(ctx, project, job)
			}
			return a.print(report.EntryOf(run), func(t report.Terminal) { t.Say("Dismissed. Run %s has no change left to verify again.", run.ID) })
		}),
	}
	cmd.Flags().StringVar(&runID, "run", "", "the `id` of the run to verify again; by default the latest with the finding")
	a.addDetach(cmd)
	return cmd
}
