package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

func init() {
	register(followUp, (*app).applyCommand, (*app).acceptCommand, (*app).dismissCommand, (*app).discardCommand)
}

func (a *app) applyCommand() *cobra.Command {
	return runCommand("apply", "Merge a run's fix into your files; the latest loop's by default", "of the fix loop", isLoop, func(ctx context.Context, project loop.Project, run journal.Run) error {
		applied, err := project.Apply(ctx, run)
		said := struct {
			report.Entry
			loop.Applied
			Conflicts []string `json:"conflicts,omitempty"`
		}{Entry: report.EntryOf(run), Applied: applied}
		if conflict := new(repo.ConflictError); errors.As(err, &conflict) {
			said.Conflicts = conflict.Paths
			report.NewTerminal(a.stderr).Say("truegreen: the fix was not applied: %v. Run `truegreen fix` again, or make the edits in %s by hand.", err, run.Change.Patch)
			return errors.Join(a.print(said, func(report.Terminal) {}), exitStatus(1))
		} else if err != nil {
			return err
		}
		said.Settled = journal.Applied
		return a.print(said, func(t report.Terminal) { t.Applied(run, applied.Files, applied.Exact) })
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

func (a *app) discardCommand() *cobra.Command {
	kept := func(run journal.Run) bool {
		return isLoop(run) && run.Settled != journal.Discarded && run.Settled != journal.Superseded
	}
	return runCommand("discard", "Delete a run's branch; by default that of the latest loop not yet discarded", "of the fix loop left", kept, func(ctx context.Context, project loop.Project, run journal.Run) error {
		if err := project.Discard(ctx, run); err != nil {
			return err
		}
		run.Settled = journal.Discarded
		return a.print(report.EntryOf(run), func(t report.Terminal) {
			t.Say("Discarded run %s. Its report and patches stay in %s.", run.ID, run.Dir)
		})
	})
}
