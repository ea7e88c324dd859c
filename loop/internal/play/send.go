package play

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"truegreen/scenarios"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

// utterance is a message of the user's that is about to be sent.
type utterance struct {
	scenarios.Message
	to    string
	at    jsondoc.Span
	limit time.Duration
}

func (p *playing) send(ctx context.Context, step scenarios.Step) *stop {
	if end := p.newTurn(ctx, step.At); end != nil {
		return end
	}
	if channel := step.Get("channel"); channel.Str() != "" && (p.script.Collaborative() || channel.Text != p.script.Root.Get("channel").Str()) {
		return p.handOverKey(ctx, step, channel) // A session is one channel.
	}
	content, known := p.scene().Fill(step.Word("content"))
	if !known && p.script.Collaborative() {
		return notRun(step.Spot("content"), "%s", expect.UnknownCollaboration)
	}
	content = p.mentioning(step.Get("mention"), content)

	// In chat, "from" is the sender. In the other kinds it is the agent that should answer.
	user, named := step.Get("from").Str(), step.First("reply_from", "wait_from").Str()
	if p.script.NamesAgent(user) {
		user, named = "", cmp.Or(named, user)
	}
	to := cmp.Or(scenarios.AgentName(named), p.addressee(content))
	message := scenarios.Message{From: user, Content: content, Metadata: p.metadata(step.Get("metadata"), content, to)}
	return p.say(ctx, utterance{message, to, step.At, step.Limit("timeout")})
}

// mentioning puts a step's mention, or else the scenario's, before a message that lacks it.
func (p *playing) mentioning(own *jsondoc.Node, content string) string {
	mention := strings.TrimSpace(cmp.Or(own, p.script.Root.Get("mention")).Str())
	if names := scenarios.Mentions(mention); len(names) == 1 && mention == "@"+names[0] {
		if slices.Contains(scenarios.Mentions(content), names[0]) { // @Ann is not in "@Anna".
			return content
		}
	} else if strings.Contains(content, mention) {
		return content
	}
	return mention + " " + content
}

// addressee returns the first agent that a message mentions, or else the target. Further in, an @ may be anything.
func (p *playing) addressee(content string) string {
	for _, name := range scenarios.Mentions(content) {
		if strings.HasPrefix(content, "@"+name) || slices.Contains(p.script.Agents, name) {
			return name
		}
	}
	return p.script.Target
}

func (p *playing) say(ctx context.Context, u utterance) *stop {
	u.Role, u.From = scenarios.User, cmp.Or(strings.TrimSpace(u.From), p.script.User())
	asks := asksForReply(u.Content)
	p.turn = turn{seen: p.turn.seen, sent: true, to: u.to, at: u.at, unawaited: asks, unanswered: asks}
	p.view.Settled = false
	if err := within(ctx, cmp.Or(u.limit, callLimit), func(ctx context.Context) error { return p.session.Send(ctx, u.Message, u.to) }); err != nil {
		return trouble(u.at, err)
	}
	return nil
}

// asksForReply is false for a command such as /cancel-plan, which need not be answered.
func asksForReply(content string) bool {
	return !strings.HasPrefix(content, "/") || strings.HasPrefix(content, "/collaborate")
}

// collaborate sends the command that starts a collaboration, which mentions each of its agents.
func (p *playing) collaborate(ctx context.Context) *stop {
	spec := p.script.Root.Get("collaborate")
	goal := strings.TrimSpace(spec.Get("goal").Str())
	words := append([]string{"/collaborate"}, strings.Fields(strings.Join(scenarios.Words(spec.Get("flags")), " "))...)
	workspace := p.script.Root.Get("workspace")
	if workspace.Get("workspace_flag").IsTrue() && !slices.Contains(words, "--workspace") {
		words = append(words, "--workspace")
	}
	for _, name := range p.script.Agents {
		if !slices.Contains(scenarios.Mentions(goal), name) {
			words = append(words, "@"+name)
		}
	}
	message := scenarios.Message{Content: strings.TrimSpace(strings.Join(append(words, goal), " "))}
	if p.workspace.folder() != "" {
		message.Metadata = map[string]any{"workspace_context": p.workspaceContext()}
		if !workspace.Get("outline").IsFalse() {
			message.Metadata["context_scope"] = "outline"
		}
	}
	return p.say(ctx, utterance{Message: message, at: spec.Key.Span})
}
