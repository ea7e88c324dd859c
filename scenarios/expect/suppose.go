package expect

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// Suspect is the one turn of a scene whose replies are known: the user's message at Asked, and the Replies after it.
type Suspect struct{ Asked, Replies int }

// Suppose judges a wait, or an assertion that Knows, by the text of the suspect's replies alone. Every other reply only holds
// the place of one with which the step passes. The miss is Unknowable unless that text fails the step whatever else is
// said or done, and nil if the step passes with it.
func Suppose(step scenarios.Step, scene Scene, suspect Suspect) *Miss {
	s := supposition{scene, step, suspect}
	var miss *Miss
	switch step.Action {
	case "wait_no_reply", "assert_reply_count", "assert_files_unchanged": // They take no notice of what a reply says.
	case "wait_reply":
		miss = s.arrival()
	case "wait_discussion":
		miss = s.discussion()
	case "assert_messages":
		miss = s.messages()
	case "assert_transcript_metrics":
		miss = s.metrics()
	case "assert_no_file_change":
		miss = s.onLastReply(func() *Miss { return Assert(step, s.alone()) })
	case "assert_suggested_commands", "assert_message_metadata", "assert_impl_outcome":
		miss = s.metadata()
	default:
		miss = unknowable(step.At, onFiles)
	}
	switch {
	case miss == nil || miss.Weight == Forgiven:
		return nil
	case miss.Weight == Broken && miss.At != step.At: // A pattern gave no answer.
		miss.Weight = Unknowable
	}
	return miss
}

// What a step may hang on, besides the suspect's text.
const (
	onFiles    = "it looks at files, which only the real target can write"
	onMetadata = "it looks at metadata, which only the real target can give"
	onOthers   = "another reply may be the one that meets it"
)

func unknowable(at jsondoc.Span, reason string) *Miss {
	return &Miss{Weight: Unknowable, At: at, Reason: reason}
}

// doubted turns a miss that something unseen could mend into one that is Unknowable.
func doubted(miss *Miss, reason string) *Miss {
	if miss == nil || miss.Weight == Forgiven {
		return nil
	}
	return unknowable(miss.At, reason)
}

type supposition struct {
	Scene
	step scenarios.Step
	Suspect
}

func (s supposition) end() int { return s.Asked + 1 + s.Replies }

func (s supposition) reply() scenarios.Message { return s.Messages[s.Asked+1] }

// current reports whether the user has said nothing since the suspect's turn.
func (s supposition) current() bool {
	return untilUser(s.Messages[s.end():]) == len(s.Messages[s.end():])
}

// shared reports whether the scene has replies other than the suspect's.
func (s supposition) shared() bool { return len(repliesOf("", s.Messages)) > s.Replies }

// alone is the scene without the replies that are not known.
func (s supposition) alone() Scene {
	byUser := func(m scenarios.Message) bool { return m.Role == scenarios.User }
	scene, before := s.Scene, keep(s.Messages[:s.Asked], byUser)
	scene.Messages, scene.Turn = slices.Concat(before, s.Messages[s.Asked:s.end()], keep(s.Messages[s.end():], byUser)), len(before)
	return scene
}

// without returns a step that lacks some of its keys.
func without(step scenarios.Step, keys ...string) scenarios.Step {
	node := *step.Node
	node.Children = slices.DeleteFunc(slices.Clone(node.Children), func(member *jsondoc.Node) bool { return slices.Contains(keys, member.Key.Text) })
	step.Node = &node
	return step
}

// onLastReply judges a step that reads its agent's last reply, if that is the suspect's.
func (s supposition) onLastReply(judge func() *Miss) *Miss {
	agent := s.Agent(s.step)
	switch {
	case len(repliesOf(agent, s.Messages[s.end():])) > 0:
		return nil
	case len(repliesOf(agent, s.Messages[s.Asked:s.end()])) == 0 || len(repliesOf("", s.Messages[s.end():])) > 0:
		return unknowable(s.step.Spot("from"), "no step waits for "+agent+" there, so it is open which reply is read")
	}
	return judge()
}

func (s supposition) arrival() *Miss {
	switch step := s.step; {
	case step.Get("baseline") != nil:
		return unknowable(step.Spot("baseline"), onOthers)
	case step.HasConditions() && (s.current() || without(step, "until_metadata_keys").HasConditions()):
		return unknowable(step.At, "it waits for files or metadata, which only the real target can give")
	case !s.current() || s.Turn > s.Asked:
		return nil
	}
	return s.onLastReply(func() *Miss { return Arrival(without(s.step, "max_new"), s.alone()) })
}

// discussion counts messages, so all that a text can do is not to count.
func (s supposition) discussion() *Miss {
	if hasText(s.reply()) && !isFailure(s.reply()) {
		return nil
	}
	_, miss := Discussion(s.step, s.alone())
	if s.shared() {
		return doubted(miss, onOthers)
	} else if miss != nil {
		miss.Reason += ", since an empty reply or an error does not count"
	}
	return miss
}

func (s supposition) messages() *Miss {
	for _, key := range []string{"types", "phase", "since_phase", "include_system_discussion"} {
		if truthy(s.step.Get(key).Value()) {
			return unknowable(s.step.Spot(key), "it picks messages by what only the real target knows of them")
		}
	}
	const routed, cancelled = "semantic_turn_decision", "deny_file_change_after_cancel"
	var doubt *Miss
	if s.step.Flag(cancelled) {
		doubt = unknowable(s.step.Spot(cancelled), onFiles)
	}
	if wanted := s.step.Get(routed); wanted != nil && !wanted.Get("optional").IsTrue() {
		doubt = cmp.Or(doubt, run(s.step, s.Scene, func(c *check) {
			if c.matches(wanted.Get("user_match"), inText, s.Messages[s.Asked].Content) {
				c.record(Unknowable, wanted.Key.Span, "", onMetadata)
			}
		}))
	}
	s.step = without(s.step, routed, cancelled)
	if miss := s.text(); miss != nil && miss.Weight != Forgiven {
		return miss
	}
	return doubt
}

// text judges an assert_messages step that asks for nothing but words.
func (s supposition) text() *Miss {
	alone := &check{Scene: s.alone(), step: s.step}
	whole := func() *Miss { return Assert(s.step, alone.Scene) }
	switch {
	case alone.readsLastOnly():
		return s.onLastReply(whole)
	case len(alone.pool()) == 0:
		return unknowable(s.step.Spot("from"), onOthers)
	case !s.shared():
		return whole()
	}
	// Among other replies, one can break a ban by itself, but need not be the one to meet a demand.
	banned := run(s.step, alone.Scene, func(c *check) { c.forbid(s.step.Get("none_match"), inText, passagesOf(c.pool())) })
	rest := without(s.step, "none_match")
	if len(repliesOf("", s.Messages[s.end():])) > 0 {
		rest = without(rest, "max_chars")
	}
	return cmp.Or(banned, doubted(Assert(rest, alone.Scene), onOthers))
}

// metadata lets a step pass only if it does so with no metadata, as an optional one does.
func (s supposition) metadata() *Miss {
	suggests := s.step.Action == "assert_suggested_commands"
	judge := func() *Miss {
		if suggests && strings.Contains(s.reply().Content, "`") { // A target takes its suggestions from the code in a reply.
			return unknowable(s.step.At, onMetadata)
		}
		return doubted(Assert(s.step, s.alone()), onMetadata)
	}
	if c := (check{Scene: s.Scene, step: s.step}); suggests && !c.readsLastOnly() {
		return judge()
	}
	return s.onLastReply(judge)
}
