package report

import (
	"context"

	"truegreen/loop/internal/agent"
)

// Agent is one that can work on this machine, as a list of choices shows it.
type Agent struct {
	Name        string `json:"name"`
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Agents lists those that are found. It starts none of them.
func Agents(ctx context.Context) []Agent {
	var agents []Agent
	for _, found := range agent.Found(ctx) {
		agents = append(agents, Agent{found.Name, oneLine(found.Name), oneLine(found.Detail)})
	}
	return agents
}
