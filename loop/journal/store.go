package journal

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"truegreen/loop/repo"
)

// The files in a run's folder.
const (
	eventsFile  = "events.jsonl"
	lockFile    = "lock"
	cancelFile  = "cancel"
	settledFile = "settled"
	onEndFile   = "on-end-failure"
	logsFolder  = "logs"
)

// Store holds the runs of one project in one checkout.
type Store struct {
	project repo.Project
	// dir is shared by all the checkouts of a repository.
	dir      string
	checkout string
}

// Open returns a project's store. It creates nothing.
func Open(project repo.Project) (Store, error) {
	store := Store{project: project, dir: filepath.Join(project.CommonDir, "truegreen"), checkout: project.Top}
	if !project.HasRepository() {
		cache, err := os.UserCacheDir()
		if err != nil {
			return store, fmt.Errorf("no place to keep runs: %w; set XDG_CACHE_HOME or HOME", err)
		}
		store.dir = filepath.Join(cache, "truegreen", "projects", shortHash(project.Root))
	} else if filepath.Dir(project.CommonDir) == project.Top {
		store.checkout = "." // The main checkout keeps its runs when its folder is moved.
	}
	return store, nil
}

func shortHash(parts ...string) string {
	hash := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(hash[:8])
}

// RunsDir holds a folder for each run, named by its id. It may not exist yet.
func (s Store) RunsDir() string { return filepath.Join(s.dir, "runs") }

func (s Store) runFile(id string, name ...string) string {
	return filepath.Join(append([]string{s.RunsDir(), id}, name...)...)
}

// MutantsDir is where verdicts on mutants are cached, for the checks with that key. It may be deleted at any time.
func (s Store) MutantsDir(key string) string {
	return filepath.Join(s.dir, "mutants", shortHash(s.checkout, s.project.Prefix(), key))
}

// Sums hashes the checkout's files, for a fingerprint.
func (s Store) Sums(ctx context.Context) (repo.Sums, error) {
	return s.project.Sums(ctx, filepath.Join(s.dir, "sums", shortHash(s.checkout)))
}

// List returns the start of each of this checkout's runs, newest first.
func (s Store) List() []Start {
	starts, _ := s.allStarts()
	return slices.DeleteFunc(starts, func(start Start) bool { return !s.owns(start) })
}

// allStarts lists the runs of every checkout, newest first, and the folders that have no start.
func (s Store) allStarts() (starts []Start, startless []string) {
	entries, _ := os.ReadDir(s.RunsDir())
	for _, entry := range entries {
		if start, err := s.start(entry.Name()); err == nil {
			starts = append(starts, start)
		} else if entry.IsDir() {
			startless = append(startless, entry.Name())
		}
	}
	slices.SortFunc(starts, func(a, b Start) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID)) })
	return starts, startless
}

func (s Store) owns(start Start) bool {
	return start.Checkout == s.checkout && start.Root == s.project.Prefix()
}

func (s Store) start(id string) (Start, error) {
	file, err := os.Open(s.runFile(id, eventsFile))
	if err != nil {
		return Start{}, err
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	var first Event
	if json.Unmarshal(line, &first) != nil || first.Start == nil || first.Start.ID != id {
		return Start{}, fmt.Errorf("the journal of run %s has no start", id)
	}
	return *first.Start, nil
}

// Resolve returns the id of the run that begins or ends with the given text.
func (s Store) Resolve(text string) (string, error) {
	fits := func(id string) bool {
		return text != "" && (strings.HasPrefix(id, text) || strings.HasSuffix(id, text))
	}
	var ids []string
	for _, start := range s.List() {
		if fits(start.ID) {
			ids = append(ids, start.ID)
		}
	}
	switch len(ids) {
	case 0:
		for _, id := range s.startless() {
			if fits(id) {
				return "", s.noStart(id)
			}
		}
		return "", fmt.Errorf("this checkout has no run %q; `truegreen runs` lists them", text)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q fits %d runs; give more of the id", text, len(ids))
}

// Latest returns the newest run that both tests accept. The first is cheap, and a nil test accepts all.
func (s Store) Latest(started func(Start) bool, whole func(Run) bool) (Run, bool) {
	for _, start := range s.List() {
		if started != nil && !started(start) {
			continue
		}
		if run, err := s.Read(start.ID); err == nil && (whole == nil || whole(run)) {
			return run, true
		}
	}
	return Run{}, false
}

// Settle records what the user did with a run's change.
func (s Store) Settle(id string, settlement Settlement) error {
	return renameio.WriteFile(s.runFile(id, settledFile), []byte(settlement), 0o600)
}

// NoteOnEndFailure keeps beside a run, whose journal has ended by then, how the command called after it failed.
func (s Store) NoteOnEndFailure(id, failure string) error {
	return renameio.WriteFile(s.runFile(id, onEndFile), []byte(failure), 0o600)
}

// OnEndFailure is "" unless the command that was called after a run failed.
func (s Store) OnEndFailure(id string) string {
	failure, _ := os.ReadFile(s.runFile(id, onEndFile))
	return string(failure)
}

// ErrEnded is the answer to cancelling a run that is not running.
var ErrEnded = errors.New("the run has already ended")

// Cancel asks a run to stop, and returns at once. It leaves a file for the run to see, since a pid proves nothing.
func (s Store) Cancel(id string) error {
	if !s.alive(id) {
		return ErrEnded
	}
	return os.WriteFile(s.runFile(id, cancelFile), nil, 0o600)
}
