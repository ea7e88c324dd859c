package expect

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/scenarios"
)

// turn is a message as metrics see it.
type turn struct {
	role scenarios.Role
	text string
	// labels name the events that the message is evidence of.
	labels map[string]bool
}

// masks take out what differs from one machine or run to the next, so that no metric can hang on it.
var masks = []struct {
	shape *lazyregexp.Regexp
	with  string
}{
	{lazyregexp.New("(^|[^\\w.])/(?:home|Users)/[^\\s\"'`]+"), "$1<path>"},
	{lazyregexp.New(`[\w.%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}\b`), "<email>"},
	{lazyregexp.New(`\b(?:sk-[\w-]{12,}|gh[oprsu]_\w{12,}|AKIA[0-9A-Z]{16}\b)`), "<secret>"},
	{lazyregexp.New(`\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b`), "<id>"},
}

func turnsOf(messages []scenarios.Message) []turn {
	var turns []turn
	for _, m := range messages {
		next := turn{role: m.Role, text: strings.TrimSpace(m.Content), labels: labelsOf(m)}
		for _, mask := range masks {
			next.text = mask.shape.ReplaceAllString(next.text, mask.with)
		}
		if next.text != "" || len(next.labels) > 0 {
			turns = append(turns, next)
		}
	}
	return turns
}

// labelsOf reads a message's type and metadata. What an agent says in words is no evidence.
func labelsOf(m scenarios.Message) map[string]bool {
	command, isCommand := commandResult(m)
	outcome := m.Field(outcomeKey)
	if outcome == nil {
		outcome = m.Field("implementation_outcome")
	}
	labels := map[string]bool{}
	for label, holds := range map[string]bool{
		"generated_image":        m.Type == "generated_image" || truthy(m.Field("generated_image")),
		"applied_file_change":    m.Field("file_change_approved") == true || m.Role == scenarios.System && holdsAny(m.Content, "applied change"),
		"tool_success":           usedTool(m),
		"command_success":        isCommand && reportsSuccess(command),
		"implementation_outcome": outcome != nil,
		"implementation_success": reportsSuccess(asRecord(outcome)),
	} {
		if holds {
			labels[label] = true
		}
	}
	return labels
}

func usedTool(m scenarios.Message) bool {
	steps, _ := m.Field("tool_steps").([]any)
	return (m.Role == scenarios.Tool || truthy(m.Field("tool_step"))) && reportsSuccess(m) || slices.ContainsFunc(steps, func(step any) bool {
		record := asRecord(step)
		return reportsSuccess(record) || record.Field("kind") == "result" && !reportsFailure(record)
	})
}

// asRecord lets a value be read as metadata is. A lone word is taken for a status.
func asRecord(value any) scenarios.Message {
	fields, is := value.(map[string]any)
	if !is {
		fields = map[string]any{"status": value}
	}
	return scenarios.Message{Metadata: fields}
}

func hasStatus(record scenarios.Message, words ...string) bool {
	return slices.ContainsFunc([]string{"status", "tool_status", "outcome"}, func(key string) bool {
		return slices.Contains(words, strings.ToLower(asText(record.Field(key))))
	})
}

func reportsSuccess(record scenarios.Message) bool {
	return !reportsFailure(record) && (record.Field("success") == true || record.Field("tool_success") == true || record.Field("exit_code") == 0.0 ||
		hasStatus(record, "ok", "success", "succeeded", "complete", "completed", "applied_and_verified", "proposals_submitted"))
}

func reportsFailure(record scenarios.Message) bool {
	return record.Field("success") == false || record.Field("tool_success") == false || truthy(record.Field("exit_code")) ||
		hasStatus(record, "error", "failed", "failure")
}
