package suite

import (
	"bytes"
	"strings"

	"truegreen/internal/lazyregexp"
)

var terminalCodes = lazyregexp.New(`\x1b(\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))`)

// withoutColor returns a line without terminal codes and without the end of a CRLF.
func withoutColor(line string) string {
	if strings.Contains(line, "\x1b") {
		line = terminalCodes.ReplaceAllString(line, "")
	}
	return strings.TrimSuffix(line, "\r")
}

// shortText cuts a text to about limit bytes. The result shares no memory with a longer text.
func shortText(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}

// logLine returns a copy of a line with its newline.
func logLine(line []byte) []byte {
	return append(append(make([]byte, 0, len(line)+1), line...), '\n')
}

func firstLineOf(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func withoutBOM(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\uFEFF")) }
