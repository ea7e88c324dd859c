package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// What a slot holds beside the worktree.
const (
	originFile = "origin"
	stateFile  = "state"
	// passingFile holds the part of the state that changes on every use.
	passingFile  = stateFile + ".passing"
	indexFile    = "index"
	clockFile    = "clock"
	pythonFolder = "python"
	cargoFolder  = "cargo-target"
	// pythonPathsFile lists the folders that Python has imported from since the last Reset.
	pythonPathsFile = "python-paths"
	// placeholder stands for each of the folders above the user's checkout.
	placeholder = "_"
)

const (
	// unusedLimit is how long a slot is kept after its last use.
	unusedLimit = 30 * 24 * time.Hour
	// pruneLimit bounds the slots that one Take stops to remove.
	pruneLimit = 4
)

// slot is a folder in the cache, owned by whoever holds the lock file beside it.
type slot struct {
	dir  string
	lock *flock.Flock
	// tenancy is the descriptor of the lock that children inherit.
	tenancy int
}

func (s *slot) path(name string) string { return filepath.Join(s.dir, name) }

// root is the folder of all slots.
func (s *slot) root() string { return filepath.Dir(s.dir) }

func takeSlot(checkout, role string) (*slot, error) {
	root, err := slotsRoot()
	if err != nil {
		return nil, err
	}
	for n := 1; ; n++ {
		s, err := trySlot(filepath.Join(root, digest(checkout)[:12]+"-"+role+"-"+strconv.Itoa(n)))
		if err != nil {
			return nil, err
		}
		if s == nil {
			continue
		}
		if err := errors.Join(makeFolder(s.dir), replaceFile(s.path(originFile), []byte(checkout))); err != nil {
			return nil, errors.Join(err, s.lock.Close())
		}
		if free, err := s.moveIn(); !free {
			if err := errors.Join(err, s.lock.Close()); err != nil {
				return nil, err
			}
			continue
		}
		pruneSlots(root)
		return s, nil
	}
}

func slotsRoot() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(cache, "truegreen", "workspaces")
	// Private, since carried files hold secrets.
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	return realPath(root)
}

// trySlot returns nil if the slot is taken.
func trySlot(dir string) (*slot, error) {
	lock := flock.New(dir + ".lock")
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	// Pruning removes lock files, and a lock on a removed file excludes nobody.
	held, heldErr := lock.Stat()
	current, currentErr := os.Stat(lock.Path())
	if heldErr != nil || currentErr != nil || !os.SameFile(held, current) {
		return nil, lock.Close()
	}
	return &slot{dir: dir, lock: lock}, nil
}

// pruneSlots removes free slots whose checkout is gone, or that have long been unused.
func pruneSlots(root string) {
	entries, _ := os.ReadDir(root)
	pruned := 0
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		if pruned == pruneLimit || !entry.IsDir() || !abandoned(dir) {
			continue
		}
		if s, _ := trySlot(dir); s != nil {
			// Whatever is left is tried again by the next run.
			_, _, _ = removeAll(dir), os.Remove(s.lock.Path()), s.lock.Close()
			pruned++
		}
	}
}

func abandoned(dir string) bool {
	origin := filepath.Join(dir, originFile)
	info, statErr := os.Stat(origin)
	checkout, readErr := os.ReadFile(origin)
	if statErr != nil || readErr != nil {
		return true
	}
	_, err := os.Stat(string(checkout))
	return errors.Is(err, fs.ErrNotExist) || time.Since(info.ModTime()) > unusedLimit
}

// awaitTick returns once the file system's clock has moved on, so that any later edit changes a file's stamp.
func (s *slot) awaitTick() error {
	var first int64
	for range 2000 {
		if err := replaceFile(s.path(clockFile), nil); err != nil {
			return err
		}
		now := stampAt(s.path(clockFile)).Changed
		if first == 0 {
			first = now
		} else if now != first {
			return nil
		}
		time.Sleep(time.Millisecond)
	}
	return errors.New("the cache's file system keeps no change times; point XDG_CACHE_HOME at a local disk")
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}
