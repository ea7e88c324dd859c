package config

import (
	"strconv"

	"truegreen/scenarios/jsondoc"
)

// The limits of a loop that sets none.
const (
	DefaultFailureCap = 3
	DefaultBatch      = 20
)

// MaxCostBudget bounds a budget in US dollars.
const MaxCostBudget = 1e6

// Loop is a named fix loop or, with Score or Grow, a score loop or a growth loop.
type Loop struct {
	Title string `json:"title,omitempty"`
	Goal  string `json:"goal,omitempty"`
	Layer string `json:"layer,omitempty"`
	// Suite is a stack. It and Dir narrow the loop to some of the layer's tests.
	Suite      string   `json:"suite,omitempty"`
	Dir        string   `json:"dir,omitempty"`
	Criteria   []string `json:"criteria,omitempty"`
	Agent      Agent    `json:"agent,omitzero"`
	Tools      []string `json:"tools,omitempty"`
	Rounds     int      `json:"rounds,omitempty"`
	FailureCap int      `json:"failure_cap,omitempty"`
	Batch      int      `json:"batch,omitempty"`
	TimeBudget Duration `json:"time_budget,omitempty"`
	CostBudget float64  `json:"cost_budget,omitempty"`
	Schedule   string   `json:"schedule,omitempty"`
	Grow       *Growth  `json:"grow,omitempty"`
	Scoring
}

func loopShape() *jsondoc.Shape {
	dollars := &jsondoc.Shape{Kind: jsondoc.Number, Bounds: &jsondoc.Bounds{AboveMin: true, Max: MaxCostBudget}, Example: "5"}
	return jsondoc.Record(append([]jsondoc.Field{
		key("title", text, "What `truegreen loops` calls it."),
		key("goal", text, "What the loop is for. It opens the agent's brief."),
		key("layer", text, "The layer that judges each round. It may be left out where there is only one, or `suite` decides it."),
		key("suite", jsondoc.OneOf(Stacks()...), "Only this stack's tests are wanted."),
		key("dir", relative, "Only the tests in this folder are wanted.").Or(`"."`),
		key("criteria", jsondoc.ListOf(text), "What the change must meet, in words. The `judge` grades each, and can lower the outcome to `review`."),
		key("agent", agentShape(), "Who works, in place of the project's `agent`."),
		key("tools", &jsondoc.Shape{Kind: jsondoc.Array, Item: text, NonEmpty: true}, "The only tools that the agent gets."),
		key("rounds", jsondoc.Count(1), "The most rounds in one run. A growth loop has "+strconv.Itoa(DefaultGrowthRounds)+".").Or(strconv.Itoa(DefaultRounds)),
		key("failure_cap", jsondoc.Count(1), "The loop refuses to run after this many failed verifications in a row.").Or(strconv.Itoa(DefaultFailureCap)),
		key("batch", jsondoc.Count(1), "The most failures that one round is asked to repair.").Or(strconv.Itoa(DefaultBatch)),
		key("time_budget", duration, "The agent is stopped once the run has taken this long."),
		key("cost_budget", dollars, "No round begins once the agent has reported this cost, in US dollars."),
		key("schedule", textOf("cron line", `"0 2 * * *"`, checkSchedule), "When to run: five cron fields, or a name such as `@daily`."),
		key("grow", growthShape(), "Makes this a test-growth loop. `{}` takes the defaults."),
	}, scoringKeys()...)...).Named("loop").Checked(checkLoop)
}

func checkLoop(doc *jsondoc.Document, loop *jsondoc.Node) {
	checkScoring(doc, loop)
	checkGrowth(doc, loop)
	if loop.Get("score") == nil {
		return
	}
	for _, name := range []string{"suite", "dir", "batch"} {
		if member := loop.Get(name); member != nil {
			doc.Errorf(member.Key.Span, codeClashingKeys, "%q picks failing tests, and a score loop has none; remove it", name)
		}
	}
}
