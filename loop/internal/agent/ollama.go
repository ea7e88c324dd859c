package agent

import (
	"context"
	"strings"

	"github.com/ollama/ollama/api"

	"truegreen/loop/config"
	"truegreen/loop/internal/model"
)

const instructions = `You repair a software project so that its failing tests pass. You can see and change it only through the tools.
Read the failing test and the code that it calls, make the smallest correct change with the edit tool, then run the test.
Paths are relative to the project's folder. Do not change tests. When you have finished, reply in plain words with what you changed.`

const growthInstructions = `You add a test to a software project. You can see and change it only through the tools.
Read the code and a test beside it, add one test that asserts on a result with the edit tool, then run that test.
Paths are relative to the project's folder. Change nothing but tests. When you have finished, reply in plain words with what you added.`

// ollama gives a model tools to work in the worktree.
type ollama struct {
	settings config.Ollama
	tools    []string
}

func (o ollama) Name() string { return ollamaName + ":" + o.settings.Model }

// Models lists the Ollama models that an agent talks to.
func Models(a Agent) []config.Ollama {
	if local, ok := a.(ollama); ok {
		return []config.Ollama{local.settings}
	}
	return nil
}

func (o ollama) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, config.DefaultStartTimeout)
	defer cancel()
	_, err := model.Open(ctx, o.settings)
	return err
}

func (o ollama) Work(ctx context.Context, turn Turn) (Reply, error) {
	turn = turn.withDefaults()
	allowed, err := allowedTools(o.tools, turn.Tools)
	if err != nil {
		return Reply{}, err
	} else if allowed == nil {
		allowed = config.AgentTools()
	}
	llm, err := model.Open(ctx, o.settings)
	if err != nil {
		return Reply{}, unlessEnded(ctx, err)
	}
	bench, err := openWorkbench(turn, allowed)
	if err != nil {
		return Reply{}, err
	}
	defer bench.folder.Close()
	task := instructions
	if turn.Growth != nil {
		task = growthInstructions
	}
	talk := &conversation{llm: llm, bench: bench, messages: []api.Message{
		{Role: "system", Content: strings.TrimSpace(task + "\n\n" + o.settings.System)},
		{Role: "user", Content: turn.Brief},
	}}
	stopped, err := talk.hold(ctx)
	switch {
	case ctx.Err() != nil:
		stopped, err = "ran out of time", nil
	case err != nil && bench.edited(): // The edits so far deserve to be measured.
		turn.logf("stopped: %v", err)
		stopped, err = "stopped answering", nil
	case stopped != "":
		talk.askToReport(ctx)
	}
	reply := Reply{Claim: claimOf(talk.report(stopped), turn.Brief)}
	reply.Usage.InputTokens, reply.Usage.OutputTokens = llm.Tokens()
	return reply, err
}
