package report

import (
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Cost is what the runs took. Its usage holds only what agents reported.
type Cost struct {
	Seconds float64 `json:"seconds"`
	result.Usage
	Agents []AgentCost `json:"agents"`
}

// AgentCost is what one agent's rounds took.
type AgentCost struct {
	Agent  string `json:"agent"`
	Rounds int    `json:"rounds"`
	result.Usage
	// These count the rounds for which the agent reported none.
	WithoutTokens int `json:"rounds_without_tokens"`
	WithoutCost   int `json:"rounds_without_cost"`
}

func (c *Cost) add(run journal.Run) {
	c.Seconds += run.Updated.Sub(run.Started).Seconds()
	for _, round := range run.Rounds {
		known := slices.IndexFunc(c.Agents, func(cost AgentCost) bool { return cost.Agent == run.Agent })
		if known < 0 {
			known, c.Agents = len(c.Agents), append(c.Agents, AgentCost{Agent: run.Agent})
		}
		agent := &c.Agents[known]
		agent.Rounds, agent.Usage, c.Usage = agent.Rounds+1, agent.Plus(round.Usage), c.Plus(round.Usage)
		if round.Usage.InputTokens+round.Usage.OutputTokens == 0 {
			agent.WithoutTokens++
		}
		if round.Usage.CostUSD == 0 {
			agent.WithoutCost++
		}
	}
}

// spent never lets silence pass for no cost.
func (a AgentCost) spent() string {
	reported := func(amount, what string, without int) string {
		switch without {
		case 0:
			return amount
		case a.Rounds:
			return "reported no " + what
		}
		return fmt.Sprintf("%s, with none reported for %s", amount, result.Plural(without, "round", "rounds"))
	}
	money := fmt.Sprintf("$%.2f", a.CostUSD)
	if money == "$0.00" {
		money = "under $0.01"
	}
	return strings.Join([]string{
		result.Plural(a.Rounds, "round", "rounds"),
		reported(fmt.Sprintf("%d tokens in and %d out", a.InputTokens, a.OutputTokens), "tokens", a.WithoutTokens),
		reported(money, "cost", a.WithoutCost),
	}, "; ")
}
