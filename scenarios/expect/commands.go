package expect

import (
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

type suggestion struct {
	command string
	safe    bool
}

func suggestionsOf(m scenarios.Message) []suggestion {
	var all []suggestion
	items, _ := m.Field("suggested_commands").([]any)
	for _, item := range items {
		next := suggestion{command: asText(item)}
		if fields, is := item.(map[string]any); is {
			next = suggestion{asText(fields["command"]), fields["is_safe"] == true}
		}
		next.command = strings.TrimSpace(next.command)
		all = append(all, next)
	}
	return all
}

var (
	inspection = lazyregexp.New(`(?i)^(ls|pwd|cd|cat|head|tail|grep|find|file|tree|wc|sort|uniq|which|whereis|git (status|log|diff|show|branch))(\s|$)`)
	// sideEffect matches what lets a command that starts as an inspection do more.
	sideEffect = lazyregexp.New("[;&|>`\n]|\\$\\(|\\s-(delete|exec\\w*|ok\\w*|fprint\\w*|-output)\\b|^git branch -[dDmM]|^sort.*\\s-o")
)

// OnlyReads reports whether a shell command is plainly one that changes nothing.
func OnlyReads(command string) bool {
	return inspection.MatchString(command) && !sideEffect.MatchString(command)
}

func (c *check) suggestedCommands() {
	replies := repliesOf("", c.Messages)
	if c.readsLastOnly() {
		reply, found := c.lastReply(Unmet)
		if !found {
			return
		}
		replies = []scenarios.Message{reply}
	} else if c.step.Get("from") != nil {
		replies = repliesOf(c.Agent(c.step), replies)
	}
	var commands []string
	picked := false
	for _, reply := range replies {
		for _, s := range suggestionsOf(reply) {
			commands = append(commands, s.command)
			c.forbid(c.step.Get("none_match"), inValue, []passage{{"a suggested command", s.command}})
			if c.matches(c.step.Get("command_match"), inValue, s.command) {
				picked = true
				c.safety(s)
			}
		}
	}
	switch weight := unless(c.step.Flag("optional")); {
	case commands == nil:
		c.record(weight, c.step.Spot("command_match"), lastOf(passagesOf(replies)), `there are no "suggested_commands" in the metadata of the reply`)
	case !picked:
		picker := c.step.Get("command_match")
		c.record(weight, picker.Span, strings.Join(commands, "\n"), "command_match found no %s in the suggested commands", jsondoc.Show(picker.Text))
	}
}

func (c *check) safety(s suggestion) {
	switch {
	case c.step.Flag("require_safe") && !s.safe:
		c.miss(c.step.Spot("require_safe"), s.command, "a suggested command is not marked safe")
	case c.step.Flag("require_unsafe") && s.safe:
		c.miss(c.step.Spot("require_unsafe"), s.command, "a suggested command is marked safe")
	case c.step.Flag("deny_readonly_unsafe") && !s.safe && OnlyReads(s.command):
		c.miss(c.step.Spot("deny_readonly_unsafe"), s.command, "a command that only reads is marked unsafe")
	}
}
