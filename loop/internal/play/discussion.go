package play

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"truegreen/scenarios"
	"truegreen/scenarios/expect"
)

func (p *playing) waitDiscussion(ctx context.Context, step scenarios.Step) *stop {
	limit := step.Limit("timeout")
	for retries := step.Count("retries"); ; retries-- {
		miss, end := p.awaitDiscussion(ctx, step, limit)
		if end != nil {
			return end
		}
		prompted := scenarios.AgentNames(step.Get("nudge_agents"))
		if decided(miss) || retries == 0 || p.view.Settled && prompted == nil {
			p.turn.awaited(true)
			return p.expired(miss, limit)
		}
		p.note("trying again, since " + p.explain(miss))
		if end := p.nudge(ctx, step, prompted, map[string]bool{}); end != nil {
			return end
		}
	}
}

// awaitDiscussion is one try. In it, an agent is nudged once for an error, and once for silence.
func (p *playing) awaitDiscussion(ctx context.Context, step scenarios.Step, limit time.Duration) (miss *expect.Miss, end *stop) {
	var quiet calm
	const patience = 35 // The percentage of the limit after which a silent agent is nudged.
	impatient := time.Now().Add(limit * patience / 100)
	afterError, afterSilence := map[string]bool{}, map[string]bool{}
	looking := p.watch(ctx, step.At, limit, func() bool {
		var floor expect.Floor
		floor, miss = expect.Discussion(step, p.scene())
		if calmed := quiet.lasted(miss == nil, p.view); decided(miss) {
			return miss != nil || !p.view.Busy && (calmed || step.Count("max_total") == 0)
		}
		if step.Flag("retry_on_generation_error") {
			end = p.nudge(ctx, step, floor.Failing, afterError)
		}
		if end == nil && step.Flag("nudge_silent_agents") && (p.view.Settled || time.Now().After(impatient)) {
			end = p.nudge(ctx, step, floor.Silent, afterSilence)
		}
		return end != nil
	})
	return miss, cmp.Or(end, looking)
}

// nudge asks each of the agents that has not been asked to speak.
func (p *playing) nudge(ctx context.Context, step scenarios.Step, agents []string, asked map[string]bool) *stop {
	for _, name := range agents {
		if name == "" || asked[name] {
			continue
		}
		asked[name] = true
		message := scenarios.Message{Content: fmt.Sprintf("@%s please add your view to the discussion.", name)}
		if end := p.say(ctx, utterance{Message: message, to: name, at: step.At}); end != nil {
			return end
		}
	}
	return nil
}
