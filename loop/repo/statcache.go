package repo

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// settleTime is how old a stat must be to be trusted: a file can change twice within one tick of its clock.
const settleTime = 2 * time.Second

type statEntry struct {
	Size, Changed, Modified int64
	Inode                   uint64
	Sum                     string
}

// statCache spares the reading of unchanged files. It may be lost at any time.
type statCache struct {
	known, seen map[string]statEntry
}

func loadStatCache(file string, files int) statCache {
	cache := statCache{seen: make(map[string]statEntry, files)}
	content, _ := os.ReadFile(file)
	if gob.NewDecoder(bytes.NewReader(content)).Decode(&cache.known) != nil {
		cache.known = nil
	}
	return cache
}

func (c statCache) save(file string) {
	var content bytes.Buffer
	if maps.Equal(c.known, c.seen) || gob.NewEncoder(&content).Encode(c.seen) != nil {
		return
	}
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = renameio.WriteFile(file, content.Bytes(), 0o600)
}

func (c statCache) sum(top, file string) (string, bool) {
	full := filepath.Join(top, file)
	var stat unix.Stat_t
	if unix.Lstat(full, &stat) != nil {
		return "", false
	}
	known := c.known[file]
	entry := statEntry{Size: stat.Size, Changed: stat.Ctim.Nano(), Modified: stat.Mtim.Nano(), Inode: stat.Ino, Sum: known.Sum}
	if entry != known {
		var err error
		if entry.Sum, err = hashFile(full); err != nil {
			return "", false
		}
	}
	if time.Since(time.Unix(0, entry.Changed)) > settleTime {
		c.seen[file] = entry
	}
	return entry.Sum, true
}

func hashFile(file string) (string, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(file)
		hash.Write([]byte(target))
	case info.Mode().IsRegular():
		var content *os.File
		if content, err = os.Open(file); err == nil {
			defer content.Close()
			_, err = io.Copy(hash, content)
		}
	}
	return sumOf(info.Mode(), hash.Sum(nil)), err
}
