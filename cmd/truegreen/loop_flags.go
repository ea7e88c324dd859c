package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/config"
)

// runsLoop gives a command the flags of a loop, which fill the request that plan reads.
func (a *app) runsLoop(cmd *cobra.Command, request *loop.FixRequest, plan planner) *cobra.Command {
	addScopeFlags(cmd, &request.Target)
	flags := cmd.Flags()
	addAgentFlags(cmd, &request.Agent, &request.AgentCommand)
	flags.BoolVar(&request.Remember, "remember", false, "use this --agent from now on in this repository")
	flags.IntVar(&request.Rounds, "rounds", 0, fmt.Sprintf("the most turns that the agent gets (default %d)", config.DefaultRounds))
	flags.IntVar(&request.Batch, "batch", 0, fmt.Sprintf("the most failures that one round is asked to repair (default %d)", config.DefaultBatch))
	flags.DurationVar(&request.TimeBudget, "time-budget", 0, "stop the agent once the run has taken this long, such as 2h")
	flags.Float64Var(&request.CostBudget, "cost-budget", 0, "begin no round once the agent has reported this many US `dollars`")
	flags.BoolVar(&request.Resume, "resume", false, "go on from the branch of the run whose ID follows, or of the latest that stopped short")
	flags.BoolVar(&request.DryRun, "dry-run", false, "gate the base and show the brief, but run no agent")
	return a.runsJob(cmd, func(ctx context.Context, project loop.Project, args []string) (loop.Job, error) {
		if err := checkLoopFlags(cmd, *request); err != nil {
			return loop.Job{}, err
		}
		job, err := plan(ctx, project, args)
		if unnamed := new(loop.NoAgentError); errors.As(err, &unnamed) && a.canAsk() {
			if request.Agent, err = a.askForAgent(ctx, unnamed.Choices); err == nil {
				request.Remember = true
				return plan(ctx, project, args)
			}
		}
		return job, err
	})
}

var errTwoAgents = loop.Usagef("--agent and --agent-cmd each name the agent; give one of them")

func addAgentFlags(cmd *cobra.Command, name, command *string) {
	cmd.Flags().StringVar(name, "agent", "", "the agent's `name`: "+strings.Join(config.Agents(), ", ")+" or ollama; add :MODEL to choose its model")
	cmd.Flags().StringVar(command, "agent-cmd", "", "a shell `command` to run as the agent, with the brief on stdin")
}

func checkLoopFlags(cmd *cobra.Command, request loop.FixRequest) error {
	given := cmd.Flags().Changed
	switch {
	case given("rounds") && request.Rounds < 1:
		return loop.Usagef("--rounds is %d; give 1 or more", request.Rounds)
	case given("batch") && request.Batch < 1:
		return loop.Usagef("--batch is %d; give 1 or more", request.Batch)
	case given("time-budget") && request.TimeBudget <= 0:
		return loop.Usagef("--time-budget is %s; give a time such as 90m, or leave the flag out", request.TimeBudget)
	case given("cost-budget") && (math.IsNaN(request.CostBudget) || request.CostBudget <= 0 || request.CostBudget > config.MaxCostBudget):
		return loop.Usagef("--cost-budget is %g; give an amount of US dollars such as 5, or leave the flag out", request.CostBudget)
	case request.Agent != "" && request.AgentCommand != "":
		return errTwoAgents
	case request.Remember && request.Agent == "":
		return loop.Usagef("--remember needs --agent; to keep a command, put \"agent\": {\"run\": ...} in %s", config.FileName)
	}
	return nil
}
