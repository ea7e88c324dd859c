package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/internal/agent"
	"truegreen/loop/journal"
)

// AgentChoice is an agent that can work on this machine.
type AgentChoice struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// NoAgentError means that the user has yet to choose an agent.
type NoAgentError struct{ Choices []AgentChoice }

func (e *NoAgentError) Error() string {
	var b strings.Builder
	b.WriteString("no agent is named. Pass --agent NAME or --agent-cmd COMMAND, or set \"agent\" in " + config.FileName + ". Found here:")
	for _, choice := range e.Choices {
		fmt.Fprintf(&b, "\n  %s: %s", choice.Name, choice.Detail)
	}
	return b.String()
}

func foundAgents(ctx context.Context) []AgentChoice {
	var choices []AgentChoice
	for _, found := range agent.Found(ctx) {
		choices = append(choices, AgentChoice{found.Name, found.Detail})
	}
	return choices
}

// chooseAgent takes the request's agent, else the configured one, else the one remembered.
func (p Project) chooseAgent(ctx context.Context, request FixRequest, configured config.Agent) (agent.Agent, error) {
	switch {
	case request.AgentCommand != "":
		return agent.Command(request.AgentCommand), nil
	case request.Agent != "":
		chosen, err := p.namedAgent(request.Agent, configured)
		if err == nil && request.Remember {
			err = p.Store.Choose(func(choices *journal.Choices) { choices.Agent = request.Agent })
		}
		return chosen, err
	case configured.Name != "" || configured.Run != "" || configured.Ollama != nil:
		return agent.New(configured, p.Root)
	}
	choices, err := p.Store.Choices()
	if err != nil {
		return nil, err
	}
	if choices.Agent == "" {
		return nil, UsageError{&NoAgentError{foundAgents(ctx)}}
	}
	return p.namedAgent(choices.Agent, configured)
}

// loopAgent is chooseAgent for a loop. It returns nil where none is named and none would work: in a dry run, or with no layers.
func (p Project) loopAgent(ctx context.Context, s setup, request FixRequest, earlier *journal.Run) (agent.Agent, error) {
	worker, err := p.chooseAgent(ctx, request, s.config.Agent)
	if !errors.As(err, new(*NoAgentError)) {
		return worker, err
	}
	if earlier != nil { // A command is not kept with its run, so only a named agent can be taken up again.
		if same, unknown := p.chooseAgent(ctx, FixRequest{Agent: earlier.Agent}, s.config.Agent); unknown == nil {
			return same, nil
		}
	}
	if request.DryRun || len(s.layers) == 0 {
		return nil, nil
	}
	return nil, err
}

// NoWriterError means that a growth loop's agent cannot write tests. Choices lists those that can.
type NoWriterError struct {
	Agent   string
	Choices []AgentChoice
}

func (e *NoWriterError) Error() string {
	return "the agent " + e.Agent + " only repairs code, and cannot write a test; name another with --agent or --agent-cmd"
}

// testWriter is loopAgent for a growth loop, which takes and offers only agents that can write tests.
func (p Project) testWriter(ctx context.Context, s setup, request FixRequest) (agent.Agent, error) {
	worker, err := p.loopAgent(ctx, s, request, nil)
	unnamed := errors.As(err, new(*NoAgentError))
	if !unnamed && (err != nil || worker == nil || request.DryRun || agent.WritesTests(worker)) {
		return worker, err
	}
	writers := slices.DeleteFunc(foundAgents(ctx), func(choice AgentChoice) bool {
		found, err := p.namedAgent(choice.Name, s.config.Agent)
		return err != nil || !agent.WritesTests(found)
	})
	const none = `no agent that can write tests was found. Install a coding agent, start Ollama, or set "agent" in ` + config.FileName + ". Finding gaps needs none"
	switch {
	case unnamed && len(writers) == 0:
		return nil, Usagef(none)
	case unnamed:
		return nil, UsageError{&NoAgentError{writers}}
	case len(writers) == 0:
		return nil, Usagef("the agent %s only repairs code, and cannot write a test, and "+none, worker.Name())
	}
	return nil, UsageError{&NoWriterError{worker.Name(), writers}}
}

func (p Project) namedAgent(name string, configured config.Agent) (agent.Agent, error) {
	settings, err := agent.Named(name, configured)
	if err != nil {
		return nil, UsageError{err}
	}
	return agent.New(settings, p.Root)
}

// agentReady says why the agent cannot work, before the user has waited for the base's gate.
func (r *run) agentReady(ctx context.Context, worker agent.Agent) error {
	if r.start.Kind == journal.Brief {
		return nil
	}
	if len(agent.Models(worker)) > 0 {
		if err := r.needOllama(ctx); err != nil {
			return err
		}
	}
	return worker.Ready(ctx)
}
