// Package lsp is Truegreen's language server. It reads journals and shows them; to act, it runs the truegreen command.
//
// Notifications are handled in wire order, and only record what changed. One job, the publisher, turns that and each
// project's history into diagnostics. Requests read what the publisher last worked out.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Options describes the program that the server is part of.
type Options struct {
	// Executable is the path of the truegreen command, which carries out every run.
	Executable string
	Version    string
}

// Serve speaks the protocol until the client exits, the input ends or the context does. Runs that it started go on.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn := jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s := newServer(ctx, conn, options)
	conn.Go(ctx, s.handler())

	var err error
	select {
	case <-conn.Done():
		if err = conn.Err(); err != nil {
			err = fmt.Errorf("cannot read the editor's messages (%w); restart the language server", err)
		}
	case err = <-s.exited:
	case <-ctx.Done():
	}
	cancel()
	_ = conn.Close()
	s.group.Close()
	return err
}

// handler keeps notifications in order, lets requests overlap, and survives whatever either does.
func (s *server) handler() jsonrpc2.Handler {
	handle := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	cancellable := protocol.CancelHandler(func(ctx context.Context, req *jsonrpc2.Request) (any, error) {
		method := strings.Clone(req.Method()) // Its bytes are overwritten by the next message, which Async lets in.
		if err := s.admit(method); err != nil {
			return nil, err
		}
		if !req.IsCall() {
			return nil, s.notified(handle, req)
		}
		if method != protocol.MethodInitialize && method != protocol.MethodShutdown {
			jsonrpc2.Async(ctx.Value(pooledKey{}).(context.Context))
		}
		if strings.HasPrefix(method, "truegreen/") { // The library refuses a request with no parameters.
			return s.extension(ctx, method, req.Params())
		}
		result, err := handle(ctx, req)
		return result, unreadable(method, err)
	})
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		isCall := req.IsCall()
		defer func() {
			if cause := recover(); cause != nil {
				s.log(fmt.Errorf("internal error: %v\n%s", cause, debug.Stack()))
				result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", cause)
			}
			if !isCall {
				err = nil // Returning a notification's error would end the connection.
			} else if errors.Is(err, context.Canceled) {
				err = protocol.ErrRequestCancelled
			}
		}()
		if isNotification(req.Method()) == isCall {
			return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "Truegreen has no request %q", req.Method())
		}
		return cancellable(context.WithValue(s.ctx, pooledKey{}, ctx), req)
	}
}

// isNotification tells the methods that take no id. A request without one would run in the
// goroutine that reads messages, and hang it as soon as it asked the client something.
func isNotification(method string) bool {
	name := method[strings.LastIndex(method, "/")+1:]
	return strings.HasPrefix(method, "$/") || strings.HasPrefix(name, "did") ||
		method == protocol.MethodInitialized || method == protocol.MethodExit || method == protocol.MethodWindowWorkDoneProgressCancel
}

// unreadable corrects the library, which calls it a parse error when sound JSON has the wrong parameters.
func unreadable(method string, err error) error {
	switch {
	case !errors.Is(err, jsonrpc2.ErrParse):
		return err
	case method == protocol.MethodInitialize || strings.HasPrefix(method, "textDocument/") || strings.HasPrefix(method, "workspace/"):
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", method, err)
	}
	return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "Truegreen has no request %q", method)
}

// pooledKey holds a message's own context, from which nothing may be derived, not even by CancelHandler: it is recycled
// with the message, and the goroutine that the context package starts to watch it may run after that, and crash.
type pooledKey struct{}

// notified handles a notification. Nothing answers one, so what cannot be read is logged.
func (s *server) notified(handle jsonrpc2.Handler, req *jsonrpc2.Request) error {
	_, err := handle(s.ctx, req)
	if errors.Is(err, jsonrpc2.ErrParse) {
		// Editors send half a surrogate pair, or bytes that are not UTF-8. Dropping such a change would leave the document wrong.
		switch req.Method() {
		case protocol.MethodTextDocumentDidOpen:
			err = leniently(s.ctx, req.Params(), s.DidOpen)
		case protocol.MethodTextDocumentDidChange:
			err = leniently(s.ctx, req.Params(), s.DidChange)
		}
	}
	if errors.Is(err, jsonrpc2.ErrParse) {
		s.log(fmt.Errorf("%s: %w", req.Method(), err))
	}
	return err
}

// leniently passes parameters through encoding/json, which replaces what is not Unicode.
func leniently[Params any](ctx context.Context, raw []byte, handle func(context.Context, *Params) error) error {
	var plain any
	var params Params
	err := json.Unmarshal(raw, &plain)
	if err == nil {
		err = protocol.Unmarshal(encode(plain), &params)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", jsonrpc2.ErrParse, err)
	}
	return handle(ctx, &params)
}
