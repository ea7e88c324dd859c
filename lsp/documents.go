package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"truegreen/lsp/internal/text"
)

// document is one version of an open file. It never changes; an edit makes another.
type document struct {
	uri uri.URI
	// file is the real path, with no link among its folders.
	file    string
	version int32
	text    *text.Text
	// lastSaved is the text when the file was opened or last saved.
	lastSaved *text.Text
}

// differsFrom reports whether the buffer has edits that the saved file lacks.
func (d *document) differsFrom(saved []byte) bool {
	content, certain := text.Decode(saved)
	if !certain {
		content = d.lastSaved.String()
	}
	return !text.Same(d.text.String(), content)
}

// document returns nil for a file that is not open.
func (s *server) document(at uri.URI) *document {
	if !at.IsFile() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[at.FsPath()]
}

// documentsIn lists the open files of a checkout, by path.
func (s *server) documentsIn(p *project) []*document {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := slices.DeleteFunc(slices.Collect(maps.Values(s.documents)), func(d *document) bool { return !p.contains(d.file) })
	slices.SortFunc(open, func(a, b *document) int { return strings.Compare(a.file, b.file) })
	return open
}

func (s *server) keep(doc *document) {
	s.mu.Lock()
	s.active = doc.uri.FsPath()
	s.documents[s.active] = doc
	s.mu.Unlock()
	s.publisher.job.Wake()
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if !item.URI.IsFile() {
		return nil
	}
	content := text.New(item.Text)
	doc := &document{uri: item.URI, file: realFile(item.URI.FsPath()), version: item.Version, text: content, lastSaved: content}
	s.learnAlias(filepath.Dir(item.URI.FsPath()), filepath.Dir(doc.file))
	s.keep(doc)
	if !s.can.watchFiles {
		s.touch(doc.file) // It is one of the few chances to notice what other programs changed.
	}
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	old := s.document(params.TextDocument.URI)
	if old == nil {
		return nil
	}
	doc := *old
	doc.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			doc.text = doc.text.Replace(change.Range, change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			doc.text = text.New(change.Text)
		}
	}
	s.keep(&doc)
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	old := s.document(params.TextDocument.URI)
	if old == nil {
		return nil
	}
	doc := *old
	doc.lastSaved = doc.text
	s.mu.Lock()
	s.epochs.head++ // In case HEAD cannot be watched.
	s.mu.Unlock()
	s.keep(&doc)
	s.touch(doc.file)
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return nil
	}
	s.mu.Lock()
	delete(s.documents, doc.uri.FsPath())
	s.mu.Unlock()
	s.publisher.job.Wake()
	s.group.Go(s.releaseProjects)
	return nil
}
