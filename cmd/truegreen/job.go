package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/report"
)

// planner turns a command's arguments into a job.
type planner func(ctx context.Context, project loop.Project, args []string) (loop.Job, error)

// runsJob makes a command carry out the job that plan returns.
func (a *app) runsJob(cmd *cobra.Command, plan planner) *cobra.Command {
	a.addDetach(cmd)
	cmd.RunE = inProject(func(ctx context.Context, project loop.Project, args []string) error {
		job, err := plan(ctx, project, args)
		if err != nil {
			return err
		}
		return a.do(ctx, project, job)
	})
	return cmd
}

func (a *app) addDetach(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.detach, "detach", false, "run in the background, and print the run's id")
}

func (a *app) do(ctx context.Context, project loop.Project, job loop.Job) error {
	switch {
	case a.tellID != nil:
		return job.Do(ctx, func(id string, _ bool) { a.tellID(id) })
	case a.detach:
		return a.startDetached(project)
	}
	// The terminal learns of a run from its journal, as every other view does.
	shown := make(chan error, 1)
	var ownID string
	err := job.Do(ctx, func(id string, own bool) {
		followCtx := context.WithoutCancel(ctx) // An interrupted run still has a last event to show.
		switch {
		case own:
			ownID = id
		case job.Scheduled(): // Followers would pile up behind a long run.
			shown <- a.skip(project, id)
			return
		default:
			followCtx = ctx
			_, _ = fmt.Fprintf(a.stderr, "A loop is already running on this layer, so this follows run %s.\n", id)
		}
		go func() { shown <- a.follow(followCtx, project, id) }()
	})
	if err != nil {
		return err
	}
	err = <-shown
	if failure := project.Store.OnEndFailure(ownID); failure != "" {
		report.NewTerminal(a.stderr).Say("truegreen: %s", failure)
	}
	return err
}

// skip tells of the run that a scheduled one gave way to.
func (a *app) skip(project loop.Project, id string) error {
	run, err := project.Store.Read(id)
	if err != nil {
		return err
	}
	return a.print(report.EntryOf(run), func(t report.Terminal) { t.Say("Skipped, because run %s is still at work on this layer.", id) })
}

func (a *app) startDetached(project loop.Project) error {
	id, err := journal.Detach(a.args)
	if err != nil {
		return err
	}
	run, err := project.Store.Read(id)
	if err != nil {
		return err
	}
	return a.print(report.EntryOf(run), func(t report.Terminal) {
		t.Say("Started run %s. Follow it with `truegreen watch %[1]s`.", id)
	})
}

// follow shows a run until it ends, and then its outcome, which becomes the exit code.
func (a *app) follow(ctx context.Context, project loop.Project, id string) error {
	live := report.NewTerminal(a.stderr).Live()
	run, err := project.Store.Follow(ctx, id, live.See)
	live.Close()
	if ctx.Err() != nil {
		return fmt.Errorf("stopped following; run %s goes on until `truegreen cancel %[1]s`: %w", id, ctx.Err())
	} else if err != nil {
		return err
	}
	return a.conclude(run, run.Outcome.ExitCode(), func(t report.Terminal) { t.Summary(run) })
}
