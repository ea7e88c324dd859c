package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

// pollInterval is how often a running run is looked at. Nothing is polled otherwise.
const pollInterval = 50 * time.Millisecond

// Read returns a run as it stands now.
func (s Store) Read(id string) (Run, error) { return s.read(id, false) }

// Skim is Read without the cases, which are most of a journal.
func (s Store) Skim(id string) (Run, error) { return s.read(id, true) }

func (s Store) read(id string, skim bool) (Run, error) {
	reader, err := s.newReader(id)
	if err != nil {
		return Run{}, err
	}
	defer reader.file.Close()
	reader.run.Skimmed = skim
	err = reader.catchUp(func(Run, Event) {})
	return reader.run, err
}

// Follow calls see after each event of a run, past and to come, and returns the run when it has ended or crashed.
func (s Store) Follow(ctx context.Context, id string, see func(Run, Event)) (Run, error) {
	reader, err := s.newReader(id)
	if err != nil {
		return Run{}, err
	}
	defer reader.file.Close()
	for {
		if err := reader.catchUp(see); err != nil || !reader.run.Running {
			return reader.run, err
		}
		select {
		case <-ctx.Done():
			return reader.run, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// alive reports whether some process holds the run's lock.
func (s Store) alive(id string) bool {
	lock := flock.New(s.runFile(id, lockFile), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close()
	return err == nil && !free
}

type reader struct {
	lines
	store Store
	count int
	run   Run
}

func (s Store) newReader(id string) (*reader, error) {
	start, err := s.start(id)
	switch {
	case err != nil:
		return nil, err
	case !s.owns(start):
		return nil, fmt.Errorf("run %s belongs to another checkout", id)
	case start.Version > Version:
		return nil, fmt.Errorf("run %s was recorded in format %d, and this Truegreen reads up to %d; upgrade it", id, start.Version, Version)
	}
	file, err := os.Open(s.runFile(id, eventsFile))
	return &reader{store: s, lines: lines{file: file, scanner: bufio.NewReader(file)}, run: Run{Dir: s.runFile(id), Start: start, Running: true}}, err
}

func (r *reader) catchUp(see func(Run, Event)) error {
	// The lock is tried first: a run that ends just after this has written its last event by then.
	alive := r.store.alive(r.run.ID)
	for r.run.Running {
		line, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if line.Size() > 1 {
			event := r.decode(line)
			r.run.apply(event)
			see(r.run, event)
		}
	}
	if r.run.Running && !alive {
		r.run.crash()
	}
	settled, _ := os.ReadFile(r.store.runFile(r.run.ID, settledFile))
	r.run.Settled, r.run.OnEndFailure = Settlement(settled), r.store.OnEndFailure(r.run.ID)
	return nil
}

// decode turns a line that cannot be trusted into a note.
func (r *reader) decode(line io.Reader) Event {
	var event Event
	options := whole
	if r.run.Skimmed {
		options = withoutCases
	}
	r.count++
	switch {
	case json.UnmarshalRead(line, &event, options) != nil:
		r.run.Damaged = true
		return Event{Time: r.run.Updated, Note: "A damaged line of this run's journal was skipped."}
	case event.Start != nil && (r.count > 1 || event.Start.Seal != r.run.Seal), event.End != nil && sealOf(event.Key) != r.run.Seal:
		return Event{Time: r.run.Updated, Note: "A line that this run did not write was found in its journal, and skipped."}
	}
	return event
}
