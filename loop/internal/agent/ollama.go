package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ollama/ollama/api"

	"truegreen/loop/config"
	"truegreen/loop/internal/model"
	"truegreen/loop/internal/secret"
)

const (
	maxSteps        = 40
	maxCallsPerStep = 8
	// maxRepeats is how often in a row a model may make the very same calls.
	maxRepeats = 4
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

// conversation is one turn's exchange with the model.
type conversation struct {
	llm      *model.Model
	bench    *workbench
	messages []api.Message
	// last is the latest text that the model wrote.
	last string

	nudged, nudgedToReport bool
	refusals               int
	// checked is the worktree after the latest check.
	checked state
}

// hold lets the model work until the policy accepts its last word. Otherwise it says why the model was stopped.
func (c *conversation) hold(ctx context.Context) (stopped string, err error) {
	repeats, previous := 0, ""
	for step := 1; step <= maxSteps; step++ {
		c.bench.turn.Progress(fmt.Sprintf("step %d: waiting for the model", step))
		switch reply, err := c.ask(ctx, c.bench.tools.Schemas()); {
		case errors.Is(err, model.ErrMalformedCall):
			repeats++
			c.tell(err.Error() + ". Write it again.")
		case err != nil:
			return "", err
		case len(reply.ToolCalls) == 0:
			objection := c.objection(ctx, reply.Content)
			if objection == "" {
				return "", nil
			}
			c.tell(objection)
		default:
			calls := c.answer(ctx, reply.ToolCalls)
			if repeats++; calls != previous {
				repeats, previous = 1, calls
			}
		}
		if repeats >= maxRepeats {
			return "was stopped for repeating itself", nil
		}
	}
	return fmt.Sprintf("used all its %d steps", maxSteps), nil
}

func (c *conversation) ask(ctx context.Context, tools api.Tools) (api.Message, error) {
	leash := model.CallOrReport
	if len(c.messages) == 2 || c.messages[len(c.messages)-1].Content == nudge { // It has yet to look, or to act.
		leash = model.CallOnly
	}
	reply, err := c.llm.Chat(ctx, model.Request{Messages: c.messages, Tools: tools, Leash: leash})
	if err != nil {
		return reply, err
	}
	reply.ToolCalls = reply.ToolCalls[:min(len(reply.ToolCalls), maxCallsPerStep)]
	c.messages = append(c.messages, reply)
	if reply.Content != "" {
		c.last = reply.Content
		c.bench.turn.logf("%s", reply.Content)
	}
	return reply, nil
}

func (c *conversation) tell(text string) {
	text = secret.Mask(text)
	c.bench.turn.logf("< %s", text)
	c.messages = append(c.messages, api.Message{Role: "user", Content: text})
}

// answer carries out the calls, and returns them as text.
func (c *conversation) answer(ctx context.Context, calls []api.ToolCall) string {
	var all strings.Builder
	for _, call := range calls {
		if ctx.Err() != nil {
			break
		}
		written := call.Function.Name + " " + call.Function.Arguments.String()
		all.WriteString(written)
		c.bench.turn.Progress(clip(secret.Mask(written), 100))
		output := model.Shorten(secret.Mask(c.bench.tools.Call(ctx, call.Function)), c.llm.Window()/4)
		c.bench.turn.logf("> %s\n%s", written, output)
		c.messages = append(c.messages, api.Message{Role: "tool", ToolName: call.Function.Name, ToolCallID: call.ID, Content: output})
	}
	return all.String()
}
