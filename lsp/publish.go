package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/work"
)

// publisher keeps the client's diagnostics equal to what the documents and the boards say.
type publisher struct {
	server *server
	job    *work.Job

	// These belong to the job. sheets is by path as the client spells it.
	sheets    map[string]*sheet
	epochs    epochs
	projects  []*project
	locator   *locator
	published map[uri.URI][]protocol.Diagnostic

	mu    sync.Mutex // guards pages
	pages map[uri.URI]page
}

// page is what is shown for one version of an open file.
type page struct {
	doc   *document
	notes []note
}

func newPublisher(s *server) *publisher {
	p := &publisher{server: s, sheets: map[string]*sheet{}, published: map[uri.URI][]protocol.Diagnostic{}, pages: map[uri.URI]page{}}
	p.job = s.group.Job(p.run)
	return p
}

// page waits for earlier changes to be published, so that an answer agrees with what the user sees.
func (p *publisher) page(ctx context.Context, at uri.URI) (page, error) {
	err := p.job.Wait(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pages[at], err
}

func (p *publisher) run() {
	edited, all := p.readDocuments()
	if all = p.updateBoards(edited, all) || all; all {
		p.locator = newLocator()
	}
	for _, sheet := range p.sheets {
		p.locator.open(sheet.doc)
	}
	marked := p.markedFiles()
	current := map[uri.URI]bool{}
	for _, sheet := range p.sheets {
		current[sheet.doc.uri] = true
		if all || edited[sheet.doc.file] || leadsInto(marked[sheet.doc.file], edited) {
			p.publishOpen(sheet, marked[sheet.doc.file])
		}
	}
	for file, marks := range marked {
		if p.locator.isOpen(file) {
			continue
		}
		at := p.server.uriOf(file)
		current[at] = true
		if _, shown := p.published[at]; all || !shown || leadsInto(marks, edited) {
			p.send(at, protocol.Optional[int32]{}, p.markNotes(file, marks), false)
		}
	}
	p.withdraw(current)
	p.server.changes.afterPublishing(all, edited)
	for _, sheet := range p.sheets {
		if sheet.uncompared && p.job.Pause(typingLull) {
			sheet.uncompared = false
			sheet.compareWithHead()
			p.publishOpen(sheet, marked[sheet.doc.file])
		}
	}
}

// readDocuments brings the sheets up to date. It returns the real paths of the edited ones, and whether more has changed.
func (p *publisher) readDocuments() (edited map[string]bool, all bool) {
	s := p.server
	s.mu.Lock()
	documents, now := maps.Clone(s.documents), s.epochs
	s.mu.Unlock()
	before := p.epochs
	p.epochs, all, edited = now, now != before || p.locator == nil, map[string]bool{}
	for path, old := range p.sheets {
		if documents[path] == nil {
			p.noticeWrite(old, nil)
			delete(p.sheets, path)
			all = true
		}
	}
	for path, doc := range documents {
		old := p.sheets[path]
		if old != nil && old.doc == doc && now == before {
			continue
		}
		p.sheets[path] = s.readSheet(doc, old, now.head != before.head)
		p.noticeWrite(old, p.sheets[path])
		edited[doc.file] = true
		all = all || old == nil
	}
	return edited, all
}

// noticeWrite keeps a buffer that has just been saved from bringing back results for the file as it was.
func (p *publisher) noticeWrite(old, now *sheet) {
	if old == nil || !old.writtenSince(now) {
		return
	}
	for _, project := range p.server.allProjects() {
		if project.contains(old.doc.file) {
			project.history.Invalidate()
		}
	}
}

// updateBoards reports whether any has changed.
func (p *publisher) updateBoards(edited map[string]bool, all bool) bool {
	projects := p.server.allProjects()
	changed := !slices.Equal(projects, p.projects)
	p.projects = projects
	for _, project := range projects {
		unsaved := false
		for _, sheet := range p.sheets {
			unsaved = unsaved || sheet.unsaved && project.contains(sheet.doc.file)
		}
		p.followApplications(project, edited, all)
		now := project.tracker.Update(project.history.State(), unsaved)
		project.history.Prefer(now.Origin())
		changed = project.board.Swap(now) != now || changed
	}
	if changed {
		p.server.lensRefresh.Wake()
	}
	return changed
}

// projectMarks is one project's marks on a file. A file has several where projects nest.
type projectMarks struct {
	project *project
	board   *board.Board
	marks   []board.Mark
}

func (p *publisher) markedFiles() map[string][]projectMarks {
	marked := map[string][]projectMarks{}
	for _, project := range p.projects {
		current := project.board.Load()
		for file, marks := range current.Marks {
			marked[project.abs(file)] = append(marked[project.abs(file)], projectMarks{project, current, marks})
		}
	}
	return marked
}

// leadsInto reports whether a related location of any mark is in one of the files.
func leadsInto(groups []projectMarks, files map[string]bool) bool {
	return slices.ContainsFunc(groups, func(group projectMarks) bool {
		return slices.ContainsFunc(group.marks, func(mark board.Mark) bool {
			return slices.ContainsFunc(mark.Related, func(related board.Related) bool { return files[group.project.abs(related.File)] })
		})
	})
}

func (p *publisher) publishOpen(sheet *sheet, marks []projectMarks) {
	doc := sheet.doc
	notes := mergeNotes(sheet.notes(), p.markNotes(doc.file, marks))
	p.mu.Lock()
	earlier := p.pages[doc.uri].doc
	p.pages[doc.uri] = page{doc, notes}
	p.mu.Unlock()
	// A client may wait for word on each version of a file that is validated, and may drop what is about an older one.
	fresh := earlier == nil || earlier.version != doc.version
	p.send(doc.uri, protocol.NewOptional(doc.version), notes, fresh && (sheet.validated || len(notes) > 0))
}

func (p *publisher) send(at uri.URI, version protocol.Optional[int32], notes []note, always bool) {
	diagnostics := make([]protocol.Diagnostic, len(notes))
	for i, note := range notes {
		diagnostics[i] = note.Diagnostic
	}
	old := p.published[at]
	if !always && (len(old)+len(notes) == 0 || reflect.DeepEqual(old, diagnostics)) {
		return
	}
	if delete(p.published, at); len(diagnostics) > 0 {
		p.published[at] = diagnostics
	}
	params := &protocol.PublishDiagnosticsParams{URI: at, Version: version, Diagnostics: diagnostics}
	if err := p.server.client.PublishDiagnostics(p.server.ctx, params); err != nil {
		p.server.log(err)
	}
}

// withdraw clears the files that are neither open nor marked any longer.
func (p *publisher) withdraw(current map[uri.URI]bool) {
	for at := range p.published {
		if !current[at] {
			p.send(at, protocol.Optional[int32]{}, nil, true)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.pages, func(at uri.URI, _ page) bool { return p.sheets[at.FsPath()] == nil })
}
