package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// kindSource is the kind of the actions that apply to a whole file. Editors keep such actions out of the light bulb.
const kindSource protocol.CodeActionKind = "source.truegreen"

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	quickFixes, sources := asksFor(params.Context.Only, protocol.CodeActionKindQuickFix), asksFor(params.Context.Only, kindSource)
	if !quickFixes && !sources {
		return nil, nil // Such as the request for import sorting that holds up a save.
	}
	// An editor asks by itself whenever the cursor moves, and runs what it asks for on saving.
	sources = sources && params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic
	if doc := s.document(params.TextDocument.URI); sources && doc != nil {
		s.recheck(ctx, doc)
	}
	shown, err := s.publisher.page(ctx, params.TextDocument.URI)
	if err != nil || shown.doc == nil {
		return nil, err
	}
	list := menu{server: s, doc: shown.doc, seen: map[menuKey]bool{}}
	if quickFixes {
		list.add(protocol.CodeActionKindQuickFix, s.parkedAnswers())
	}
	for _, n := range shown.notes {
		if quickFixes && n.Range.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= n.Range.End.Line {
			list.add(protocol.CodeActionKindQuickFix, n.actions, n.Diagnostic)
		}
	}
	if sources {
		if p, run := s.runOfFile(shown.doc.file); p != nil { // It is a report or a diff.
			list.add(kindSource, p.view().runActions(run))
		} else if file, ok := s.subjectOf(shown.doc); ok {
			list.add(kindSource, fileActions(file, int(params.Range.Start.Line)+1))
		}
	}
	return list.items, nil
}

func asksFor(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
		return asked == "" || asked == kind || strings.HasPrefix(string(kind), string(asked)+".")
	})
}

// menu collects actions in the form that the client understands, each once.
type menu struct {
	server *server
	doc    *document
	items  []protocol.CommandOrCodeAction
	seen   map[menuKey]bool
}

type menuKey struct {
	title, layer, testCase, finding string
	edit                            protocol.TextEdit
}

func (m *menu) add(kind protocol.CodeActionKind, actions []action, resolves ...protocol.Diagnostic) {
	for _, a := range actions {
		key := menuKey{a.title, a.argument.Layer, a.argument.Case, a.argument.Finding, valueOf(a.edit)}
		if !m.seen[key] {
			m.seen[key] = true
			m.items = append(m.items, m.item(kind, a, resolves))
		}
	}
}

func (m *menu) item(kind protocol.CodeActionKind, a action, resolves []protocol.Diagnostic) protocol.CommandOrCodeAction {
	title := "Truegreen: " + a.title
	if !m.server.can.actionLiterals {
		if a.edit != nil {
			a.command, a.argument = commandEdit, argument{URI: string(m.doc.uri), Version: m.doc.version, Edit: a.edit}
		}
		return new(a.asCommand(title))
	}
	item := &protocol.CodeAction{Title: title, Kind: &kind, Diagnostics: resolves}
	if a.preferred {
		item.IsPreferred = new(true)
	}
	if a.edit == nil {
		item.Command = a.asCommand(title)
	} else {
		item.Edit = &protocol.WorkspaceEdit{}
		m.server.addEdits(item.Edit, m.doc.uri, &m.doc.version, []protocol.TextEdit{*a.edit})
	}
	return item
}

// addEdits adds one file's edits, tied to its version where it is open and the client can check that.
func (s *server) addEdits(to *protocol.WorkspaceEdit, file uri.URI, version *int32, edits []protocol.TextEdit) {
	if len(edits) == 0 {
		return
	}
	if !s.can.versionedEdits {
		if to.Changes == nil {
			to.Changes = map[uri.URI][]protocol.TextEdit{}
		}
		to.Changes[file] = edits
		return
	}
	change := &protocol.TextDocumentEdit{TextDocument: protocol.OptionalVersionedTextDocumentIdentifier{
		TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: file}, Version: version,
	}}
	for i := range edits {
		change.Edits = append(change.Edits, &edits[i])
	}
	to.DocumentChanges = append(to.DocumentChanges, change)
}

// recheck keeps an action from saying that a layer is green where the client has not reported another program's edit.
func (s *server) recheck(ctx context.Context, doc *document) {
	p, err := s.projectOf(filepath.Dir(doc.file))
	if err != nil {
		return
	}
	b := p.board.Load()
	if slices.ContainsFunc(b.LayerNames(), func(name string) bool { return b.Layer(name).Green }) {
		p.history.Recheck()
	}
	_ = s.settle(ctx, p) // The next wait reports a cancelled request.
}

// edit makes a quick fix that came as a command.
func (c *invocation) edit() (string, error) {
	var doc *document
	for _, open := range c.documentsIn(c.project) {
		if string(open.uri) == c.URI {
			doc = open
		}
	}
	if doc == nil || c.Edit == nil || doc.version != c.Version {
		return "", errors.New("the file has changed since that quick fix was offered; ask for it again")
	}
	var edit protocol.WorkspaceEdit
	c.addEdits(&edit, doc.uri, &doc.version, []protocol.TextEdit{*c.Edit})
	return "", c.applyEdit("Quick fix", edit)
}
