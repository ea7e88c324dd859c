package lsp

import (
	"strings"

	"go.lsp.dev/protocol"
)

// log writes to the editor's log of the server.
func (s *server) log(err error) {
	if s.ctx.Err() == nil {
		_ = s.client.LogMessage(s.ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: strings.ToValidUTF8(err.Error(), "?")})
	}
}

// plainText keeps the words of a test or an agent from becoming a link, as [these](would) in VS Code's messages.
func plainText(message string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(message, "?"), "](", "] (")
}

func (s *server) tell(level protocol.MessageType, message string) {
	_ = s.client.ShowMessage(s.ctx, &protocol.ShowMessageParams{Type: level, Message: "Truegreen: " + plainText(message)})
}

// show opens a file in the editor, or else says where it is.
func (s *server) show(what, path string) {
	if s.can.showDocument {
		shown, err := s.client.ShowDocument(s.ctx, &protocol.ShowDocumentParams{URI: s.uriOf(path), TakeFocus: new(true)})
		if err == nil && valueOf(shown).Success {
			return
		}
	}
	s.tell(protocol.MessageTypeInfo, "The "+what+" is in "+path)
}
