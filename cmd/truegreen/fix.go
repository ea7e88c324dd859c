package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
)

func init() {
	register(running, (*app).fixCommand)
}

func (a *app) fixCommand() *cobra.Command {
	var request loop.FixRequest
	cmd := &cobra.Command{
		Use:   "fix [LAYER]",
		Short: "Have an agent repair the failing tests in a worktree, and verify its work",
		Args:  cobra.MaximumNArgs(1),
	}
	return a.runsLoop(cmd, &request, func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		if request.Resume {
			request.ResumeID = first(args)
		} else {
			request.Layer = first(args)
		}
		return project.Fix(ctx, request)
	})
}
