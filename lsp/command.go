package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	commandGate         = "truegreen.gate"
	commandFix          = "truegreen.fix"
	commandBrief        = "truegreen.brief"
	commandVerify       = "truegreen.verify"
	commandAccept       = "truegreen.accept"
	commandDismiss      = "truegreen.dismiss"
	commandCancel       = "truegreen.cancel"
	commandApply        = "truegreen.apply"
	commandDiscard      = "truegreen.discard"
	commandReport       = "truegreen.report"
	commandDiff         = "truegreen.diff"
	commandGrow         = "truegreen.grow"
	commandGaps         = "truegreen.gaps"
	commandResume       = "truegreen.resume"
	commandNewLoop      = "truegreen.newLoop"
	commandRunLoop      = "truegreen.runLoop"
	commandAddLoop      = "truegreen.addLoop"
	commandScheduleLoop = "truegreen.scheduleLoop"
	commandRearm        = "truegreen.rearm"
	// commandTranscript opens a scenario's latest conversation.
	commandTranscript = "truegreen.transcript"
	// commandEdit carries a quick fix for a client whose code actions can only be commands.
	commandEdit = "truegreen.edit"
)

// commands maps each name to its handler, which returns the id of the run that it started or worked on.
func commands() map[string]func(*invocation) (string, error) {
	return map[string]func(*invocation) (string, error){
		commandGate:         (*invocation).gate,
		commandFix:          (*invocation).fix,
		commandBrief:        (*invocation).brief,
		commandVerify:       (*invocation).verify,
		commandAccept:       (*invocation).accept,
		commandDismiss:      (*invocation).dismiss,
		commandCancel:       (*invocation).cancel,
		commandApply:        (*invocation).apply,
		commandDiscard:      (*invocation).discard,
		commandReport:       (*invocation).report,
		commandDiff:         (*invocation).diff,
		commandGrow:         (*invocation).grow,
		commandGaps:         (*invocation).gaps,
		commandResume:       (*invocation).resume,
		commandNewLoop:      (*invocation).newLoop,
		commandRunLoop:      (*invocation).runLoop,
		commandAddLoop:      (*invocation).addLoop,
		commandScheduleLoop: (*invocation).scheduleLoop,
		commandRearm:        (*invocation).rearm,
		commandTranscript:   (*invocation).transcript,
		commandEdit:         (*invocation).edit,
	}
}

// argument is what every command takes. All of it is optional.
type argument struct {
	// URI picks the project and, without a layer, the file.
	URI     string `json:"uri,omitempty"`
	Layer   string `json:"layer,omitempty"`
	Case    string `json:"case,omitempty"`
	Run     string `json:"run,omitempty"`
	Finding string `json:"finding,omitempty"`
	// Failed narrows a gate to what failed last time, and Proposal asks for the diff of the test edits.
	Failed   bool `json:"failed,omitempty"`
	Proposal bool `json:"proposal,omitempty"`
	// InFile keeps the URI's file as the scope beside a layer.
	InFile bool   `json:"file,omitempty"`
	Round  int    `json:"round,omitempty"`
	Agent  string `json:"agent,omitempty"`
	// Loop is a named loop or a starter, Folder the URI of where it is to work, and At a cron line.
	Loop   string `json:"loop,omitempty"`
	Folder string `json:"folder,omitempty"`
	At     string `json:"at,omitempty"`
	// Answers holds, by question, what the user chose in a client that cannot ask.
	Answers map[string]string `json:"answers,omitempty"`
	// Version and Edit are for commandEdit.
	Version int32              `json:"version,omitempty"`
	Edit    *protocol.TextEdit `json:"edit,omitempty"`
}

func (a argument) withLayer(layer string) argument { return argument{URI: a.URI, Layer: layer} }
func (a argument) withRun(id string) argument      { return argument{URI: a.URI, Run: id} }
func (a argument) withFile(layer string) argument {
	return argument{URI: a.URI, Layer: layer, InFile: true}
}
func (a argument) withCase(layer, id string) argument {
	return argument{URI: a.URI, Layer: layer, Case: id}
}

func parseArgument(arguments []protocol.LSPAny) (arg argument, err error) {
	if len(arguments) == 0 || json.Unmarshal(arguments[0], &arg.URI) == nil {
		return arg, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments[0]))
	decoder.DisallowUnknownFields() // A misspelt key must not widen a run, or pick another.
	return arg, decoder.Decode(&arg)
}

// invocation is one use of a command.
type invocation struct {
	*server
	argument
	project *project
	// file is the one that the URI names, relative to the root; "" for a folder or the configuration.
	file string
	// origin is the command as it was given, to give again with an answer.
	origin action
}

// errDeclined ends a command quietly: the user closed a prompt.
var errDeclined = errors.New("declined")

// ExecuteCommand answers {"id": ...} or null. A failure is shown as a message, which every client displays.
// It runs under the session's context, so that a client's time limit cannot cut short a prompt or an edit.
func (s *server) ExecuteCommand(_ context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	handle, known := commands()[params.Command]
	if !known {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "Truegreen has no command %q", params.Command)
	}
	arg, err := parseArgument(params.Arguments)
	if err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes a URI, or an object with keys such as uri, layer, case and run: %v", params.Command, err)
	}
	s.park(nil)
	call, id := &invocation{server: s, argument: arg, origin: commandAction("", params.Command, arg)}, ""
	if err = call.locate(); err == nil {
		id, err = handle(call)
	}
	if err != nil && !errors.Is(err, errDeclined) {
		s.tell(protocol.MessageTypeError, err.Error())
	}
	if err != nil || id == "" {
		return encode(nil), nil
	}
	return encode(map[string]string{"id": id}), nil
}
