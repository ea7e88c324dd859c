package play

import (
	"strings"
	"unicode/utf8"

	"truegreen/loop/internal/secret"
)

// The most bytes in what a reason quotes, and in the whole of it.
const (
	maxQuote  = 600
	maxReason = 2000
)

// withEnding adds the end of a program's output to a sentence.
func withEnding(sentence, output string) string {
	output = strings.TrimSpace(secret.Clean(output))
	if len(output) > maxReason/2 {
		output = "…" + output[runeStart(output, len(output)-maxReason/2):]
	}
	return strings.TrimSuffix(sentence+":\n"+output, ":\n")
}

// excerpt returns about limit bytes of a text: those around the focus, or else the first. It masks first, since a cut
// would hide a secret from the mask.
func (t *transcript) excerpt(text, focus string, limit int) string {
	text = strings.TrimSpace(secret.Clean(t.secrets.Hide(text)))
	if len(text) <= limit {
		return text
	}
	if start := runeStart(text, min(strings.Index(text, focus)-limit/3, len(text)-limit)); start > 0 {
		text = "…" + text[start:]
		limit += len("…") + utf8.UTFMax
	}
	if len(text) > limit {
		text = text[:runeStart(text, limit)] + "…"
	}
	return text
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
