package lsp

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
)

// methodChoose asks the client to show "question" over a list of "choices", and to answer with an index or null.
const methodChoose = "truegreen/choose"

var errCannotAsk = errors.New("the editor cannot ask")

// pick is choose, without a question where there is one choice.
func pick[T any](c *invocation, question string, choices []T, title func(T) string) (T, error) {
	if len(choices) == 1 {
		return choices[0], nil
	}
	return choose(c, question, choices, title)
}

// choose asks a question that a command cannot go on without. A command asks before it changes anything, since it may be
// given again with the answer.
func choose[T any](c *invocation, question string, choices []T, title func(T) string) (none T, err error) {
	titles := make([]string, len(choices))
	for i, choice := range choices {
		if titles[i] = title(choice); slices.Contains(titles[:i], titles[i]) {
			titles[i] += fmt.Sprintf(" (%d)", i+1)
		}
	}
	answer, answered := c.Answers[question]
	switch {
	case answered && slices.Contains(titles, answer):
	case c.can.Choose: // VS Code hides messages after a while.
		answer, err = c.askWithList(question, titles)
	default:
		answer, err = c.askWithButtons(question, titles)
	}
	if err != nil {
		return none, err
	}
	return choices[slices.Index(titles, answer)], nil
}

func (c *invocation) askWithList(question string, titles []string) (string, error) {
	var at *int
	if _, err := c.conn.Call(c.ctx, methodChoose, map[string]any{"question": question, "choices": titles}, &at); err != nil {
		return "", fmt.Errorf("nothing was done, since the editor could not ask (%w): %s", err, question)
	}
	if at == nil || *at < 0 || *at >= len(titles) {
		return "", errDeclined
	}
	return titles[*at], nil
}

// askWithButtons falls back on code actions. A client that does not declare buttons may show them, refuse, or drop the question.
func (c *invocation) askWithButtons(question string, titles []string) (string, error) {
	if !c.can.buttons {
		c.park(c.answersTo(question, titles))
	}
	answer, err := ask(c.server, protocol.MessageTypeWarning, question, titles, func(title string) string { return title })
	if err == nil || c.can.buttons && !errors.Is(err, errCannotAsk) {
		c.park(nil)
		return answer, err
	}
	c.park(c.answersTo(question, titles))
	c.tell(protocol.MessageTypeWarning, "Answer in the code actions: "+question)
	return "", errDeclined
}

// answersTo gives the command again, once with each answer.
func (c *invocation) answersTo(question string, titles []string) []action {
	answers := make([]action, len(titles))
	for i, title := range titles {
		answers[i] = c.origin
		answers[i].title, answers[i].argument.Answers = "Answer: "+title, map[string]string{}
		maps.Copy(answers[i].argument.Answers, c.Answers)
		answers[i].argument.Answers[question] = title
	}
	return answers
}

// park offers answers as the first code actions of every file, until the next command.
func (s *server) park(answers []action) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parked = answers
}

func (s *server) parkedAnswers() []action {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.parked
}

// ask shows a message with buttons. It waits for the user, so it must not be called from a notification.
func ask[T any](s *server, level protocol.MessageType, message string, choices []T, title func(T) string) (none T, err error) {
	buttons := make([]protocol.MessageActionItem, len(choices))
	for i, choice := range choices {
		buttons[i].Title = title(choice)
	}
	params := &protocol.ShowMessageRequestParams{Type: level, Message: "Truegreen: " + plainText(message), Actions: buttons}
	answer, err := s.client.ShowMessageRequest(s.ctx, params)
	if err != nil {
		return none, fmt.Errorf("%w: %w", errCannotAsk, err)
	}
	if at := slices.Index(buttons, valueOf(answer)); at >= 0 {
		return choices[at], nil
	}
	return none, errDeclined
}
