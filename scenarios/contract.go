package scenarios

import (
	"slices"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

const (
	longHorizonTurns = 4
	dialogueTurns    = 3
)

// checkContract applies the rules that keep a scenario from claiming more than it tests.
func (s scenario) checkContract() {
	if s.stepList() == nil && s.is(vocabulary.Chat, vocabulary.Common) { // These have two names for the key.
		s.Errorf(s.Root.Head(), jsondoc.CodeMissingKey, `the key "steps" is missing; add it with a list, such as [{"action": "send", ...}]`).
			With(s.adding(s.Root, vocabulary.File(s.kind), "steps"))
	}
	for _, shell := range s.stepsOf("assert_shell") {
		if !s.is(vocabulary.Parity) && shell.First("command", "shell") == nil {
			s.Errorf(shell.Head(), jsondoc.CodeMissingKey, `the key "command" is missing; add it with a shell command`).With(s.adding(shell.Node, shell.shape, "command"))
		}
	}
	if len(s.stepList().Items()) == 0 || s.is(vocabulary.Learning, vocabulary.Runbook, vocabulary.IDE, vocabulary.SUT) {
		return
	}
	s.checkLongHorizon()
	if s.is(vocabulary.Chat) {
		s.checkDialogue()
	}
	if producer := s.producer(); producer != nil && !s.Root.Get("expect_no_deliverables").IsTrue() {
		s.checkDeliverables(producer)
		if !s.is(vocabulary.Collab) {
			s.checkWaits(producer)
		}
	}
}

// adding gives an object a key of its shape, with the value that it starts with.
func (s scenario) adding(object *jsondoc.Node, shape *jsondoc.Shape, key string) jsondoc.Fix {
	return s.Addition(object, key, new(jsondoc.Writer).Value(*shape.Field(key)))
}

func (s scenario) checkLongHorizon() {
	evaluation := s.Root.Get("evaluation")
	claim := evaluation.Get("long_horizon")
	if !claim.IsTrue() {
		return
	}
	least, stated := evaluation.Get("min_user_turns").Float()
	if !stated {
		least = longHorizonTurns
	}
	if sends := len(s.stepsOf("send")); float64(sends) < least {
		s.Errorf(claim.Key.Span, codeTooFewTurns,
			`a long-horizon scenario needs at least %g "send" steps, and this has %d; add turns, or remove "long_horizon"`, least, sends)
	}
	if s.is(vocabulary.Chat) && s.stepsOf("assert_transcript_metrics") == nil {
		s.Errorf(claim.Key.Span, codeMissingAssertion, `a long-horizon chat must be measured; add an "assert_transcript_metrics" step`)
	}
}

func (s scenario) checkDialogue() {
	tags := s.Root.Get("tags").Items()
	i := slices.IndexFunc(tags, func(tag *jsondoc.Node) bool { return word(tag) == "dialogue" || word(tag) == "coherence" })
	if i < 0 {
		return
	}
	tag := tags[i]
	if sends := len(s.stepsOf("send")); sends < dialogueTurns {
		s.Errorf(tag.Span, codeTooFewTurns,
			`a chat tagged %q needs at least %d "send" steps, and this has %d; add turns, or remove the tag`, word(tag), dialogueTurns, sends)
	}
	twoSided := func(step step) bool { return anySet(step.Node, "any_match") && anySet(step.Node, "none_match") }
	if s.stepsOf("assert_transcript_metrics") == nil && !slices.ContainsFunc(s.stepsOf("assert_messages"), twoSided) {
		s.Errorf(tag.Span, codeMissingAssertion,
			`a chat tagged %q must check its thread; add "assert_transcript_metrics", or one "assert_messages" with both "any_match" and "none_match"`, word(tag))
	}
}
