package lsp

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"truegreen/loop/journal"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/work"
)

// tokenPrefix is followed by the run's id in a progress token.
const tokenPrefix = "truegreen/"

// reportPause is the least time between two reports on a run.
const reportPause = 100 * time.Millisecond

// progress shows one run in the editor. A slow client delays only its job, which skips to the latest news.
type progress struct {
	server *server
	job    *work.Job

	// These belong to the job.
	begun, over bool
	message     string

	mu  sync.Mutex // guards run
	run journal.Run
}

// Running may hear of a run after Ended has, since a journal is followed with a lag.
func (p *project) Running(run journal.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended[run.ID] {
		return
	}
	p.live[run.ID] = run
	p.server.changes.note(viewRuns, viewStatus)
	if !p.server.can.progress {
		return
	}
	if p.progress[run.ID] == nil {
		shown := &progress{server: p.server}
		shown.job = p.server.group.BackgroundJob(shown.report)
		p.progress[run.ID] = shown
	}
	p.progress[run.ID].update(run)
}

func (p *project) endProgress(run journal.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended[run.ID] = true
	delete(p.live, run.ID)
	if shown := p.progress[run.ID]; shown != nil {
		shown.update(run)
		delete(p.progress, run.ID)
	}
}

// latest returns a run of the board with the steps that it has taken since.
func (p *project) latest(run journal.Run) journal.Run {
	p.mu.Lock()
	defer p.mu.Unlock()
	if live, ok := p.live[run.ID]; ok && run.Running && live.Updated.After(run.Updated) {
		return live
	}
	return run
}

func (p *progress) update(run journal.Run) {
	p.mu.Lock()
	p.run = run
	p.mu.Unlock()
	p.job.Wake()
}

func (p *progress) report() {
	p.mu.Lock()
	run := p.run
	p.mu.Unlock()
	s, token, message := p.server, protocol.String(tokenPrefix+run.ID), plainText(board.Activity(run))
	send := func(value any) {
		_ = s.client.Progress(s.ctx, &protocol.ProgressParams{Token: token, Value: encode(value)})
	}
	if !p.begun {
		p.begun, p.message = true, message
		if p.over = s.client.WorkDoneProgressCreate(s.ctx, &protocol.WorkDoneProgressCreateParams{Token: token}) != nil; !p.over {
			send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: plainText("Truegreen " + board.Title(run.Start)), Cancellable: new(true), Message: &message})
		}
	}
	switch {
	case p.over:
	case !run.Running:
		p.over = true
		send(protocol.WorkDoneProgressEnd{Kind: "end", Message: new(plainText(board.Verdict(run)))})
	case message != p.message:
		p.message = message
		send(protocol.WorkDoneProgressReport{Kind: "report", Message: &message})
		time.Sleep(reportPause)
	}
}

func (s *server) WorkDoneProgressCancel(_ context.Context, params *protocol.WorkDoneProgressCancelParams) error {
	token, _ := params.Token.(protocol.String)
	id := strings.TrimPrefix(string(token), tokenPrefix)
	for _, p := range s.allProjects() {
		p.mu.Lock()
		shown := p.progress[id] != nil
		p.mu.Unlock()
		if !shown {
			continue
		}
		if err := p.store.Cancel(id); err != nil && !errors.Is(err, journal.ErrEnded) {
			s.tell(protocol.MessageTypeError, "cannot cancel the run: "+err.Error())
		}
	}
	return nil
}
