package expect

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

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
