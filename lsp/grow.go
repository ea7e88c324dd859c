package lsp

import (
	"cmp"
	"errors"
	"slices"

	"truegreen/loop/config"
	"truegreen/loop/report"
	"truegreen/lsp/internal/cli"
)

func (c *invocation) gaps() (string, error) {
	return c.startScoped(cli.Call{Command: "grow", Flags: []string{"--list"}})
}

func (c *invocation) grow() (string, error) {
	if c.Agent == "" && !c.hasTestWriter() {
		writers := slices.DeleteFunc(report.Agents(c.ctx), func(agent report.Agent) bool { return agent.Name == searchAgent })
		if len(writers) == 0 {
			return "", errors.New(`no agent that can write tests was found. Install a coding agent, start Ollama, or set "agent" in ` +
				config.FileName + ". Finding gaps needs none")
		}
		writer, err := choose(c, "Which agent should write the tests?", writers, agentTitle)
		if c.Agent = writer.Name; err != nil {
			return "", err
		}
	}
	return c.startScoped(c.withAgent(cli.Call{Command: "grow"}))
}

// searchAgent only repairs code. It is often the one remembered, since it needs no model.
const searchAgent = "search"

// hasTestWriter is also true where the settings cannot be read, which the command line explains.
func (c *invocation) hasTestWriter() bool {
	settings, loadErr := config.Load(c.project.Root)
	choices, choicesErr := c.project.store.Choices()
	name := cmp.Or(settings.Agent.Name, choices.Agent)
	return loadErr != nil || choicesErr != nil || settings.Agent.Run != "" || settings.Agent.Ollama != nil || name != "" && name != searchAgent
}

func agentTitle(agent report.Agent) string { return agent.Label + ": " + agent.Description }
