package expect

import (
	"encoding/json"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/scenarios"
)

var (
	taskStatus    = lazyregexp.New(`(?i)TASK_STATUS:\s*\S`)
	taskCompleted = lazyregexp.New(`(?i)TASK_STATUS:\s*completed`)
	taskBlocked   = lazyregexp.New(`(?i)TASK_STATUS:\s*blocked`)
	stackCommand  = lazyregexp.New(`(?i)^(docker|compose|kubectl|helm|terraform|npm|npx|pnpm|yarn|make|mvn|gradle)\b`)
)

// conduct applies the switches of assert_messages that say how a collaboration must have gone.
func (c *check) conduct(pool []scenarios.Message) {
	completed := func(m scenarios.Message) bool { return taskCompleted.MatchString(m.Content) }
	if c.step.Flag("require_task_status") && !slices.ContainsFunc(pool, completed) {
		c.miss(c.step.Spot("require_task_status"), lastOf(passagesOf(pool)), `no reply says "TASK_STATUS: completed"`)
	}
	c.deny("deny_task_status_blocked", pool, "reported a task as blocked", func(m scenarios.Message) bool { return taskBlocked.MatchString(m.Content) })
	c.deny("deny_failed_command_output", c.Messages, "ran a command that failed", isFailedCommand)
	c.deny("deny_suggested_stack_commands", pool, "suggested a command that builds or deploys", func(m scenarios.Message) bool {
		return slices.ContainsFunc(suggestionsOf(m), func(s suggestion) bool { return stackCommand.MatchString(s.command) })
	})
	c.deny("deny_json_discussion", pool, "answered in raw JSON", func(m scenarios.Message) bool {
		text := strings.TrimSpace(m.Content)
		return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}")
	})
	c.deny("deny_generation_errors", c.unforgiven(), "gave an error for a reply", isFailure)
	if c.step.Flag("deny_file_change_after_cancel") {
		c.noChangeAfterCancel()
	}
}

func (c *check) deny(key string, messages []scenarios.Message, deed string, guilty func(scenarios.Message) bool) {
	if !c.step.Flag(key) {
		return
	}
	if i := slices.IndexFunc(messages, guilty); i >= 0 {
		c.miss(c.step.Spot(key), messages[i].Content, "%s %s", speaker(messages[i]), deed)
	}
}

// unforgiven returns the messages whose errors count: all, or those after which their agent gave no good reply.
func (c *check) unforgiven() []scenarios.Message {
	if !c.step.Flag("allow_recovered_generation_errors") {
		return c.Messages
	}
	var left []scenarios.Message
	recovered := map[string]bool{}
	for _, m := range slices.Backward(c.Messages) {
		if isDiscussion(m) && !isFailure(m) {
			recovered[m.From] = true
		} else if !recovered[m.From] {
			left = append(left, m)
		}
	}
	return left
}

func (c *check) noChangeAfterCancel() {
	const key = "deny_file_change_after_cancel"
	cancelled := slices.IndexFunc(c.Messages, func(m scenarios.Message) bool {
		return m.Role == scenarios.System && holdsAny(m.Content, "cancelled", "canceled")
	})
	if cancelled < 0 {
		c.miss(c.step.Spot(key), "", "no message of the system says that the collaboration was cancelled")
		return
	}
	c.deny(key, c.Messages[cancelled:], "proposed a change after the cancellation", func(m scenarios.Message) bool { return m.Type == typeFileChange })
}

// commandResult returns what a message records of a command that was run, and whether it is about one.
func commandResult(m scenarios.Message) (result scenarios.Message, is bool) {
	switch recorded := m.Field("command_output").(type) {
	case map[string]any:
		result.Metadata = recorded
	case string:
		_ = json.Unmarshal([]byte(recorded), &result.Metadata) // Plain output records no result.
	default:
		result.Metadata = m.Metadata
	}
	return result, m.Type == "command_output" || m.Type == "command_result"
}

func isFailedCommand(m scenarios.Message) bool {
	result, is := commandResult(m)
	return is && (reportsFailure(result) || holdsAny(m.Content, "command not found"))
}
