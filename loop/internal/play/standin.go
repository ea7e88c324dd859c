package play

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/internal/play/target"
	"truegreen/scenarios"
	"truegreen/scenarios/expect"
)

// standIn is a target that answers at once: one message with a wrong reply, and the others with a placeholder.
type standIn struct {
	script *scenarios.Script
	// real is the target that it stands in for.
	real  config.Target
	wrong Wrong
	// metadata is that of the wrong reply.
	metadata map[string]any
	// ahead holds the steps after the one that is being played. They say who answers, since a stand-in cannot route.
	ahead []scenarios.Step

	messages []scenarios.Message
	counter  turnCounter
	// answered lists the turns that had a reply, and suspect is nil until the wrong one was given.
	answered []Turn
	suspect  *expect.Suspect
}

func placeholder(from string) scenarios.Message {
	return scenarios.Message{Role: scenarios.Assistant, From: from, Content: "(a right reply)"}
}

func (s *standIn) Send(_ context.Context, message scenarios.Message, to string) error {
	turn, speakers := s.counter.next(strings.TrimSpace(message.Content)), s.speakers(message, to)
	if len(speakers) > 0 {
		s.answered = append(s.answered, turn)
		if turn == s.wrong.Turn {
			s.suspect = &expect.Suspect{Asked: len(s.messages), Replies: len(speakers)}
		}
	}
	s.messages = append(s.messages, message)
	for _, name := range speakers {
		reply := placeholder(name)
		if turn == s.wrong.Turn {
			reply.Content, reply.Metadata = s.wrong.reply(), s.metadata
		}
		s.messages = append(s.messages, reply)
	}
	return nil
}

// speakers returns the agents that the scenario expects to answer a message. "" stands for any.
func (s *standIn) speakers(message scenarios.Message, to string) (names []string) {
	silent := !asksForReply(message.Content)
	for _, step := range restOfTurn(s.ahead) {
		switch step.Action {
		case "wait_reply":
			names = append(names, expect.Scene{Script: s.script}.Agent(step))
		case "wait_discussion":
			names = slices.Concat(names, s.script.Agents, scenarios.AgentNames(step.Get("required_agents")))
			if len(names) == 0 {
				names = []string{to}
			}
		case "wait_no_reply":
			silent = true
		}
	}
	if len(names) == 0 && !silent {
		return []string{to}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// restOfTurn returns the steps before the next send.
func restOfTurn(steps []scenarios.Step) []scenarios.Step {
	if next := slices.IndexFunc(steps, func(step scenarios.Step) bool { return step.Action == "send" }); next >= 0 {
		return steps[:next]
	}
	return steps
}

func (s *standIn) Look(context.Context) (target.View, error) {
	return target.View{Messages: s.messages, Settled: true, Certain: true}, nil
}

// Perform lets a step pass if the real target may perform it. One that does something may have made the real target speak.
func (s *standIn) Perform(_ context.Context, action string, _ json.RawMessage) (target.Answer, error) {
	if !target.MayPerform(s.real, action) {
		return target.Answer{}, target.ErrUnsupported
	}
	if action != "channel_interject" && !strings.HasPrefix(action, "assert_") {
		s.messages = append(s.messages, placeholder(""))
	}
	return target.Answer{OK: true}, nil
}

func (s *standIn) Close() error { return nil }
