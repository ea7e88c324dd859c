package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/history"
	"truegreen/scenarios"
)

// project is a folder that Truegreen works on. It is the listener of its own history.
type project struct {
	repo.Project
	server  *server
	store   journal.Store
	history *history.History
	ctx     context.Context
	close   context.CancelFunc

	// tracker and applications belong to the publisher, which stores each board.
	tracker      board.Tracker
	applications []*application
	board        atomic.Pointer[board.Board]
	// applied is a change that has just gone into the buffers, until the publisher takes it.
	applied atomic.Pointer[application]
	index   *testIndex

	mu sync.Mutex // guards the fields below
	// catalogs is by folder where there is no repository, else it has one entry.
	catalogs map[string]func() catalog
	// These are by run. live is ahead of the board, which does not follow each step.
	live             map[string]journal.Run
	progress         map[string]*progress
	ended, announced map[string]bool
}

// home is the answer to which project a folder is in.
type home struct {
	project *project
	err     error
}

// projectOf returns the project of a real folder. It runs git the first time.
func (s *server) projectOf(dir string) (*project, error) {
	s.mu.Lock()
	known, ok := s.homes[dir]
	s.mu.Unlock()
	if ok {
		return known.project, known.err
	}
	return s.findProject(dir)
}

// findProject is projectOf without the cache.
func (s *server) findProject(dir string) (*project, error) {
	existing := dir
	for !isFolder(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	found, err := repo.Find(s.ctx, existing)
	var store journal.Store
	if err == nil {
		store, err = journal.Open(found)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.homes[dir] = home{err: err}
		return nil, err
	}
	if s.projects[found] == nil {
		s.dropProjects(func(p *project) bool { return p.Root == found.Root }) // It has gained or lost its repository.
		s.projects[found] = s.openProject(found, store)
	}
	s.homes[dir] = home{project: s.projects[found]}
	return s.projects[found], nil
}

func (s *server) openProject(found repo.Project, store journal.Store) *project {
	p := &project{
		Project: found, server: s, store: store, index: newTestIndex(), live: map[string]journal.Run{},
		catalogs: map[string]func() catalog{}, progress: map[string]*progress{}, ended: map[string]bool{}, announced: map[string]bool{},
	}
	p.ctx, p.close = context.WithCancel(s.ctx)
	p.history = history.Open(p.ctx, found, store, s.group, p)
	p.board.Store(p.tracker.Update(p.history.State(), false))
	p.history.Recheck()
	return p
}

// dropProjects needs mu.
func (s *server) dropProjects(unwanted func(*project) bool) {
	for key, p := range s.projects {
		if unwanted(p) {
			p.close()
			delete(s.projects, key)
			maps.DeleteFunc(s.homes, func(_ string, h home) bool { return h.project == p })
			s.publisher.job.Wake()
		}
	}
}

// releaseProjects lets go of those that have no open file and no part in the workspace.
func (s *server) releaseProjects() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropProjects(func(p *project) bool {
		for _, doc := range s.documents {
			if within(p.Root, doc.file) {
				return false
			}
		}
		return len(p.board.Load().Running) == 0 &&
			!slices.ContainsFunc(s.folders, func(f folder) bool { return within(f.real, p.Root) || within(p.Root, f.real) })
	})
}

func (s *server) allProjects() []*project {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.projects), func(a, b *project) int { return strings.Compare(a.Root, b.Root) })
}

// folderProjects opens the project of each workspace folder. Those in subfolders are found when one of their files is opened.
func (s *server) folderProjects() []*project {
	s.mu.Lock()
	folders := slices.Clone(s.folders)
	s.mu.Unlock()
	var projects []*project
	for _, f := range folders {
		if p, err := s.projectOf(f.real); err != nil {
			s.log(err)
		} else if !slices.Contains(projects, p) {
			projects = append(projects, p)
		}
	}
	return projects
}

// contains reports whether a real path is part of the tree that the project's results hold for.
func (p *project) contains(file string) bool {
	return within(p.Top, file) && !inGitFolder(strings.TrimPrefix(file, p.Top)) && !within(p.store.RunsDir(), file)
}

// isFixture reports whether the project is only a scenario's fixture that has a configuration of its own.
func (p *project) isFixture() bool { return scenarios.IsFixture(p.Prefix() + "/file") }

// abs returns the real path of a file that is relative to the root.
func (p *project) abs(file string) string { return filepath.Join(p.Root, filepath.FromSlash(file)) }

// relative is the reverse of abs.
func (p *project) relative(file string) string {
	relative, _ := filepath.Rel(p.Root, file) // Both are absolute.
	return filepath.ToSlash(relative)
}

func (p *project) Changed() { p.server.publisher.job.Wake() }

func (p *project) Log(err error) { p.server.log(err) }

func (p *project) HeadMoved() {
	p.server.mu.Lock()
	p.server.epochs.head++
	p.server.mu.Unlock()
	p.server.touch(p.Top)
}

func (p *project) OpenFiles() []string {
	var files []string
	for _, doc := range p.server.documentsIn(p) {
		files = append(files, p.relative(doc.file))
	}
	return files
}
