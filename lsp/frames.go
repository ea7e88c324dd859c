package lsp

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
	"go.lsp.dev/jsonrpc2"
)

// frames is what the library's own streams offer beyond jsonrpc2.Stream, and what its connections read through.
type frames interface {
	jsonrpc2.Stream
	ReadFrame(context.Context) ([]byte, int64, error)
	WriteFrame(context.Context, []byte) (int64, error)
}

// forgivingStream answers a message that is no JSON-RPC, and reads on. The library would end the connection.
type forgivingStream struct{ frames }

func newStream(in io.Reader, out io.Writer) forgivingStream {
	return forgivingStream{jsonrpc2.NewHeaderStream(newTransport(in, out)).(frames)}
}

func (s forgivingStream) ReadFrame(ctx context.Context) ([]byte, int64, error) {
	for {
		frame, size, err := s.frames.ReadFrame(ctx)
		if err != nil {
			return nil, size, err // With no sound header, nothing says where the next message starts.
		}
		_, fault := jsonrpc2.DecodeMessage(frame)
		if fault == nil {
			return frame, size, nil
		}
		if bytes.Contains(frame, []byte(`/didChange"`)) { // Later edits would land in the wrong text, and so would an applied fix.
			return nil, size, fmt.Errorf("an edit was lost: %w", fault)
		}
		if _, err := s.Write(ctx, refusalOf(frame)); err != nil {
			return nil, size, err
		}
	}
}

// refusalOf answers under the message's own id, if it is plainly a request, so that the client does not wait.
func refusalOf(frame []byte) *jsonrpc2.Response {
	var id jsonrpc2.ID
	if !gjson.ValidBytes(frame) {
		return jsonrpc2.NewResponse(id, nil, jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not JSON"))
	}
	switch given := gjson.GetBytes(frame, "id"); {
	case !gjson.GetBytes(frame, "method").Exists():
	case given.Type == gjson.Number:
		id = jsonrpc2.NewNumberID(given.Int())
	case given.Type == gjson.String:
		id = jsonrpc2.NewStringID(given.Str)
	}
	return jsonrpc2.NewResponse(id, nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the message is not JSON-RPC 2.0"))
}
