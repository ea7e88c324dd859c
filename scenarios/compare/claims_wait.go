package compare

import (
	"strings"

	"truegreen/scenarios"
)

func (c claiming) arrival(rest settings) {
	s := c.step
	c.subject += " " + settings{"baseline": rest.take("baseline")}.spellAll()
	delete(rest, "from")
	c.patience(rest)
	replies, pattern := rest.take("max_new"), rest.take("until_any_match")
	if !s.HasConditions() {
		c.atLeast("max_new", replies, max(1, number(replies)))
		c.anyOf("until_any_match", pattern)
	} else if len(scenarios.Words(s.Get("until_metadata_keys"))) > 0 {
		c.atLeast("max_new", nil, 1)
	}
	size := rest.take("min_bytes")
	for _, key := range []string{"until_file_exists", "until_file_absent"} {
		list := rest.take(key)
		for _, file := range scenarios.Words(list) {
			if there := c.add(key+" "+file, key, list); key == "until_file_exists" {
				there.strictness = number(size)
			}
		}
	}
	c.each("until_metadata_keys", rest.take("until_metadata_keys"))
	if spec := rest.take("until_file_match"); spec != nil {
		c.file(spec)
	}
	for _, key := range []string{"resend_content", "resend_metadata", "resend_from"} {
		if !s.Flag("resend_on_generation_error") {
			delete(rest, key)
		}
	}
	c.allowances(rest)
}

// patience claims a step's time limit and its retries.
func (c claiming) patience(rest settings) {
	keys := []string{"timeout", "timeout_s", "timeout_sec"}
	if value := c.step.Setting(keys...); value != nil && c.step.Action != "wait_no_reply" {
		c.atMost("timeout", value, limit(c.step.Limit(keys...).Seconds()))
	}
	for _, key := range keys {
		delete(rest, key)
	}
	if retries := rest.take("retries"); c.step.wait != "" {
		c.atMost("retries", retries, number(retries))
	}
}

// allowances claims that each switch which makes a step easier is off.
func (c claiming) allowances(rest settings) {
	for key := range strings.FieldsSeq("optional skip_if_unavailable create_baseline_if_missing settle_only accept_file_change " +
		"resend_on_generation_error reinterject_on_retry retry_on_generation_error nudge_silent_agents") {
		if value := rest.take(key); !value.IsTrue() {
			c.that(key, value)
		}
	}
}
