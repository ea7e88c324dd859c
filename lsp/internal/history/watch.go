package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// newFolders is how many of the newest run folders are watched whoever they belong to, which shows only with their first event.
const newFolders = 16

// watcher turns file events into news of runs, and of HEAD.
type watcher struct {
	history *History
	// events is nil where the system has no watches to give.
	events          *fsnotify.Watcher
	runsDir, gitDir string
	since           time.Time

	mu sync.Mutex // guards the fields below
	// nearest is runsDir or, until that exists, the nearest folder above it.
	nearest string
	watched map[string]bool
	newest  []string
}

func (h *History) watch() *watcher {
	w := &watcher{history: h, runsDir: h.store.RunsDir(), since: time.Now(), watched: map[string]bool{}}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		h.listener.Log(fmt.Errorf("cannot watch for runs (%w); those started in a terminal show up when a file is saved", err))
		return w
	}
	w.events = events
	context.AfterFunc(h.ctx, func() { _ = events.Close() }) // A server that is stopping never starts listen.
	if h.project.HasRepository() {
		if w.gitDir, err = h.project.Git().Line(h.ctx, "rev-parse", "--absolute-git-dir"); err == nil {
			_ = events.Add(w.gitDir) // Without it, a save still brings news of HEAD.
		}
	}
	w.approach()
	h.group.Background(w.listen)
	return w
}

// blind reports whether runs can begin unseen.
func (w *watcher) blind() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.nearest == ""
}

// approach watches the deepest folder on the way to runsDir. It looks again after each step, since the next may have just been made.
func (w *watcher) approach() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for again := true; again; {
		dir := deepest(w.runsDir)
		if w.nearest != dir && w.nearest != w.gitDir {
			_ = w.events.Remove(w.nearest)
		}
		if w.nearest = dir; w.events.Add(dir) != nil {
			w.nearest = ""
		}
		again = deepest(w.runsDir) != dir
	}
	if w.nearest == w.runsDir {
		entries, _ := os.ReadDir(w.runsDir) // Ids sort by time.
		for _, entry := range entries[max(0, len(entries)-newFolders):] {
			w.addNew(entry.Name())
		}
	}
}

func deepest(dir string) string {
	for {
		if _, err := os.Stat(dir); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

// addNew needs mu.
func (w *watcher) addNew(id string) {
	w.newest = append(w.newest[max(0, len(w.newest)-newFolders+1):], id)
	w.watched[id] = true
	_ = w.events.Add(filepath.Join(w.runsDir, id))
}

// keep watches these runs and the newest, and no others. It returns those that were not watched before.
func (w *watcher) keep(ids []string) (added []string) {
	if w.events == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for id := range w.watched {
		if !slices.Contains(ids, id) && !slices.Contains(w.newest, id) {
			delete(w.watched, id)
			_ = w.events.Remove(filepath.Join(w.runsDir, id))
		}
	}
	for _, id := range ids {
		if !w.watched[id] {
			w.watched[id], added = true, append(added, id)
			_ = w.events.Add(filepath.Join(w.runsDir, id))
		}
	}
	return added
}

func (w *watcher) listen() {
	defer w.events.Close()
	for {
		select {
		case <-w.history.ctx.Done():
			return
		case <-w.events.Errors: // Events were lost.
			w.approach()
			w.history.requestRescan()
		case event := <-w.events.Events:
			if event.Op != fsnotify.Chmod {
				w.handle(event)
			}
		}
	}
}

func (w *watcher) handle(event fsnotify.Event) {
	const separator = string(filepath.Separator)
	dir, name := filepath.Dir(event.Name), filepath.Base(event.Name)
	switch {
	case dir == w.gitDir && (name == "HEAD" || name == "HEAD.lock" && event.Has(fsnotify.Remove)):
		// A commit leaves HEAD as it is, but holds its lock until the branch has moved.
		w.history.listener.HeadMoved()
	case strings.HasPrefix(w.runsDir+separator, event.Name+separator):
		w.approach()
		w.history.requestRescan()
	case dir == w.runsDir && event.Has(fsnotify.Create):
		w.mu.Lock()
		w.addNew(name)
		w.mu.Unlock()
		w.history.touched(name)
	case dir == w.runsDir:
		w.history.requestRescan() // A run was deleted, so an older one may matter again.
	case filepath.Dir(dir) == w.runsDir && !strings.Contains(name, outlinesPrefix):
		w.history.touched(filepath.Base(dir))
	}
}
