package loop

import (
	"sync"
	"time"

	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// progress reports a gate's cases as they end, at a pace that keeps the journal small. A nil one reports nothing.
type progress struct {
	journal *journal.Recorder
	// onFailure, if set, is told in place of the journal.
	onFailure func(result.Case)

	mu    sync.Mutex // guards the fields below
	tally result.Tally
	last  time.Time
}

func (p *progress) count(ended []result.Case) {
	const pace, namedFailures = 250 * time.Millisecond, 20
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range ended {
		if p.onFailure != nil {
			if c.Status == result.Failed && !c.Fault {
				p.onFailure(c)
			}
			continue
		}
		p.tally.Add(c)
		event := journal.Progress{Tally: p.tally}
		if c.Status == result.Failed && !c.Inherited && p.tally.Failed <= namedFailures {
			event.Failure = secret.Clean(c.Name)
		}
		if event.Failure != "" || time.Since(p.last) > pace {
			p.last = time.Now()
			p.journal.Record(journal.Event{Progress: &event})
		}
	}
}
