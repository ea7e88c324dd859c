package play

import (
	"context"
	"slices"
	"time"

	"truegreen/scenarios"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

// turn is the user's latest message, and what has become of it.
type turn struct {
	// seen is how many messages had been seen before it.
	seen int
	// sent is false before the first message, and after an interjection.
	sent bool
	to   string
	at   jsondoc.Span
	// unawaited says that no step has waited since, and unanswered that none has seen its reply, or silence.
	unawaited, unanswered bool
}

// baseline returns how many messages came before the user's, those that slipped in after the last look included.
func (t turn) baseline(messages []scenarios.Message) int {
	if !t.sent {
		return t.seen
	}
	if i := slices.IndexFunc(messages[t.seen:], func(m scenarios.Message) bool { return m.Role == scenarios.User }); i >= 0 {
		return t.seen + i
	}
	return len(messages)
}

// awaited notes that a wait is over.
func (t *turn) awaited(answered bool) { t.unawaited, t.unanswered = false, t.unanswered && !answered }

// newTurn takes the baseline, above which waits count replies.
func (p *playing) newTurn(ctx context.Context, at jsondoc.Span) *stop {
	end := p.look(ctx, at)
	p.turn = turn{seen: len(p.view.Messages), at: at}
	return end
}

// awaitAnswer waits for the reply to the latest message, as a wait_reply step with no keys would.
func (p *playing) awaitAnswer(ctx context.Context, at jsondoc.Span, limit time.Duration) *stop {
	var miss *expect.Miss
	if end := p.watch(ctx, at, limit, func() bool {
		miss = expect.Reply(p.turn.to, at, p.scene())
		return p.concluded(miss)
	}); end != nil {
		return end
	}
	p.turn.awaited(true)
	return p.expired(miss, limit)
}

// catchUp keeps an assertion from passing because the reply has not come, or on the reply to an earlier message.
func (p *playing) catchUp(ctx context.Context, step scenarios.Step) *stop {
	counts := step.Action == "assert_reply_count" // It may be counting on silence.
	if !counts && (p.turn.unawaited || p.turn.unanswered && !usesFiles(step)) {
		p.note("waiting for the reply first, since no step has")
		if end := p.awaitAnswer(ctx, step.At, usualWait); end != nil {
			return end
		}
	}
	return p.look(ctx, step.At)
}

// lastWord makes sure that a scenario which ends by sending has reached a target that works.
func (p *playing) lastWord(ctx context.Context) *stop {
	heard := slices.ContainsFunc(p.view.Messages, func(m scenarios.Message) bool { return m.Role != scenarios.User })
	if p.turn.unawaited && !heard {
		return p.awaitAnswer(ctx, p.turn.at, usualWait)
	}
	return nil
}
