package lsp

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.lsp.dev/protocol"
)

// encoding leaves out what encoding/json would, and writes a nil slice as [].
var encoding = json.JoinOptions(
	jsonv1.OmitEmptyWithLegacySemantics(true), json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// encode is for the server's own plain values, which always can be.
func encode(value any) protocol.LSPAny {
	var encoded pieces
	_ = json.MarshalWrite(&encoded, value, encoding)
	return bytes.Join(encoded, nil)
}

// pieces keeps what is written to it. One growing buffer would take four times the room of a large test tree.
type pieces [][]byte

func (p *pieces) Write(piece []byte) (int, error) {
	*p = append(*p, bytes.Clone(piece))
	return len(piece), nil
}

// codec knows the protocol's unions.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if encoded, ok := value.(protocol.LSPAny); ok {
		return encoded, nil // A test tree may be tens of megabytes, which the library would check and copy.
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// transport can be closed in mid-read, which standard input cannot.
type transport struct {
	io.ReadCloser
	io.Writer
}

func newTransport(in io.Reader, out io.Writer) transport {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, in)
		writer.CloseWithError(err)
	}()
	return transport{reader, out}
}
