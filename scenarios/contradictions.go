package scenarios

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// everyReply is the subject of a step that searches all the replies so far.
const everyReply = "replies"

// contradictions holds what has been asked of each reply and file since the last step that could change it.
type contradictions struct {
	scenario
	asked map[string]*claims
	// said holds what earlier turns had to say. It stays in the conversation.
	said claims
	// reported keeps an entry that several steps share from being warned of twice.
	reported map[*jsondoc.Node]bool
}

func (s scenario) checkContradictions() {
	c := &contradictions{scenario: s, asked: map[string]*claims{}, reported: map[*jsondoc.Node]bool{}}
	listed := s.Root.Get("expect_deliverables").Items()
	entries, asserted := s.deliverablesByPath(), map[*jsondoc.Node]bool{}
	for _, entry := range listed {
		s.checkOpposites(entry)
	}
	for _, step := range s.steps {
		if step.shape == nil {
			c.said = claims{} // It may clear the conversation.
		}
		if step.shape == nil || step.action == "assert_shell" || !strings.HasPrefix(step.action, "assert_") {
			clear(c.asked)
		}
		if step.shape == nil {
			continue
		}
		s.checkOpposites(step.Node)
		switch file := (Step{Node: step.Node, Action: step.action, shape: step.shape}); step.action {
		case "wait_reply":
			c.conditions(step)
		case "assert_messages":
			c.messages(step)
		case "assert_deliverable", "assert_files", "assert_file_exists", "assert_file_absent":
			if entry := entries[file.Word("path")]; entry != nil && file.takes(entry) {
				file.Node, asserted[entry] = overlay(entry, step.Node), true
			}
			c.file(file.Node, file.MustExist())
		case "assert_plan":
			c.compare("the plan", claimsOf(nil, step.Get("content_any_match").Items(), step.Get("content_none_match")), claims{})
		case "assert_suggested_commands":
			if !step.Get("optional").IsTrue() {
				c.compare("a command", claimsOf(nil, Strings(step.Get("command_match")), step.known("none_match")), claims{})
			}
		}
	}
	for _, entry := range listed {
		if !asserted[entry] {
			c.file(entry, mustExist(entry))
		}
	}
}

func (c *contradictions) about(subject string) *claims {
	if c.asked[subject] == nil {
		c.asked[subject] = &claims{}
	}
	return c.asked[subject]
}

func (c *contradictions) messages(step step) {
	oneOf, each := step.Get("any_match").Items(), slices.Concat(step.Get("contains_all").Items(), step.Get("all_match").Items())
	switch {
	case step.Get("optional").IsTrue() || step.Get("any_match_optional").IsTrue():
		oneOf = nil
	case c.is(vocabulary.Collab):
		oneOf, each = nil, slices.Concat(each, oneOf)
	}
	own := claimsOf(oneOf, each, step.Get("none_match"))
	from := AgentName(step.Get("from").Str())
	subject := "last reply of " + cmp.Or(from, AgentName(c.Root.Get("target_agent").Str()))
	lastOnly := c.is(vocabulary.Implement, vocabulary.Parity) || step.Get("last_reply_only").IsTrue()
	switch {
	case c.is(vocabulary.Collab) && step.First("types", "phase", "since_phase", "include_system_discussion") != nil:
		c.compare("these messages", own, claims{})
		return
	case !lastOnly && !c.is(vocabulary.Chat) && from != "":
		subject = "replies of " + from
	case !lastOnly:
		c.compare("the replies, those of earlier turns included", claims{forbidden: own.forbidden}, c.said)
		subject = everyReply
	}
	c.compare("the same reply", own, *c.about(subject))
	if subject != everyReply {
		c.compare("the same reply", own, claims{forbidden: c.about(everyReply).forbidden})
	}
	c.about(subject).add(own)
	c.said.add(claims{wanted: own.wanted})
}

func (c *contradictions) conditions(wait step) {
	for _, name := range slices.Concat(Strings(wait.known("until_file_exists")), Strings(wait.known("until_files_exist"))) {
		c.presence(name, "", true)
	}
	if spec := wait.known("until_file_match"); spec != nil {
		c.file(spec, true)
	}
	for _, name := range slices.Concat(Strings(wait.known("until_file_absent")), Strings(wait.known("until_files_absent"))) {
		c.presence(name, "", false)
	}
}

func (c *contradictions) file(spec *jsondoc.Node, exists bool) {
	name, known := spec.Get("path"), &claims{}
	if name.Str() == "" {
		return
	}
	if !anySet(spec, "path_alternatives", "path_any_in_collab") { // Else it is not known which file is meant.
		known = c.presence(name, spec.Get("root").Str(), exists)
	}
	own := claimsOf(Demand(spec, "any_match").Items(), Demand(spec, "contains_all").Items(), Demand(spec, "none_match"))
	if text := spec.Get("contains"); text.Str() != "" {
		own.wanted = append(own.wanted, []phrase{{node: text, options: []option{{text: strings.ToLower(text.Text), plain: true}}}})
	}
	if exists {
		c.compare(jsondoc.Show(name.Text), own, *known)
		known.add(own)
	} else if len(own.wanted) > 0 {
		c.warn(own.wanted[0][0].node, "%s must be absent, so it cannot hold this; remove one of the two demands", jsondoc.Show(name.Text))
	}
}

// presence notes that a file must be there, or gone, and returns what else is asked of it.
func (c *contradictions) presence(name *jsondoc.Node, root string, exists bool) *claims {
	known := c.about("file " + path.Join(root, strings.TrimSpace(name.Str())))
	if known.placed && known.exists != exists && name.Str() != "" {
		c.warn(name, "%s must both exist and be absent, with no step between that could change it; remove one of the two", jsondoc.Show(name.Text))
	}
	known.placed, known.exists = true, exists
	return known
}

// compare warns where a step's claims clash with each other, or with earlier ones on the same subject.
func (c *contradictions) compare(subject string, own, earlier claims) {
	for _, clash := range slices.Concat(clashes(own.wanted, own.forbidden), clashes(own.wanted, earlier.forbidden), clashes(earlier.wanted, own.forbidden)) {
		later := clash.wanted
		if clash.forbidden.Start > later.Start {
			later = clash.forbidden
		}
		effect := "so this can never pass"
		if !clash.fatal {
			effect = "so that alternative can never pass"
		}
		c.warn(later, "%s is wanted and %s is forbidden in %s, %s; remove one of them",
			jsondoc.Show(clash.wanted.Text), jsondoc.Show(clash.forbidden.Text), subject, effect)
	}
}

func (c *contradictions) warn(at *jsondoc.Node, format string, args ...any) {
	if !c.reported[at] {
		c.reported[at] = true
		c.Warnf(at.Span, codeContradiction, format, args...)
	}
}

// checkOpposites warns of two switches of one object that cannot both hold.
func (s scenario) checkOpposites(object *jsondoc.Node) {
	for _, pair := range [][2]string{{"require_safe", "require_unsafe"}, {"source_repo_path_empty", "source_repo_path_nonempty"}, {"must_exist", "must_not_exist"}} {
		if one, other := object.Get(pair[0]), object.Get(pair[1]); one.IsTrue() && other.IsTrue() {
			s.Warnf(other.Key.Span, codeContradiction, "%q and %q cannot both hold; keep one", pair[0], pair[1]).With(s.Removal(other), s.Removal(one))
		}
	}
}
