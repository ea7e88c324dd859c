package secret

import (
	"bytes"
	"strings"

	"truegreen/internal/lazyregexp"
)

const (
	keyMarker = "PRIVATE KEY"
	keyBegin  = `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyEnd    = `-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// longestBlock is more than the largest key takes.
	longestBlock = 16 << 10
)

var (
	beginsKey = lazyregexp.New(keyBegin)
	endsKey   = lazyregexp.New(keyEnd)
	keyData   = lazyregexp.New(`[A-Za-z0-9+/]{16,}={0,2}`)
	lastData  = lazyregexp.New(`[A-Za-z0-9+/]+={0,2}((?:\s|\\[rn])*)$`)
)

// maskKeyBlocks masks the data of private keys and keeps the lines, which may
// carry a logger's prefix. It copes with a block that has lost either end.
func maskKeyBlocks(text string) string {
	if !strings.Contains(text, keyMarker) {
		return text
	}
	var out strings.Builder
	for _, end := range splitAfter(text, endsKey) {
		body, marker := end[0], end[1]
		start := max(0, len(body)-longestBlock)
		if begin := beginsKey.FindStringIndex(body); begin != nil {
			start = begin[1]
		} else if marker == "" {
			start = len(body)
		}
		stop := min(len(body), start+longestBlock)
		data := keyData.ReplaceAllLiteralString(body[start:stop], masked)
		if marker != "" {
			data = lastData.ReplaceAllString(data, masked+"$1")
		}
		out.WriteString(body[:start] + data + maskKeyBlocks(body[stop:]) + marker)
	}
	return out.String()
}

// splitAfter returns pairs of a stretch of text and the match that ends it, which is empty for the last.
func splitAfter(text string, pattern *lazyregexp.Regexp) [][2]string {
	var pairs [][2]string
	from := 0
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		pairs = append(pairs, [2]string{text[from:match[0]], text[match[0]:match[1]]})
		from = match[1]
	}
	return append(pairs, [2]string{text[from:], ""})
}

// Settled returns how much of a growing text can be masked without seeing what
// follows: its whole lines, up to a private key block that is still open.
func Settled(text []byte) int {
	end := bytes.LastIndexByte(text, '\n') + 1
	marker := bytes.LastIndex(text[:end], []byte(keyMarker))
	if marker < 0 || end-marker > longestBlock {
		return end
	}
	line := bytes.LastIndexByte(text[:marker], '\n') + 1
	if beginsKey.Match(text[line:end]) && !endsKey.Match(text[line:end]) {
		return line
	}
	return end
}
