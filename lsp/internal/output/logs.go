package output

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"truegreen/loop/journal"
	"truegreen/loop/report"
)

// maxBytes is how much of each log is shown. Further on, a long log is rewritten as it grows.
const maxBytes = 256 << 10

// logs reads what is new in the logs of a run's checks, agents and services.
type logs struct {
	dir      string
	terminal report.Terminal
	// shown is by name. It passes maxBytes when the reader has been told of the rest.
	shown map[string]int64
}

func newLogs(run journal.Run, terminal report.Terminal) *logs {
	return &logs{filepath.Join(run.Dir, "logs"), terminal, map[string]int64{}}
}

// read shows the logs last written by a time, or all for the zero time. Only the last read takes a line that has no end.
func (l *logs) read(by time.Time, last bool) {
	entries, _ := os.ReadDir(l.dir) // An old run has none.
	for _, entry := range entries {
		name := entry.Name()
		// Logs are numbered, except for those that each of the search agent's tries overwrites.
		numbered := name[0] >= '0' && name[0] <= '9' && strings.HasSuffix(name, ".log")
		if !numbered || l.shown[name] > maxBytes {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() > l.shown[name] && (by.IsZero() || !info.ModTime().After(by)) {
			l.readOne(name, info.Size() > maxBytes, last)
		}
	}
}

func (l *logs) readOne(name string, long, last bool) {
	file, err := os.Open(filepath.Join(l.dir, name))
	if err != nil {
		return
	}
	defer file.Close()
	added, _ := io.ReadAll(io.NewSectionReader(file, l.shown[name], maxBytes-l.shown[name]))
	if long || !last {
		added = added[:bytes.LastIndexByte(added, '\n')+1]
	}
	l.shown[name] += int64(len(added))
	for line := range bytes.Lines(added) {
		for words := range strings.Lines(readable(line)) {
			l.terminal.Say("  | %s", strings.TrimRight(words, "\r\n"))
		}
	}
	if long {
		l.shown[name] = maxBytes + 1
		l.terminal.Say("  The rest is in %s", file.Name())
	}
}

// readable unwraps a line of `go test -json` or of Cargo's messages, and leaves any other as it is.
func readable(line []byte) string {
	var event struct {
		Output, Reason string
		Message        struct{ Rendered string }
	}
	switch {
	case line[0] != '{' || json.Unmarshal(line, &event) != nil:
	case bytes.HasPrefix(line, []byte(`{"Time":`)) || bytes.HasPrefix(line, []byte(`{"ImportPath":`)):
		return event.Output
	case strings.HasPrefix(event.Reason, "compiler-") || strings.HasPrefix(event.Reason, "build-"):
		return event.Message.Rendered
	}
	return string(line)
}
