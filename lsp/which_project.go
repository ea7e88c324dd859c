package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"

	"truegreen/loop/config"
	"truegreen/loop/journal"
)

// locate finds the project, afresh, as the command line will.
func (c *invocation) locate() error {
	if c.URI == "" {
		return c.guessProject()
	}
	at, err := uri.Parse(c.URI)
	if err != nil || !at.IsFile() {
		return fmt.Errorf("%s is not a saved file; open one of the project's files and try again", c.URI)
	}
	path := realFile(at.FsPath())
	if c.locateRunFile(path) {
		return nil
	}
	dir := filepath.Dir(path)
	if isFolder(path) {
		dir = realFolder(path)
	}
	if c.project, err = c.findProject(dir); err != nil {
		return err
	}
	if file := c.project.relative(path); !isFolder(path) && file != config.FileName {
		c.file = file
	}
	return nil
}

// locateRunFile lets a command that is given from a report or a diff mean that run.
func (c *invocation) locateRunFile(path string) bool {
	p, run := c.runOfFile(path)
	if p != nil {
		c.project, c.Run = p, cmp.Or(c.Run, run.ID)
	}
	return p != nil
}

// runOfFile returns no project for a real path that is in no run's folder.
func (s *server) runOfFile(path string) (*project, journal.Run) {
	for _, p := range s.allProjects() {
		inside, ok := strings.CutPrefix(path, realFolder(p.store.RunsDir())+"/")
		id, _, _ := strings.Cut(inside, "/")
		if !ok {
			continue
		}
		if run, err := p.store.Skim(id); err == nil {
			return p, run
		}
	}
	return nil, journal.Run{}
}

// guessProject takes the one with the run, else that of the file last worked on, else the workspace's.
func (c *invocation) guessProject() (err error) {
	candidates := c.folderProjects()
	for _, p := range c.allProjects() {
		if c.Run == "" {
			break
		}
		if _, err := p.store.Resolve(c.Run); err == nil {
			c.project = p
			return nil
		}
	}
	if dir := c.activeFolder(); dir != "" {
		c.project, err = c.findProject(dir)
		return err
	}
	if len(candidates) == 0 {
		return errors.New("no project is open; open one of its files, or its folder, and try again")
	}
	picked, err := pick(c, "Which project?", candidates, func(p *project) string { return p.Root })
	if err == nil {
		c.project, err = c.findProject(picked.Root)
	}
	return err
}

// activeFolder returns that of the file last worked on, unless it lies outside the workspace, as a dependency does.
func (s *server) activeFolder() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	doc := s.documents[s.active]
	for _, other := range s.documents {
		if doc == nil && len(s.folders) == 0 {
			doc = other
		}
	}
	if doc == nil || inGitFolder(doc.file) {
		return ""
	}
	inside := len(s.folders) == 0
	for _, f := range s.folders {
		inside = inside || within(f.real, doc.file)
	}
	if !inside {
		return ""
	}
	return filepath.Dir(doc.file)
}
