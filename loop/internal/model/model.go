// Package model talks to a model on the Ollama server that OLLAMA_HOST names.
// A call has no time limit but its context's.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ollama/ollama/api"

	"truegreen/loop/config"
)

// DefaultWindow is the context size, in tokens, where the configuration sets none.
const DefaultWindow = 16384

const (
	minWindow     = 2048
	maxReplyBytes = 1 << 20
	// callBytes is what a tool call counts towards that.
	callBytes = 1 << 10
	// maxAttempts bounds the tries at a conversation that the server finds too long.
	maxAttempts = 3
)

// Model is a model that the server was seen to have.
type Model struct {
	client *api.Client
	name   string
	window int
	// replyTokens is the part of the window that is kept for the reply.
	replyTokens int
	options     map[string]any
	// takesTools is false for a model whose template has no place for tools.
	takesTools bool
	// read and written count the tokens of every call so far.
	read, written atomic.Int64
}

// Request is a conversation to continue.
type Request struct {
	// Messages may start with a system message. The first after that is the task,
	// which is kept when older messages have to make room.
	Messages []api.Message
	Tools    api.Tools
	// Format is a JSON Schema that the reply must follow.
	Format json.RawMessage
	Leash  Leash
}

// Open finds the model. An error says what is missing and which command mends it.
func Open(ctx context.Context, settings config.Ollama) (*Model, error) {
	if strings.TrimSpace(settings.Model) == "" {
		return nil, errors.New("no Ollama model is named. Choose one of those that `ollama list` shows")
	}
	if settings.NumCtx != 0 && settings.NumCtx < minWindow {
		return nil, fmt.Errorf("num_ctx is %d, which leaves no room to work. Set it to %d or more, or leave it out", settings.NumCtx, minWindow)
	}
	m := &Model{client: connect(), name: settings.Model, window: cmp.Or(settings.NumCtx, DefaultWindow)}
	shown, err := m.client.Show(ctx, &api.ShowRequest{Model: m.name})
	if err != nil {
		return nil, explain(ctx, m.name, err)
	}
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, "completion") {
		return nil, fmt.Errorf("the Ollama model %q cannot chat. Choose another of those that `ollama list` shows", m.name)
	}
	m.takesTools = slices.Contains(shown.Capabilities, "tools")
	// The server lowers num_ctx to what the model was trained for, without a word.
	if trained, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok && trained > 0 {
		m.window = min(m.window, int(trained))
	}
	m.replyTokens = min(cmp.Or(settings.NumPredict, m.window/4), m.window/2)
	m.options = map[string]any{"num_ctx": m.window, "num_predict": m.replyTokens}
	for name, value := range map[string]json.Number{"temperature": settings.Temperature, "seed": settings.Seed} {
		if value != "" {
			m.options[name] = value
		}
	}
	return m, nil
}

// Room returns how many tokens a prompt has left beside the given messages.
func (m *Model) Room(messages ...api.Message) int { return m.window - m.replyTokens - cost(messages) }

// Window returns the size of the model's context, in tokens.
func (m *Model) Window() int { return m.window }

// Tokens returns how many the model has read and written since it was opened, as the server counts them.
func (m *Model) Tokens() (input, output int) { return int(m.read.Load()), int(m.written.Load()) }

// Chat returns the model's next message. Its Content holds neither reasoning nor
// tool calls, in whatever form the model wrote them.
func (m *Model) Chat(ctx context.Context, request Request) (api.Message, error) {
	messages, tools, leashed := request.Messages, request.Tools, false
	if !m.takesTools && len(tools) > 0 {
		request.Tools = request.Leash.offered(tools)
		messages, tools = toolsAsText(messages, request.Tools), nil
		if leashed = request.Leash != Free; leashed {
			request.Format = callSchema(request.Tools)
		}
	}
	budget := m.Room()
	if len(tools) > 0 {
		budget -= tokens(tools.String())
	}
	for attempt := 1; ; attempt++ {
		reply, err := m.send(ctx, &api.ChatRequest{
			Model: m.name, Messages: fit(messages, budget), Tools: tools, Format: request.Format,
			Options: m.options, Truncate: new(false),
		})
		switch {
		case err != nil && tooLong.MatchString(err.Error()) && attempt < maxAttempts:
			budget /= 2 // Token counts are estimates; the server has the last word.
		case err != nil:
			return api.Message{}, explain(ctx, m.name, err)
		case leashed:
			return unleashed(reply, request.Tools)
		case request.Format != nil && json.Valid([]byte(reply.Content)):
			return reply, nil // A </think> in one of its strings is only a quotation.
		default:
			return interpret(reply, request.Tools), nil
		}
	}
}

func (m *Model) send(ctx context.Context, request *api.ChatRequest) (api.Message, error) {
	reply := api.Message{Role: "assistant"}
	var content strings.Builder
	size, done := 0, false
	err := m.client.Chat(ctx, request, func(part api.ChatResponse) error {
		content.WriteString(part.Message.Content)
		reply.ToolCalls = append(reply.ToolCalls, part.Message.ToolCalls...)
		done = part.Done
		m.read.Add(int64(part.PromptEvalCount))
		m.written.Add(int64(part.EvalCount))
		if size += 1 + len(part.Message.Content) + len(part.Message.ToolCalls)*callBytes; size > maxReplyBytes {
			return errors.New("the reply is over 1 MB")
		}
		return nil
	})
	if err == nil && !done {
		err = errors.New("the reply broke off")
	}
	reply.Content = content.String()
	return reply, err
}
