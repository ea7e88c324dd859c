package config

import (
	"cmp"
	"time"

	"truegreen/scenarios/jsondoc"
)

// The limits of a growth loop that sets none.
const (
	DefaultGrowthRounds   = 3
	DefaultMutationBudget = 2 * time.Minute
)

// Growth holds the settings that only a growth loop has.
type Growth struct {
	SkipLive       bool     `json:"skip_live,omitempty"`
	MutationBudget Duration `json:"mutation_budget,omitempty"`
}

func growthShape() *jsondoc.Shape {
	return jsondoc.Record(
		key("skip_live", &jsondoc.Shape{Kind: jsondoc.Bool}, "Leave out the checks that need a service or a model.").Or("false"),
		key("mutation_budget", duration, "How long mutants are tried before the first round.").Or(`"2m"`),
	).Named("grow")
}

func checkGrowth(doc *jsondoc.Document, loop *jsondoc.Node) {
	for _, name := range []string{"score", "batch"} {
		if member := loop.Get(name); member != nil && loop.Get("grow") != nil {
			doc.Errorf(member.Key.Span, codeClashingKeys, `%q has no meaning in a growth loop; remove it, or remove "grow"`, name)
		}
	}
}

// MostRounds is the most rounds in one run of the loop.
func (l Loop) MostRounds() int {
	if l.Grow != nil {
		return cmp.Or(l.Rounds, DefaultGrowthRounds)
	}
	return cmp.Or(l.Rounds, DefaultRounds)
}

// IsLive reports whether a check, with its layer's services and models, needs a server or a model to run.
func (c Config) IsLive(check Check, needs, models []string) bool {
	target := c.Targets[check.Target]
	return len(needs)+len(c.ModelsOf(check, models)) > 0 || check.Scenarios != "" && target.HTTP != nil
}
