package compare

import (
	"cmp"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// readClaims works out what a step demands, as package expect and the player read it.
func (s *step) readClaims() {
	rest := settings(s.Settings())
	c := claiming{step: s, subject: cmp.Or(s.wait, s.Action), flags: inText}
	switch action := s.Action; {
	case action == "skip_unless_env":
		return
	case !s.Known():
		c.subject = s.sense // Nothing is known of what its keys mean.
		c.that(action, nil)
		return
	case action == "assert_messages":
		c.messages(rest)
	case action == "assert_reply_count":
		c.replyCount(rest)
	case action == "assert_transcript_metrics":
		c.metrics(rest.take("cases"), rest.take("thresholds"))
	case action == "assert_suggested_commands":
		c.suggestedCommands(rest)
	case action == "assert_message_metadata":
		c.metadata(rest)
	case oneOf(action, "assert_deliverable assert_files assert_file_exists assert_file_absent"):
		c.deliverable(rest)
	case action == "wait_reply":
		c.arrival(rest)
	default:
		c.plain(rest)
		return
	}
	for _, key := range rest.keys() { // The target is asked about a key that the format lacks.
		c.equals(key, rest[key])
	}
}

// plain reads a step by the names of its keys. Those that are no claim say what the step is about.
func (c claiming) plain(rest settings) {
	s := c.step
	about := settings{}
	for _, key := range rest.keys() {
		if !isClaim(key) && !strings.HasSuffix(key, "none_match") {
			about[key] = rest.take(key)
		}
	}
	if agent := s.agent(); about.take("from") != nil || oneOf(s.Action, "assert_no_file_change assert_impl_outcome") {
		c.subject += " " + strings.TrimSuffix(agent, s.plot.Target)
	} else {
		c.subject += " "
	}
	c.subject += about.spellAll()
	c.that(s.Action, nil)
	c.patience(rest)
	c.allowances(rest)
	if s.Action == "assert_shell" {
		c.flags = inValue
	}
	for _, key := range rest.keys() {
		value, own := rest[key], c
		own.subject += " " + key
		switch {
		case oneOf(key, "paths files_read_any files_changed_none title_none_match required_agents"):
			c.each(key, value)
		case strings.HasSuffix(key, "none_match"):
			own.noneOf(key, value)
		case oneOf(key, "expect_status phase_in"):
			c.that(key, value).scope.choices = choicesOf(value)
		case key == "content_any_match":
			own.allOf(key, value)
		case key == "duration":
			c.atLeast(key, value, s.Limit("duration", "timeout").Seconds())
		case strings.HasPrefix(key, "min_"), key == "max_diff_pct":
			c.atLeast(key, value, number(value))
		case strings.HasPrefix(key, "max_"):
			c.atMost(key, value, limit(number(value)))
		case !value.IsFalse() || !strings.HasPrefix(key, "require_") && !strings.HasPrefix(key, "tasks_have_"):
			c.equals(key, value)
		}
	}
}

func choicesOf(value *jsondoc.Node) []string {
	var choices []string
	for _, item := range scenarios.Strings(value) {
		choices = append(choices, item.Text)
	}
	return choices
}

// isClaim reports whether a key of a plain step demands something, so that to add it is no weakening.
func isClaim(key string) bool {
	for prefix := range strings.FieldsSeq("min_ max_ expect require tasks_ source_repo_path_ timeout files_") {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return oneOf(key, "paths duration retries content_any_match any_match assignee_min_tasks phase_in workspace_acknowledged resolved_intent ready tag_pattern "+
		"optional skip_if_unavailable create_baseline_if_missing settle_only reinterject_on_retry retry_on_generation_error nudge_silent_agents")
}
