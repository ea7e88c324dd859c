package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/report"
)

func init() {
	register(followUp, (*app).runsCommand, (*app).showCommand, (*app).watchCommand, (*app).cancelCommand)
}

// findRun returns the run with an id or, given none, the latest that fits.
func findRun(project loop.Project, id, fitting string, fits func(journal.Run) bool) (journal.Run, error) {
	if id != "" {
		id, err := project.Store.Resolve(id)
		if err != nil {
			return journal.Run{}, loop.Usagef("%w", err)
		}
		return project.Store.Read(id)
	}
	run, found := project.Store.Latest(nil, fits)
	if !found {
		return run, loop.Usagef("this checkout has no run %s; `truegreen runs` lists what it has", fitting)
	}
	return run, nil
}

// runCommand makes a command that acts on one run.
func runCommand(name, short, fitting string, fits func(journal.Run) bool, do func(context.Context, loop.Project, journal.Run) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " [ID]", Short: short, Args: cobra.MaximumNArgs(1),
		RunE: inProject(func(ctx context.Context, project loop.Project, args []string) error {
			run, err := findRun(project, first(args), fitting, fits)
			if err != nil {
				return err
			}
			return do(ctx, project, run)
		}),
	}
}

func isLoop(run journal.Run) bool { return run.Kind.KeepsBranch() }

func (a *app) runsCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "runs", Short: "List this checkout's runs, newest first", Args: cobra.NoArgs,
		RunE: inProject(func(_ context.Context, project loop.Project, _ []string) error {
			if limit < 0 {
				return loop.Usagef("--limit is %d; give a number of runs, or 0 for all", limit)
			}
			var runs []journal.Run
			entries := []report.Entry{}
			for _, start := range project.Store.List() {
				if len(runs) == limit && limit > 0 {
					break
				}
				run, err := project.Store.Read(start.ID)
				if err != nil {
					report.NewTerminal(a.stderr).Say("truegreen: %v", err)
					continue
				}
				if run.Damaged {
					report.NewTerminal(a.stderr).Say("truegreen: a damaged line in the journal of run %s was skipped", run.ID)
				}
				run.Measured, run.Final = nil, nil // A list does not hold every case of every run in memory.
				runs, entries = append(runs, run), append(entries, report.EntryOf(run))
			}
			a.nameDamage(project)
			for _, damage := range project.Store.DamagedCounts(runs) {
				report.NewTerminal(a.stderr).Say("truegreen: %v", damage)
			}
			return a.print(entries, func(t report.Terminal) { t.Runs(runs) })
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", 0, "list at most this many runs; 0 for all")
	return cmd
}

func (a *app) showCommand() *cobra.Command {
	return a.exporting(runCommand("show", "Show a run; the latest by default", "yet", nil, func(_ context.Context, _ loop.Project, run journal.Run) error {
		return a.conclude(run, 0, func(t report.Terminal) { t.Show(run) })
	}))
}

func (a *app) watchCommand() *cobra.Command {
	return a.exporting(runCommand("watch", "Follow a run to its end, and exit as it does", "yet", nil, func(ctx context.Context, project loop.Project, run journal.Run) error {
		return a.follow(ctx, project, run.ID)
	}))
}

func (a *app) cancelCommand() *cobra.Command {
	running := func(run journal.Run) bool { return run.Running }
	return runCommand("cancel", "Stop a run, and wait until it has stopped", "that is running", running, func(ctx context.Context, project loop.Project, run journal.Run) error {
		if err := project.Store.Cancel(run.ID); err != nil && !errors.Is(err, journal.ErrEnded) {
			return err
		}
		run, err := project.Store.Follow(ctx, run.ID, func(journal.Run, journal.Event) {})
		if err != nil {
			return err
		}
		return a.print(report.DocumentOf(run), func(t report.Terminal) { t.Say("Run %s has ended. %s", run.ID, report.Headline(run)) })
	})
}
