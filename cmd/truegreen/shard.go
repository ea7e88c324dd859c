package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
)

func init() { register(running, (*app).mergeCommand) }

func (a *app) mergeCommand() *cobra.Command {
	var stale bool
	cmd := &cobra.Command{Use: "merge PATH...", Short: "Give one verdict on the shards of a gate, from their files or folders"}
	cmd.Flags().BoolVar(&stale, "stale", false, "keep the result although this checkout is not the tree that the shards ran on")
	return a.exporting(a.runsJob(cmd, func(ctx context.Context, project loop.Project, paths []string) (loop.Job, error) {
		return project.MergeShards(ctx, paths, stale)
	}))
}

// addShardFlags returns the request that the flags fill in.
func addShardFlags(cmd *cobra.Command) *loop.ShardRequest {
	request := &loop.ShardRequest{Program: version}
	cmd.Flags().StringVar(&request.Shard, "shard", "", "run only shard `I/N` of the layer, for truegreen merge")
	cmd.Flags().StringVar(&request.Timings, "timings", "", "balance the shards by this `file`, which they all share")
	cmd.Flags().StringVar(&request.Out, "out", "", "the `file` for the shard's result (default truegreen-shard-LAYER-I-of-N.json)")
	for _, narrower := range []string{"file", "case", "tag", "failed"} {
		cmd.MarkFlagsMutuallyExclusive("shard", narrower)
		cmd.MarkFlagsMutuallyExclusive("save-timings", narrower)
	}
	cmd.MarkFlagsMutuallyExclusive("save-timings", "shard")
	return request
}
