package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ollama/ollama/api"

	"truegreen/loop/internal/model"
	"truegreen/loop/internal/secret"
)

const (
	maxSteps        = 40
	maxCallsPerStep = 8
	// maxRepeats is how often in a row a model may make the very same calls.
	maxRepeats = 4
)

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
	const opening = 2                                                                 // The instructions and the brief.
	if len(c.messages) == opening || c.messages[len(c.messages)-1].Content == nudge { // It has yet to look, or to act.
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
		c.bench.turn.Progress(clip(secret.Mask(written), maxProgressBytes))
		output := model.Shorten(secret.Mask(c.bench.tools.Call(ctx, call.Function)), c.llm.Window()/4)
		c.bench.turn.logf("> %s\n%s", written, output)
		c.messages = append(c.messages, api.Message{Role: "tool", ToolName: call.Function.Name, ToolCallID: call.ID, Content: output})
	}
	return all.String()
}
