package jsondoc

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode turns a file into UTF-8 without a byte order mark. Invalid UTF-8 is kept, so that it can be pointed at.
func decode(data []byte) string {
	var unmarked transform.Transformer = transform.Nop
	// JSON begins with an ASCII character, so a zero byte gives away UTF-16 that has no mark.
	switch bytes.IndexByte(data[:min(2, len(data))], 0) {
	case 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	if text, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data); err == nil {
		data = text
	}
	return strings.TrimLeft(string(data), "\ufeff")
}

// undecodable finds the first byte that no text holds.
func undecodable(text string) (Span, bool) {
	for at, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return Span{at, at + 1}, true
		}
	}
	return Span{}, false
}

// Locate gives a span of a decoded text its lines and columns.
func Locate(text string, at Span) Diagnostic {
	place := []Diagnostic{{Start: at.Start, End: at.End}}
	locate(text, place)
	return place[0]
}

// locate fills in lines and columns in one pass, however many diagnostics share one long line.
func locate(text string, diagnostics []Diagnostic) {
	type mark struct {
		offset       int
		line, column *int
	}
	marks := make([]mark, 0, 2*len(diagnostics))
	for i := range diagnostics {
		d := &diagnostics[i]
		marks = append(marks, mark{d.Start, &d.Line, &d.Column}, mark{d.End, &d.EndLine, &d.EndColumn})
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.offset - b.offset })

	at, line, column := 0, 1, 1
	for _, m := range marks {
		for at < min(m.offset, len(text)) {
			r, size := utf8.DecodeRuneInString(text[at:])
			at += size
			column += utf16.RuneLen(r)
			if r == '\n' || r == '\r' && !strings.HasPrefix(text[at:], "\n") {
				line, column = line+1, 1
			}
		}
		*m.line, *m.column = line, column
	}
}
