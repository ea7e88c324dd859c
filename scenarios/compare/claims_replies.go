package compare

import (
	"cmp"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

func (c claiming) messages(rest settings) {
	s := c.step
	pool := settings{"types": rest.take("types"), "phase": rest.take("phase")}
	if system := rest.take("include_system_discussion"); system.IsTrue() {
		pool["system"] = system
	}
	c.subject += " " + pool.spellAll()
	if c.scope.lastOnly = s.readsLastOnly(); c.scope.lastOnly {
		c.scope.agent = s.agent()
		if s.agent() != s.plot.Target { // Only the target's reply is waited for unasked.
			c.that("from", s.Get("from"))
		}
	} else if !s.plot.is(vocabulary.Chat) {
		c.scope.agent = scenarios.AgentName(s.Word("from"))
	}

	c.noneOf("none_match", rest.take("none_match"))
	for _, forbidding := range s.claims {
		forbidding.lasting = !c.scope.lastOnly && pool.spellAll() == ""
	}
	switch wanted := rest.take("any_match"); {
	case s.Flag("optional") || s.Flag("any_match_optional"):
	case s.plot.is(vocabulary.Collab):
		c.allOf("any_match", wanted)
	default:
		c.anyOf("any_match", wanted)
	}
	c.allOf("all_match", rest.take("all_match"))
	c.allOf("contains_all", rest.take("contains_all"))
	chars, last := rest.take("max_chars"), c
	last.subject, last.scope = c.subject+" last of "+c.scope.agent, scope{} // Another agent's last reply is another text.
	last.atMost("max_chars", chars, limit(number(chars)))

	c.scope = scope{} // What follows is about the whole conversation, or holds the better the more of it is looked at.
	c.decision(rest.take("semantic_turn_decision"))
	forgiving := rest.take("allow_recovered_generation_errors").IsTrue()
	for _, key := range rest.keys() {
		switch {
		case oneOf(key, "from last_reply_only optional any_match_optional"):
			delete(rest, key)
		case (strings.HasPrefix(key, "deny_") || strings.HasPrefix(key, "require_")) && rest[key].Is(jsondoc.Bool):
			if value := rest.take(key); value.IsTrue() {
				conduct := c.add(key+" "+s.Word("from")+" "+meaning(s.Get("last_reply_only")), key, value)
				if key == "deny_generation_errors" && !forgiving {
					conduct.strictness = 1
				}
			}
		}
	}
}

func (c claiming) decision(wanted *jsondoc.Node) {
	if wanted == nil {
		return
	}
	const key = "semantic_turn_decision"
	c.subject = key + " " + wanted.Get("user_match").Str()
	strictness := 1.0
	if wanted.Get("optional").IsTrue() {
		strictness = 0
	}
	c.that(key, wanted).strictness = strictness
	for _, names := range [][]string{{"action"}, {"mutation"}, {"recipient_type", "recipient"}} {
		if value := wanted.First(names...).Str(); value != "" {
			c.add(names[0]+"="+value, key, wanted).strictness = strictness
		}
	}
}

func (c claiming) replyCount(rest settings) {
	s := c.step
	since := settings{"baseline": rest.take("baseline")}
	if rest.take("since_baseline").IsTrue() || since["baseline"] != nil {
		c.subject += " since the baseline"
	}
	c.subject += " " + s.agent() + " " + since.spellAll()
	delete(rest, "from")
	count, most := rest.take("count"), rest.take("max_count")
	least, upper := number(count), number(most)
	switch {
	case most == nil:
		upper = least
	case written(count) == nil:
		least = min(least, upper)
	case least > 0:
		upper = limit(upper)
	}
	c.atLeast("count", count, least)
	c.atMost("max_count", cmp.Or(most, count), upper)
}

func (c claiming) suggestedCommands(rest settings) {
	s := c.step
	c.flags = inValue
	if c.scope.lastOnly = s.readsLastOnly(); c.scope.lastOnly || s.Get("from") != nil {
		c.scope.agent = s.agent()
	}
	delete(rest, "from")
	delete(rest, "last_reply_only")
	c.noneOf("none_match", rest.take("none_match"))
	picker := rest.take("command_match")
	if !rest.take("optional").IsTrue() {
		c.that(s.Action, nil)
		c.anyOf("command_match", picker)
	}
	for _, key := range []string{"require_safe", "require_unsafe", "deny_readonly_unsafe"} {
		if value := rest.take(key); value.IsTrue() { // It forbids the opposite in each command that is picked.
			c.that(key, value).forbidden = []string{cmp.Or(picker.Str(), "(?s:.*)")}
		}
	}
}

func (c claiming) metadata(rest settings) {
	c.subject += " " + c.step.agent()
	c.flags = inValue
	delete(rest, "from")
	equals, match, keys := rest.take("equals"), rest.take("match"), rest.take("require_keys")
	if rest.take("optional").IsTrue() {
		return
	}
	c.each("equals", equals)
	c.each("require_keys", keys)
	for _, member := range match.Members() {
		c.add("match "+member.Key.Text, "match", match).wanted = []string{match.Get(member.Key.Text).Str()}
	}
}
