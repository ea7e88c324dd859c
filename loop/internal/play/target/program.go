package target

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/scenarios"
)

// farewell is how long a program has to end by itself once its input is closed.
const farewell = 2 * time.Second

// program is a session with a process that reads and writes JSON lines.
type program struct {
	*record
	setting Setting
	input   *io.PipeWriter
	writes  *queue
	kill    context.CancelFunc
	// ended is closed when the process is gone and its output is read.
	ended chan struct{}

	mu sync.Mutex
	// speaker is who a message is from if it does not say.
	speaker string
	// spoke is true once the program has written a line of the protocol, and settles once one has had "done".
	spoke, settles bool
	// answering is true from a message until "done".
	answering bool
	// aside is the last line that was not of the protocol.
	aside string
	// action is the id of the latest action, and awaited takes its answer while Perform waits.
	action  int
	awaited chan line
}

func openProgram(command config.Command, setting Setting) *program {
	ctx, kill := context.WithCancel(context.Background())
	stdin, input := io.Pipe()
	p := &program{record: newRecord(), setting: setting, input: input, writes: newQueue(), kill: kill, ended: make(chan struct{}), speaker: setting.addressee("")}
	go func() {
		defer close(p.ended)
		var complaints proc.Ends
		lines := proc.Lines(p.read)
		exit, err := proc.Run(ctx, proc.Command{
			Argv: proc.Shell(command.Run), Dir: setting.Dir, Env: setting.environment(),
			Stdin: stdin, Output: lines, Stderr: io.MultiWriter(&complaints, setting.Log),
		})
		_, _ = lines.Close(), stdin.Close()
		p.fail(p.faultOf(exit, err, complaints.String()))
	}()
	return p
}

func (p *program) faultOf(exit proc.Exit, err error, complaints string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case errors.Is(err, context.Canceled): // Close ended it.
		return nil
	case err != nil:
		return &Outage{err}
	case proc.CannotStart(exit.Code) && !p.spoke:
		return outagef("the target's program could not start (%s). Install it, or correct \"run\"", excerpt(complaints))
	case exit.Code != 0:
		return errors.New(strings.TrimSuffix(fmt.Sprintf("the target's program exited with code %d: %s", exit.Code, excerpt(complaints)), ": "))
	}
	return nil
}

func (p *program) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// write never blocks, since a program need not be reading.
func (p *program) write(request map[string]any) error {
	data, err := json.Marshal(request)
	if err == nil {
		p.writes.add(func(context.Context) { _, _ = p.input.Write(append(data, '\n')) }) // If it has ended, a look says so.
	}
	return err
}

func (p *program) Send(_ context.Context, message scenarios.Message, to string) error {
	if err := p.say(message); err != nil {
		return err
	}
	to = p.setting.addressee(to)
	p.mu.Lock()
	p.speaker = to
	p.mu.Unlock()
	if message.Metadata == nil {
		message.Metadata = map[string]any{}
	}
	return p.write(map[string]any{"action": "send", "content": message.Content, "from": message.From, "to": to, "metadata": message.Metadata})
}

func (p *program) Look(ctx context.Context) (View, error) {
	p.await(ctx)
	ended := p.hasEnded() // Asked first, so that the view holds all that it wrote.
	p.mu.Lock()
	defer p.mu.Unlock()
	view, err := p.view()
	if last := len(view.Messages) - 1; ended && err == nil && view.Busy && view.Messages[last].Role == scenarios.User {
		err = errors.New(strings.TrimSuffix("the target's program ended before it answered; it must read lines until its input is closed. "+p.hint(), ". "))
	}
	settled := ended || view.Settled && p.settles
	return View{Messages: view.Messages, Settled: settled, Busy: !settled && p.settles && p.answering, Certain: ended, Hint: p.hint()}, err
}

// hint is for a program that may not know the protocol. Its caller holds the lock.
func (p *program) hint() string {
	switch {
	case p.spoke:
		return ""
	case p.aside != "":
		return `The program has written no line such as {"content": "..."}; its last was: ` + excerpt(p.aside)
	}
	return "The program has written nothing; it must flush each line"
}

func (p *program) Perform(ctx context.Context, action string, step json.RawMessage) (Answer, error) {
	awaited := make(chan line, 1)
	p.mu.Lock()
	p.action, p.awaited = p.action+1, awaited
	id := p.action
	p.mu.Unlock()
	if err := p.write(map[string]any{"action": action, "id": id, "step": step}); err != nil {
		return Answer{}, err
	}
	for {
		ended := p.hasEnded()
		_, err := p.look(ctx)
		switch {
		case len(awaited) > 0:
			return (<-awaited).answer()
		case err != nil:
			return Answer{}, err
		case ended:
			return Answer{}, fmt.Errorf("the target's program ended before it answered %q", action)
		case ctx.Err() != nil:
			return Answer{}, fmt.Errorf(`the target's program did not answer %q; it must write the action's "id" with "ok" or "unsupported": %w`, action, ctx.Err())
		}
	}
}

func (p *program) Close() error {
	p.writes.add(func(context.Context) { _ = p.input.Close() })
	select {
	case <-p.ended:
	case <-time.After(farewell):
	}
	p.kill()
	<-p.ended
	p.writes.stop()
	_, fault := p.view()
	return fault
}
