package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
)

func init() {
	register(running, (*app).verifyCommand)
}

func (a *app) verifyCommand() *cobra.Command {
	var request loop.VerifyRequest
	cmd := &cobra.Command{
		Use:   "verify [REF]",
		Short: "Judge your working tree against HEAD, or a branch against its merge base",
		Args:  cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&request.Base, "base", "", "the `ref` that the work branched from")
	cmd.Flags().StringVar(&request.Layer, "layer", "", "run only the layer with this `name`")
	return a.runsJob(a.exporting(cmd), func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		request.Ref = first(args)
		return project.Verify(ctx, request)
	})
}
