package lsp

import (
	"maps"
	"slices"
	"sync"
	"time"

	"truegreen/lsp/internal/work"
)

// methodChanged names the views that the client should ask for again.
const methodChanged = "truegreen/changed"

const (
	viewTests  = "tests"
	viewRuns   = "runs"
	viewStatus = "status"
)

// changes tells a client with views when what they are made from has changed. Comparing the views themselves would
// miss a change that was undone, and leave a client that asked in between with the wrong one.
type changes struct {
	server *server
	job    *work.Job

	mu  sync.Mutex // guards due
	due map[string]bool
}

func newChanges(s *server) *changes {
	c := &changes{server: s, due: map[string]bool{}}
	c.job = s.group.Job(c.send)
	return c
}

func (c *changes) note(views ...string) {
	if !c.server.can.Views {
		return
	}
	c.mu.Lock()
	for _, name := range views {
		c.due[name] = true
	}
	c.mu.Unlock()
	c.job.Wake()
}

// afterPublishing takes the real paths of the edited files, and whether more has changed.
func (c *changes) afterPublishing(all bool, edited map[string]bool) {
	if all {
		c.note(viewTests, viewRuns, viewStatus)
		return
	}
	for _, p := range c.server.allProjects() {
		for file := range edited {
			if p.index.shows(file) {
				c.note(viewTests, viewRuns)
			}
		}
	}
}

func (c *changes) send() {
	c.mu.Lock()
	due := slices.Sorted(maps.Keys(c.due))
	clear(c.due)
	c.mu.Unlock()
	s := c.server
	if views, err := s.allViews(s.ctx); err == nil && len(due) > 0 {
		_ = s.conn.Notify(s.ctx, methodChanged, encode(map[string]any{"views": due, "status": statusOf(views)}))
		time.Sleep(reportPause)
	}
}
