package work

import (
	"context"
	"sync"
	"time"
)

// Job runs one function on request, never twice at once. Requests that come while it runs add up to one more run.
type Job struct {
	group *Group
	start func(func())
	run   func()

	mu sync.Mutex // guards the fields below
	// current and next are closed when the run under way, and the one asked for, have ended. Either may be nil.
	current, next chan struct{}
	started       bool
	// pausing is closed to cut a Pause short. It is nil at other times.
	pausing chan struct{}
}

// Job returns a job that Idle waits for.
func (g *Group) Job(run func()) *Job { return &Job{group: g, start: g.Go, run: run} }

// BackgroundJob returns a job that Idle does not wait for.
func (g *Group) BackgroundJob(run func()) *Job { return &Job{group: g, start: g.Background, run: run} }

// Wake asks for a run, and returns at once.
func (j *Job) Wake() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.next == nil {
		j.next = make(chan struct{})
	}
	if j.pausing != nil {
		close(j.pausing)
		j.pausing = nil
	}
	if !j.started {
		j.started = true
		j.start(func() {
			for j.advance() {
				j.group.guarded(j.run)
			}
		})
	}
}

// Pause lets the run under way wait, and reports whether the time passed with no request for another.
func (j *Job) Pause(length time.Duration) bool {
	woken := make(chan struct{})
	j.mu.Lock()
	due := j.next != nil
	j.pausing = woken
	j.mu.Unlock()
	if due {
		return false
	}
	select {
	case <-woken:
		return false
	case <-time.After(length):
		return true
	}
}

// advance ends the current run, and reports whether another is due.
func (j *Job) advance() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.current != nil {
		close(j.current)
	}
	j.current, j.next = j.next, nil
	j.started = j.current != nil
	return j.started
}

// Wait returns when every earlier Wake has been served.
func (j *Job) Wait(ctx context.Context) error {
	j.mu.Lock()
	done := j.next
	if done == nil {
		done = j.current
	}
	j.mu.Unlock()
	return await(ctx, done)
}
