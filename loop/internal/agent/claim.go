package agent

import (
	"slices"
	"strings"

	"truegreen/loop/internal/secret"
)

// disputeMark starts a line with which an agent parks a case.
const disputeMark = "TEST IS WRONG:"

const (
	maxTailBytes    = 4 << 10
	maxDisputes     = 1000
	maxDisputeBytes = 1 << 10
)

// tail keeps the last lines of an output, and every dispute in it, in bounded memory.
type tail struct {
	// echoes are the brief's own lines about disputes, which some programs print back.
	echoes   []string
	disputes []string
	lines    []string
	bytes    int
}

func newTail(brief string) *tail {
	t := &tail{}
	for line := range strings.Lines(brief) {
		if line = strings.TrimSpace(secret.Clean(line)); strings.HasPrefix(line, disputeMark) {
			t.echoes = append(t.echoes, line)
		}
	}
	return t
}

func (t *tail) add(raw []byte) {
	line := string(raw)
	if strings.Contains(line, disputeMark) {
		switch clean := strings.TrimSpace(secret.Clean(line)); {
		case slices.Contains(t.echoes, clean):
			return
		case strings.HasPrefix(clean, disputeMark):
			line = clip(clean, maxDisputeBytes)
			if len(t.disputes) < maxDisputes && !slices.Contains(t.disputes, line) {
				t.disputes = append(t.disputes, line)
			}
		}
	}
	t.keep(line)
}

// keep makes room for a line. Blank lines never push text out, and several count as one.
func (t *tail) keep(line string) {
	if line == "" && (len(t.lines) == 0 || t.lines[len(t.lines)-1] == "") {
		return
	}
	if len(line) > maxTailBytes {
		line = "..." + line[len(line)-maxTailBytes:]
	}
	t.lines, t.bytes = append(t.lines, line), t.bytes+len(line)+1
	for line != "" && t.bytes > maxTailBytes && len(t.lines) > 1 {
		t.lines, t.bytes = t.lines[1:], t.bytes-len(t.lines[0])-1
	}
}

// String returns the last lines, after the disputes that came before them.
func (t *tail) String() string {
	earlier := slices.DeleteFunc(slices.Clone(t.disputes), func(line string) bool { return slices.Contains(t.lines, line) })
	return strings.TrimSpace(secret.Clean(strings.Join(append(earlier, t.lines...), "\n")))
}

// claimOf bounds a message as a command's output is bounded.
func claimOf(message, brief string) string {
	t := newTail(brief)
	for line := range strings.SplitSeq(message, "\n") {
		t.add([]byte(line))
	}
	return t.String()
}
