package expect

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// outcomeKey holds an agent's own report of a turn in which it could change files.
const outcomeKey = "implementation_session_outcome"

// report returns the reply whose metadata speaks for the turn: the last that has an outcome, or else the last.
func (c *check) report(weight Weight) (reply scenarios.Message, found bool) {
	for _, reply := range slices.Backward(repliesOf(c.Agent(c.step), c.Messages[c.Turn:])) {
		if reply.Field(outcomeKey) != nil {
			return reply, true
		}
	}
	return c.lastReply(weight)
}

// asText gives a string as it is, and any other value as JSON.
func asText(value any) string {
	if text, is := value.(string); is || value == nil {
		return text
	}
	return asJSON(value)
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What cannot be encoded has nothing to show.
	return strings.TrimSpace(text.String())
}

func (c *check) metadata() {
	weight := unless(c.step.Flag("optional"))
	reply, found := c.report(weight)
	if !found {
		return
	}
	differs := func(at jsondoc.Span, key, wanted string) {
		if got := reply.Field(key); got != nil {
			c.record(weight, at, asText(got), "the metadata's %s should %s, and is", jsondoc.Show(key), wanted)
		} else {
			c.record(weight, at, asText(reply.Metadata), "the metadata of %s's reply has no %s", speaker(reply), jsondoc.Show(key))
		}
	}
	for _, want := range c.step.Get("equals").Members() {
		if !reflect.DeepEqual(reply.Field(want.Key.Text), want.Value()) {
			differs(scenarios.Spot(want), want.Key.Text, "be "+asJSON(want.Value()))
		}
	}
	for _, want := range c.step.Get("match").Members() {
		if got := reply.Field(want.Key.Text); got == nil || !c.matches(want, inValue, asText(got)) {
			differs(want.Span, want.Key.Text, "match "+jsondoc.Show(want.Text))
		}
	}
	for _, key := range c.step.Get("require_keys").Items() {
		if reply.Field(key.Text) == nil {
			differs(key.Span, key.Text, "be there")
		}
	}
}

func (c *check) outcome() {
	reply, found := c.report(Unmet)
	if !found {
		return
	}
	outcome, _ := reply.Field(outcomeKey).(map[string]any)
	if outcome == nil || len(repliesOf(c.Agent(c.step), c.Messages[c.Turn:])) == 0 {
		c.miss(c.step.At, reply.Content, "no reply of this turn has %q in its metadata", outcomeKey)
		return
	}
	lists := func(key, end string) bool {
		paths, _ := outcome[key].([]any)
		return slices.ContainsFunc(paths, func(path any) bool { return strings.HasSuffix(asText(path), strings.TrimPrefix(end, "./")) })
	}
	for _, end := range c.step.Get("files_read_any").Items() {
		if !lists("files_read", end.Text) {
			c.miss(end.Span, asText(outcome), "%s does not report reading %s", speaker(reply), jsondoc.Show(end.Text))
		}
	}
	for _, end := range c.step.Get("files_changed_none").Items() {
		if lists("files_changed", end.Text) {
			c.miss(end.Span, asText(outcome), "%s reports changing %s", speaker(reply), jsondoc.Show(end.Text))
		}
	}
	if c.step.Flag("require_discover_or_read") && !truthy(outcome["files_read"]) && !truthy(outcome["discover_tools"]) {
		c.miss(c.step.Spot("require_discover_or_read"), asText(outcome), "%s reports no search and no reading", speaker(reply))
	}
}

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
