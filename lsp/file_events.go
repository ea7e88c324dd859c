package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"truegreen/loop/config"
)

func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	folders := map[string]string{} // A build can change thousands of files in a few folders.
	for _, change := range params.Changes {
		if path := change.URI.FsPath(); change.URI.IsFile() && !inGitFolder(path) {
			dir := filepath.Dir(path)
			if folders[dir] == "" {
				folders[dir] = realFolder(dir)
			}
			s.touch(filepath.Join(folders[dir], filepath.Base(path)))
		}
	}
	return nil
}

// touch notes that a file may have changed on disk.
func (s *server) touch(file string) {
	s.mu.Lock()
	s.touched[file] = true
	s.mu.Unlock()
	s.fileEvents.Wake()
}

// fileEventPause follows each batch of file events, so that a stream of them does not keep git busy.
const fileEventPause = 50 * time.Millisecond

func (s *server) handleFileEvents() {
	s.mu.Lock()
	touched := slices.Collect(maps.Keys(s.touched))
	clear(s.touched)
	s.epochs.files++
	if slices.ContainsFunc(touched, func(file string) bool { return filepath.Base(file) == config.FileName }) {
		clear(s.homes) // A project may have begun or ended there.
	}
	s.mu.Unlock()
	for _, p := range s.allProjects() {
		if slices.ContainsFunc(touched, p.contains) {
			p.forgetCatalogs()
			p.index.filesChanged(touched)
			p.history.Recheck()
		}
	}
	s.publisher.job.Wake()
	s.lensRefresh.Wake()
	time.Sleep(fileEventPause)
}
