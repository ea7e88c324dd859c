package report

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// Live shows a run as its events come: one line that is redrawn on a terminal, and plain lines elsewhere.
type Live struct {
	terminal Terminal
	stop     chan struct{}
	ticking  sync.WaitGroup

	mu   sync.Mutex // guards the fields below, and the terminal
	run  journal.Run
	base string
	// shown holds what was shown of each round, and told the ids of the gaps that were.
	shown map[int]string
	told  map[string]bool
}

// Live starts showing progress. The caller must Close it.
func (t Terminal) Live() *Live {
	live := &Live{terminal: t, stop: make(chan struct{}), shown: map[int]string{}, told: map[string]bool{}}
	if t.screen != nil {
		live.ticking.Go(live.tick)
	}
	return live
}

func (l *Live) tick() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-l.stop:
			return
		case <-ticker.C:
			l.mu.Lock()
			l.drawStatus()
			l.mu.Unlock()
		}
	}
}

// See shows one event.
func (l *Live) See(run journal.Run, event journal.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.run = run
	l.clearStatus()
	t := l.terminal
	switch {
	case event.Start != nil:
		t.line(t.paint(dim, "Run "+run.ID+": "+subject(run)))
	case event.Turn != 0 && run.Loop != "" && t.screen == nil:
		t.Say("Loop %s: %s", run.Loop, Counters(run))
	case event.Step != "" && t.screen == nil:
		t.line(t.paint("", event.Step))
	case event.Progress != nil && event.Progress.Failure != "" && (run.Kind == journal.Gate || run.Kind == journal.Climb):
		t.line("  ", t.paint(red, "failed: "), t.paint("", oneLine(event.Progress.Failure)))
	case event.Measured != nil && run.Kind.IsLoop():
		if base := result.DecideGate(event.Measured.Gate).Reason; base != l.base { // Sampling measures it again.
			l.base = base
			t.line(t.paint(bold, "Base"), "     ", t.paint("", base))
		}
	case event.Gaps != nil && run.Running:
		l.gaps(*event.Gaps)
	case event.Round != nil && l.shown[event.Round.Number] != event.Round.Measured: // A round is recorded again as more is learnt of it.
		l.shown[event.Round.Number] = event.Round.Measured
		t.Round(*event.Round)
	}
	l.drawStatus()
}

// gaps shows a survey's first few as they are found, since its ranked list comes only at the end.
func (l *Live) gaps(gaps journal.Gaps) {
	const early = 10
	for _, gap := range gaps.Candidates {
		if t := l.terminal; l.run.Kind == journal.Survey && gaps.Mutants["unjudged"] > 0 && len(l.told) < early && !l.told[gap.ID] {
			l.told[gap.ID] = true
			t.line("  ", t.paint(dim, "found: "), t.paint("", oneLine(Place(gap.Location)+"  "+gap.Message)))
		}
	}
}

func (l *Live) clearStatus() {
	if l.terminal.screen != nil {
		_, _ = fmt.Fprint(l.terminal.out, "\r\x1b[K")
	}
}

func (l *Live) drawStatus() {
	if l.terminal.screen == nil || !l.run.Running {
		return
	}
	parts := []string{time.Since(l.run.Started).Round(time.Second).String()}
	if l.run.Kind.IsLoop() { // They come first, where a narrow terminal still shows them.
		parts = append(parts, shortCounters(l.run))
	}
	parts = append(parts, l.run.Step)
	if progress := l.run.Progress; progress.Detail != "" {
		parts = append(parts, progress.Detail)
	} else if progress.Tally != (result.Tally{}) {
		parts = append(parts, progress.Tally.String())
	}
	status := []rune(oneLine(strings.Join(parts, "  ")))
	if width, _, err := term.GetSize(int(l.terminal.screen.Fd())); err == nil && width > 1 {
		status = status[:min(len(status), width-1)]
	}
	l.clearStatus()
	_, _ = fmt.Fprint(l.terminal.out, l.terminal.paint(dim, string(status)))
}

// Close clears the status line, and leaves a gap before whatever follows.
func (l *Live) Close() {
	close(l.stop)
	l.ticking.Wait()
	l.clearStatus()
	l.terminal.line()
}
