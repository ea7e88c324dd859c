package lsptest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
)

// incoming has the parameters of every message that the server sends.
type incoming struct {
	Question
	Progress
	URI           string
	URIs          []string
	Diagnostics   []Diagnostic
	Edit          WorkspaceEdit
	Registrations []Registration
	Text          string
	Change
	// Review is decoded apart, since its keys are those of others.
	Review Review `json:"-"`
}

func (e *Editor) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	var params incoming
	if raw := req.Params(); len(raw) > 0 {
		var into any = &params
		if req.Method() == "truegreen/showReview" {
			into = &params.Review
		}
		if err := json.Unmarshal(raw, into); err != nil {
			e.t.Errorf("%s: %v", req.Method(), err)
		}
	}
	if req.IsCall() {
		jsonrpc2.Async(ctx) // Answering may mean writing to the server, which may be writing too.
	}
	method := string([]byte(req.Method())) // The request's own is borrowed.
	answer, refuse := e.record(method, params)
	e.mu.Lock()
	lacked := slices.Contains(e.lacks, method)
	e.mu.Unlock()
	if lacked {
		return nil, jsonrpc2.ErrMethodNotFound
	}
	switch method {
	case "window/showMessageRequest":
		for _, button := range params.Actions {
			if answer != "" && strings.HasPrefix(button.Title, answer) {
				return map[string]string{"title": button.Title}, nil
			}
		}
	case "window/showDocument":
		return map[string]bool{"success": true}, nil
	case "workspace/applyEdit":
		return map[string]bool{"applied": !refuse && e.apply(params.Edit)}, nil
	case "truegreen/saveFiles":
		for _, uri := range params.URIs {
			e.Save(pathOf(uri))
		}
	}
	return nil, nil
}

func (e *Editor) record(method string, params incoming) (answer string, refuse bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.seen.Methods[method]++
	switch method {
	case "textDocument/publishDiagnostics":
		if params.Diagnostics == nil {
			e.t.Errorf("diagnostics for %s are null, not a list", params.URI)
		}
		e.seen.Diagnostics[pathOf(params.URI)] = params.Diagnostics
	case "window/showMessage":
		e.seen.Messages = append(e.seen.Messages, params.Message)
	case "window/logMessage":
		e.seen.Logs = append(e.seen.Logs, params.Message)
	case "window/showDocument":
		e.seen.Documents = append(e.seen.Documents, pathOf(params.URI))
	case "$/progress":
		if slices.ContainsFunc(e.seen.Progress, func(p Progress) bool { return p.Token == params.Token && p.Value.Kind == "end" }) {
			e.t.Errorf("progress went on after its end: %+v", params.Progress)
		}
		e.seen.Progress = append(e.seen.Progress, params.Progress)
	case "truegreen/changed":
		e.seen.Changes = append(e.seen.Changes, params.Change)
	case "truegreen/showReview":
		e.seen.Reviews = append(e.seen.Reviews, params.Review)
	case "truegreen/output":
		e.seen.Output[params.Token] += params.Text
	case "client/registerCapability":
		e.seen.Registrations = append(e.seen.Registrations, params.Registrations...)
	case "workspace/applyEdit":
		e.seen.Edits = append(e.seen.Edits, params.Edit)
	case "window/showMessageRequest":
		e.seen.Questions = append(e.seen.Questions, params.Question)
		if len(e.answers) > 0 {
			answer, e.answers = e.answers[0], e.answers[1:]
		}
	}
	close(e.news)
	e.news = make(chan struct{})
	return answer, e.refuse
}
