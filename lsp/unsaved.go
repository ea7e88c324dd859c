package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/text"
)

// methodSaveFiles asks the client to save the documents in "uris", and to answer when it has.
const methodSaveFiles = "truegreen/saveFiles"

// The answers to a prompt about unsaved buffers.
const (
	answerSave   = "Save and run"
	answerSaved  = "Run on the saved files"
	answerCancel = "Cancel"
)

// confirmSaved keeps a run from silently testing other code than the user sees.
func (c *invocation) confirmSaved() error {
	names, uris := c.unsaved()
	if len(names) == 0 {
		return nil
	}
	answers := []string{answerSaved, answerCancel}
	if c.can.SaveFiles {
		answers = slices.Insert(answers, 0, answerSave)
	}
	question := fmt.Sprintf("Tests run on saved files, and there are unsaved changes in %s", board.OneLine(strings.Join(names, ", "), 200))
	answer, err := choose(c, question, answers, func(answer string) string { return answer })
	switch {
	case err != nil || answer == answerSaved:
		return err
	case answer == answerCancel:
		return errDeclined
	}
	if _, err := c.conn.Call(c.ctx, methodSaveFiles, map[string][]uri.URI{"uris": uris}, nil); err != nil {
		return fmt.Errorf("the editor could not save (%w); nothing was run", err)
	}
	if names, _ = c.unsaved(); len(names) > 0 {
		return fmt.Errorf("the editor did not save %s; nothing was run", strings.Join(names, ", "))
	}
	return nil
}

func (c *invocation) unsaved() (names []string, uris []uri.URI) {
	for _, doc := range c.documentsIn(c.project) {
		if doc.differsFrom(text.Read(doc.file)) {
			names, uris = append(names, filepath.Base(doc.file)), append(uris, doc.uri)
		}
	}
	return names, uris
}
