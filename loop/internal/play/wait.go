package play

import (
	"context"
	"time"

	"truegreen/scenarios"
	"truegreen/scenarios/expect"
)

func (p *playing) waitReply(ctx context.Context, step scenarios.Step) *stop {
	if step.Flag("learning_proposal") {
		return p.handOverKey(ctx, step, step.Get("learning_proposal"))
	}
	limit := step.Limit("timeout", "timeout_sec")
	for retries := step.Count("retries"); ; retries-- {
		miss, end := p.awaitReply(ctx, step, limit)
		if end != nil {
			return end
		}
		resends := step.Flag("resend_on_generation_error") && step.Word("resend_content") != ""
		if miss == nil || retries == 0 || p.view.Settled && !resends {
			return p.expired(miss, limit)
		}
		p.note("trying again, since " + p.explain(miss))
		if resends {
			end = p.resend(ctx, step)
		} else if decided(miss) { // A good reply may yet follow an error.
			seen := len(p.view.Messages)
			end = p.watch(ctx, step.At, limit, func() bool { return len(p.view.Messages) > seen })
		}
		if end != nil {
			return end
		}
	}
}

func (p *playing) awaitReply(ctx context.Context, step scenarios.Step, limit time.Duration) (miss *expect.Miss, end *stop) {
	var quiet calm
	end = p.watch(ctx, step.At, limit, func() bool {
		miss = expect.Arrival(step, p.scene())
		if waitsOnDisk(step) && !expect.Answered(step, p.scene()) && (miss == nil || !decided(miss)) {
			return quiet.lasted(miss == nil, p.view) && !p.view.Busy // The files may be as wanted before the agent has touched them.
		}
		return p.concluded(miss)
	})
	p.turn.awaited(expect.Answered(step, p.scene()) || !step.HasConditions())
	return miss, end
}

func (p *playing) resend(ctx context.Context, step scenarios.Step) *stop {
	if end := p.newTurn(ctx, step.At); end != nil {
		return end
	}
	content, to := p.mentioning(nil, step.Word("resend_content")), p.scene().Agent(step)
	message := scenarios.Message{From: step.Word("resend_from"), Content: content, Metadata: p.metadata(step.Get("resend_metadata"), content, to)}
	return p.say(ctx, utterance{Message: message, to: to, at: step.At})
}

// waitNoReply has no use for retries: a reply that broke the silence stays in the conversation.
func (p *playing) waitNoReply(ctx context.Context, step scenarios.Step) *stop {
	broken := func() bool { return expect.Silence(step, p.scene()) != nil }
	deadline := time.Now().Add(step.Limit("duration", "timeout"))
	for over := false; !over; {
		// Only a look that began after the time was up, and that answered, shows that all of it was silent.
		over = !time.Now().Before(deadline)
		p.view.Settled = false // A program that has said "done" may speak all the same.
		if end := p.look(ctx, step.At); end != nil {
			return end
		}
		over = over || broken() || p.view.Settled && p.view.Certain || ctx.Err() != nil
	}
	// To be slow is not to be silent.
	atWork := func() bool { return p.view.Certain && p.view.Busy && !broken() }
	if atWork() {
		if end := p.watch(ctx, step.At, callLimit, func() bool { return !atWork() }); end != nil {
			return end
		} else if atWork() {
			return failed(step.At, "the target was still at work on the message after %s", callLimit)
		}
	}
	p.turn.awaited(true)
	return p.settle(expect.Silence(step, p.scene()))
}
