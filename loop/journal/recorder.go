package journal

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Recorder appends to the journal of the run that this process carries out.
type Recorder struct {
	store Store
	id    string
	key   string
	lock  *flock.Flock

	mu   sync.Mutex // guards the fields below
	file *os.File
	// size is how long the file is, unless another process has written to it.
	size     int64
	tampered bool
	run      Run
	err      error
}

// Begin starts a run. It is alive until End is called or the process dies.
func (s Store) Begin(start Start) (*Recorder, error) {
	var random [3]byte
	_, _ = rand.Read(random[:]) // It never fails.
	start.Version, start.Started = Version, time.Now()
	start.ID = start.Started.Format("20060102-150405-") + hex.EncodeToString(random[:])
	start.Checkout, start.Root = s.checkout, s.project.Prefix()

	recorder := &Recorder{store: s, id: start.ID, key: rand.Text(), lock: flock.New(s.runFile(start.ID, lockFile)), run: Run{Dir: s.runFile(start.ID)}}
	start.Seal = sealOf(recorder.key)
	if err := recorder.open(start); err != nil {
		_, _, _ = os.RemoveAll(recorder.run.Dir), recorder.file.Close(), recorder.lock.Close()
		return nil, fmt.Errorf("cannot keep a journal in %s: %w", s.RunsDir(), err)
	}
	s.prune()
	s.sweep()
	return recorder, recorder.err
}

// open takes the lock before the journal exists, so that no reader takes a new run for a crashed one.
// The journal gets its name once it has its start, so that neither a kill nor a full disk leaves one without.
func (r *Recorder) open(start Start) (err error) {
	if err := os.MkdirAll(r.store.runFile(r.id, logsFolder), 0o700); err != nil {
		return err
	}
	if err := r.lock.Lock(); err != nil {
		return err
	}
	unnamed := r.Path(eventsFile + ".new")
	if r.file, err = os.OpenFile(unnamed, os.O_CREATE|os.O_EXCL|os.O_WRONLY|os.O_APPEND, 0o600); err != nil {
		return err
	}
	if r.Record(Event{Start: &start}); r.err != nil {
		return r.err
	}
	return os.Rename(unnamed, r.Path(eventsFile))
}

// ID is the run's id.
func (r *Recorder) ID() string { return r.id }

// Path names a file that is kept with the run, such as a patch.
func (r *Recorder) Path(name string) string { return r.store.runFile(r.id, name) }

// LogPath names a file that is pruned once the run is old.
func (r *Recorder) LogPath(name string) string { return filepath.Join(r.Path(logsFolder), name) }

// Record appends an event. A failure to write stops the run, and is reported by End.
func (r *Recorder) Record(event Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	event.Time = time.Now()
	r.run.apply(event)
	if r.err != nil {
		return
	}
	var line bytes.Buffer
	if r.noticeTampering() {
		line.WriteByte('\n') // The stranger's last line may have no end.
	}
	if r.err = json.NewEncoder(&line).Encode(event); r.err == nil {
		_, r.err = r.file.Write(line.Bytes())
		r.size += int64(line.Len())
	}
}

// Lost says why the journal no longer takes events, or is nil.
func (r *Recorder) Lost() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, err := os.Stat(r.Path(eventsFile)); r.err == nil && errors.Is(err, fs.ErrNotExist) {
		r.err = errors.New("it was deleted")
	}
	if r.err != nil {
		return fmt.Errorf("cannot write the journal of run %s, which was therefore stopped: %w", r.id, r.err)
	}
	return nil
}

// noticeTampering reports whether another process has written to the journal since the last look.
func (r *Recorder) noticeTampering() bool {
	info, err := r.file.Stat()
	if err != nil || info.Size() == r.size {
		return false
	}
	r.size, r.tampered = info.Size(), true
	return true
}

// Tampered reports whether another process has written to the journal.
func (r *Recorder) Tampered() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	info, err := r.file.Stat()
	return r.tampered || err == nil && info.Size() != r.size
}

// Preview returns the run as it will be after End, so that its report can be in place first.
func (r *Recorder) Preview(end End) Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := r.run
	run.apply(Event{Time: time.Now(), End: &end})
	return run
}

// End records the outcome and lets go of the run.
func (r *Recorder) End(end End) error {
	if own := r.Preview(end); r.Tampered() { // Later events replace whatever was slipped in.
		r.Record(Event{Measured: cmp.Or(own.Measured, &Measurement{})})
		for _, round := range own.Rounds {
			r.Record(Event{Round: &round})
		}
	}
	r.Record(Event{End: &end, Key: r.key})
	return errors.Join(r.Lost(), r.file.Close(), r.lock.Close())
}

// Cancellable returns a context that ends when the run is asked to stop, or has lost its journal and so can show nothing for its work.
func (r *Recorder) Cancellable(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pollInterval):
				if _, err := os.Stat(r.Path(cancelFile)); err == nil || r.Lost() != nil {
					cancel()
				}
			}
		}
	}()
	return ctx, cancel
}
