// Package output tells a run as plain text: its steps and rounds as the terminal has them, with its logs between.
package output

import (
	"bytes"
	"context"
	"sync"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/report"
)

// pause is the time between two looks at the logs, which write no event when they grow.
const pause = 100 * time.Millisecond

// teller gathers lines, so that a burst of them is one message.
type teller struct {
	send func(lines string)

	mu       sync.Mutex // guards the fields below
	gathered bytes.Buffer
	logs     *logs
}

// Follow sends a run's output from its beginning, and returns the run when it has ended.
func Follow(ctx context.Context, store journal.Store, id string, send func(lines string)) (journal.Run, error) {
	run, err := store.Skim(id)
	if err != nil {
		return run, err
	}
	t := &teller{send: send}
	terminal := report.NewTerminal(&t.gathered)
	t.logs = newLogs(run, terminal)
	live, caughtUp := terminal.Live(), run.Updated

	var ticking sync.WaitGroup
	ctx, stop := context.WithCancel(ctx)
	tick := sync.OnceFunc(func() { ticking.Go(func() { t.tick(ctx) }) })
	run, err = store.Follow(ctx, id, func(now journal.Run, event journal.Event) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if event.Progress == nil {
			t.logs.read(event.Time, false)
		}
		if live.See(now, event); !event.Time.Before(caughtUp) {
			tick() // Any sooner, and logs would come before the past steps that they belong to.
		}
	})
	stop()
	ticking.Wait()
	if err == nil {
		t.logs.read(time.Time{}, true)
		live.Close()
		terminal.Summary(run)
		t.flush()
	}
	return run, err
}

func (t *teller) tick(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		t.mu.Lock()
		t.logs.read(time.Time{}, false)
		t.flush()
		t.mu.Unlock()
	}
}

func (t *teller) flush() {
	if t.gathered.Len() > 0 {
		t.send(t.gathered.String())
		t.gathered.Reset()
	}
}
