package proc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"truegreen/loop/internal/secret"
)

const (
	headSize = 2 << 20
	tailSize = 1 << 20
	// tailDelay is how far the file's tail may lag, once the head is full.
	tailDelay = time.Second
	// writeSize is how much is taken in at a time, so that one large write cannot overfill the head.
	writeSize = 64 << 10
	// longestSecret bounds how much of a cut line is dropped, in case the cut split a secret.
	longestSecret = 4 << 10
)

// CreateLog creates a log file, and its folder. The log keeps about the first
// 2 MB and the last 1 MB written to it, with secrets masked. Whole lines can be
// read from the file as they arrive. It is safe for concurrent use.
func CreateLog(path string) (io.WriteCloser, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	return &logFile{file: file}, nil
}

type logFile struct {
	mu   sync.Mutex
	file *os.File // nil once closed
	err  error
	// head counts the bytes taken into the head, and headEnd what they came to in the file.
	head    int
	headEnd int64
	// rest is what follows the head, less the dropped bytes at its start.
	rest    []byte
	dropped int64
	refresh *time.Timer
}

func (l *logFile) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return 0, os.ErrClosed
	}
	for part := range slices.Chunk(data, writeSize) {
		l.add(part)
	}
	return len(data), l.err
}

func (l *logFile) add(data []byte) {
	l.rest = append(l.rest, data...)
	if l.head < headSize {
		if len(l.rest) > tailSize || bytes.IndexByte(data, '\n') >= 0 {
			l.growHead()
		}
		return
	}
	if len(l.rest) > 2*tailSize {
		l.trim()
	}
	if l.refresh == nil {
		l.refresh = time.AfterFunc(tailDelay, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.refresh = nil
			if l.file != nil {
				l.writeTail(false)
			}
		})
	}
}

// growHead writes out as much as can be masked without seeing what follows.
func (l *logFile) growHead() {
	n := secret.Settled(l.rest)
	if n == 0 && len(l.rest) > tailSize {
		n = len(l.rest) - longestSecret
		n += bytes.IndexAny(l.rest[n:], " \t\r") + 1
	}
	l.headEnd += l.writeAfterHead(secret.Mask(string(l.rest[:n])))
	l.head += n
	l.rest = l.rest[:copy(l.rest, l.rest[n:])]
}

// trim drops all but the tail, which starts at a line if one starts nearby.
func (l *logFile) trim() {
	if len(l.rest) <= tailSize {
		return
	}
	n := len(l.rest) - tailSize
	if newline := bytes.IndexByte(l.rest[n:n+longestSecret], '\n'); newline >= 0 {
		n += newline + 1
	} else {
		n += bytes.IndexAny(l.rest[n:n+longestSecret], " \t\r") + 1
	}
	l.dropped += int64(n)
	l.rest = l.rest[:copy(l.rest, l.rest[n:])]
}

func (l *logFile) writeTail(last bool) {
	l.trim()
	tail := l.rest
	if !last {
		tail = tail[:secret.Settled(tail)]
	}
	text := secret.Mask(string(tail))
	if l.dropped > 0 {
		text = fmt.Sprintf("\n[... %d bytes left out ...]\n%s", l.dropped, text)
	}
	l.note(l.file.Truncate(l.headEnd + l.writeAfterHead(text)))
}

func (l *logFile) writeAfterHead(text string) int64 {
	n, err := l.file.WriteAt([]byte(text), l.headEnd)
	l.note(err)
	return int64(n)
}

func (l *logFile) note(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *logFile) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return nil
	}
	if l.refresh != nil {
		l.refresh.Stop()
	}
	l.writeTail(true)
	err := errors.Join(l.err, l.file.Close())
	l.file, l.rest = nil, nil
	return err
}
