package play

import (
	"cmp"
	"context"
	"slices"

	"truegreen/loop/result"
	"truegreen/scenarios"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

// tryout is a playing against a stand-in. Only the wrong reply can fail it: what comes before that is taken to pass.
type tryout struct {
	*playing
	standIn *standIn
	// doubt is the first step that only the real target could settle. A later step may still reject the reply.
	doubt *stop
	// lax is the step of the wrong reply's turn that was best placed to object.
	lax scenarios.Step
}

func (p *playing) newTryout(wrong Wrong, metadata map[string]any) *tryout {
	session := &standIn{script: p.script, real: p.stage.Target, wrong: wrong, metadata: metadata, counter: turnCounter{}, ahead: p.script.Steps}
	return &tryout{playing: &playing{stage: p.stage, file: p.file, script: p.script, workspace: &workspace{}, session: session}, standIn: session}
}

// verdict is Passed, Failed or NotRun, and has a place and a reason even if it passed.
func (t *tryout) verdict(ctx context.Context) *stop {
	if end := cmp.Or(t.play(ctx), t.doubt); end != nil {
		return end
	}
	if i := slices.IndexFunc(t.script.Steps, scenarios.Step.Judged); i >= 0 {
		return notRun(t.script.Steps[i].Spot("llm_judge"), "a judge has a say in this scenario")
	}
	asked := jsondoc.Show(t.transcript.excerpt(t.standIn.wrong.Turn.Asked, "", maxQuote))
	return &stop{result.Passed, t.lax.At, "no step objects to " + t.standIn.wrong.Name + " in answer to " + asked}
}

func (t *tryout) play(ctx context.Context) *stop {
	if end := t.prepare(ctx); end != nil {
		return notRun(end.at, "%s", end.reason)
	}
	t.lax.At = t.turn.at
	for i, step := range t.script.Steps {
		t.standIn.ahead = t.script.Steps[i+1:]
		if end := t.try(ctx, step); end != nil {
			return end
		}
	}
	if end := t.refresh(ctx); end != nil || !t.inWrongTurn() || !t.turn.unawaited {
		return end
	}
	if len(t.standIn.answered) > 1 {
		return cmp.Or(t.doubt, notRun(t.turn.at, unawaited))
	}
	return t.firstWord(t.turn.at)
}

const unawaited = "no step waits for the reply to this message, so it is open which steps see it"

func (t *tryout) refresh(ctx context.Context) *stop {
	if ctx.Err() != nil {
		return notRun(jsondoc.Span{}, "%s", interrupted(ctx, nil).reason)
	}
	return t.look(ctx, jsondoc.Span{})
}

func (t *tryout) inWrongTurn() bool {
	return t.standIn.suspect != nil && !slices.ContainsFunc(t.standIn.messages[t.standIn.suspect.Asked+1:], func(m scenarios.Message) bool { return m.Role == scenarios.User })
}

func (t *tryout) try(ctx context.Context, step scenarios.Step) *stop {
	if end := t.refresh(ctx); end != nil {
		return end
	}
	switch {
	case ownAction(step) == nil:
		if step.Action != "assert_debug_context" { // That asks how a message would be routed, and reads no reply.
			t.suspend(step.At, "only the real target can perform "+jsondoc.Show(step.Action))
		}
		return t.handOver(ctx, step)
	case step.Action == "wait_reply" && step.Flag("learning_proposal"):
		return t.tryKey(ctx, step, step.Get("learning_proposal"))
	}
	if end := t.tryOwn(ctx, step); end != nil || step.Foreign == nil {
		return end
	}
	return t.tryKey(ctx, step, step.Foreign)
}

func (t *tryout) tryKey(ctx context.Context, step scenarios.Step, key *jsondoc.Node) *stop {
	t.suspend(key.Key.Span, "only the real target can honour "+jsondoc.Show(key.Key.Text))
	return t.handOverKey(ctx, step, key)
}

func (t *tryout) tryOwn(ctx context.Context, step scenarios.Step) *stop {
	switch step.Action {
	case "send":
		return t.trySend(ctx, step)
	case "channel_interject", "skip_unless_env":
		return ownAction(step)(t.playing, ctx, step)
	case "assert_shell":
		t.suspend(step.At, "it runs a command on what only the real target can leave behind")
		return nil
	}
	return t.tryCheck(step)
}

// suspend notes a doubt, if the step comes after the wrong reply.
func (t *tryout) suspend(at jsondoc.Span, reason string) {
	if t.standIn.suspect != nil && t.doubt == nil {
		t.doubt = notRun(at, "%s", reason)
	}
}

func (t *tryout) trySend(ctx context.Context, step scenarios.Step) *stop {
	before, wasWrong := t.turn, t.inWrongTurn()
	if end := t.send(ctx, step); end != nil {
		return end
	}
	// The replies to two messages may cross, so that a step reads the one in place of the other.
	if before.unawaited && (wasWrong || t.inWrongTurn()) {
		return notRun(before.at, unawaited)
	}
	if !wasWrong && t.inWrongTurn() {
		t.lax = step
	}
	return nil
}

func (t *tryout) tryCheck(step scenarios.Step) *stop {
	waits := !expect.Knows(step.Action)
	catchesUp := !waits && t.turn.unawaited && step.Action != "assert_reply_count"
	if waits || catchesUp {
		t.turn.awaited(true)
	}
	if t.standIn.suspect == nil {
		return nil
	}
	if t.inWrongTurn() {
		if step.Action == "assert_messages" || t.lax.Action != "assert_messages" && step.Action != "assert_reply_count" {
			t.lax = step
		}
		if catchesUp {
			if end := t.firstWord(step.At); end != nil {
				return end
			}
		}
	}
	miss := expect.Suppose(step, t.scene(), *t.standIn.suspect)
	if miss != nil && miss.Weight == expect.Unknowable {
		t.suspend(miss.At, miss.Reason)
		return nil
	}
	return t.settle(miss)
}

// firstWord is the wait that the player adds where no step has one. Any miss but a broken one is about who spoke.
func (t *tryout) firstWord(at jsondoc.Span) *stop {
	if miss := expect.Reply(t.turn.to, at, t.scene()); miss != nil && miss.Weight == expect.Broken {
		return t.settle(miss)
	}
	return nil
}
