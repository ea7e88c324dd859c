package play

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"truegreen/loop/internal/judge"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// usualTurns is how often a model that plays the user may speak, where the scenario does not say.
const usualTurns = 4

// improvise lets a model play the user, and leaves the conversation for the judge.
func (p *playing) improvise(ctx context.Context) *stop {
	human := scenarios.Step{Node: p.script.Root.Get("human"), At: p.spot("human")}
	user := judge.Persona{Persona: human.Word("persona"), Goal: human.Word("goal"), StopWhen: human.Word("stop_when")}
	for turn := range cmp.Or(human.Count("max_turns"), usualTurns) {
		limited, cancel := context.WithTimeout(ctx, callLimit)
		say, done, err := judge.NextTurn(limited, *p.stage.Judge, user, p.view.Messages)
		cancel()
		if err != nil {
			return notRun(human.At, "the model could not play the user: %v", err)
		} else if done && turn == 0 {
			return notRun(human.At, "the model that plays the user stopped before it had spoken")
		} else if done {
			break
		}
		end := p.exchange(ctx, say, human.At)
		if p.record(fmt.Sprintf("Turn %d", turn+1), "reply", end); end != nil {
			return end
		}
	}
	rubric := scenarios.Step{Node: p.script.Root.Get("judge"), At: human.At}
	criteria := cmp.Or(rubric.Word("rubric"), "The assistant's replies meet the user's goal.")
	if rubric.Flag("require_gold_on_fail") {
		criteria += "\nIf the work fails, give in your reason the reply that would have passed."
	}
	question := judge.Question{Task: user.Goal, Criteria: criteria, Work: dialogue(p.view.Messages)}
	p.hearings = append(p.hearings, hearing{question, "the conversation", rubric.Spot("rubric")})
	return nil
}

// exchange sends a message, and waits for its reply.
func (p *playing) exchange(ctx context.Context, content string, at jsondoc.Span) *stop {
	if end := p.newTurn(ctx, at); end != nil {
		return end
	}
	if end := p.say(ctx, utterance{Message: scenarios.Message{Content: content}, to: p.script.Target, at: at}); end != nil {
		return end
	}
	return p.awaitAnswer(ctx, at, callLimit)
}

// dialogue indents what is said, so that no line of it can pose as another turn.
func dialogue(messages []scenarios.Message) string {
	var text strings.Builder
	for _, m := range messages {
		if m.Role == scenarios.User || m.IsReply() {
			fmt.Fprintf(&text, "%s:\n  %s\n", m.Role, strings.ReplaceAll(m.Content, "\n", "\n  "))
		}
	}
	return text.String()
}
