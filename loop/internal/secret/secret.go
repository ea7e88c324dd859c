// Package secret keeps credentials out of logs, briefs and reports.
package secret

import (
	"strings"
	"unicode"

	"truegreen/internal/lazyregexp"
)

// masked is plain text in Markdown and valid inside a JSON string.
const masked = "[masked]"

// Mask replaces what looks like a credential: keys of well-known shapes,
// private key blocks, passwords in URLs, values given to names such as api_key
// or Authorization, and the values of this process's secret-looking variables.
func Mask(text string) string {
	text = maskEnvironment(maskKeyBlocks(text))
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		out.WriteString(maskLine(line))
	}
	return out.String()
}

// escapes matches terminal control sequences: CSI, strings such as OSC, and short escapes.
var escapes = lazyregexp.New(`\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])`)

// Clean returns text that is fit to show: valid UTF-8, masked, and without
// terminal codes or control characters other than tabs and newlines.
func Clean(text string) string {
	text = escapes.ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), "")
	// Masking comes last, because a colour code can split a key.
	return Mask(strings.Map(visible, strings.ReplaceAll(text, "\r\n", "\n")))
}

func visible(r rune) rune {
	switch {
	case r == '\n' || r == '\r':
		return '\n'
	case r != '\t' && unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	return r
}
