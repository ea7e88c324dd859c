package text

import (
	"iter"
	"maps"
	"strings"
)

// Trace recognises an edit in a file that is typed in afterwards, by the lines that the edit added and removed.
type Trace struct {
	before, after string
	// counts has, for each such line, how often it occurs before the edit and after.
	counts map[string][2]int
}

// NewTrace describes the edit that turns one text into another.
func NewTrace(before, after string) Trace {
	counts := map[string][2]int{}
	for side, content := range []string{before, after} {
		for line := range plainLines(content) {
			count := counts[line]
			count[side]++
			counts[line] = count
		}
	}
	maps.DeleteFunc(counts, func(_ string, count [2]int) bool { return count[0] == count[1] })
	return Trace{before, after, counts}
}

// In reports whether a text has none of the edit, or all of it. Neither is true where its own lines were changed.
func (t Trace) In(content string) (absent, present bool) {
	if len(t.counts) == 0 { // It only moved lines.
		return Same(content, t.before), Same(content, t.after)
	}
	found := map[string]int{}
	for line := range plainLines(content) {
		if _, traced := t.counts[line]; traced {
			found[line]++
		}
	}
	absent, present = true, true
	for line, count := range t.counts {
		absent, present = absent && found[line] == count[0], present && found[line] == count[1]
	}
	return absent, present
}

// plainLines leaves out empty lines, and what editors change on loading a file.
func plainLines(content string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.TrimPrefix(content, byteOrderMark), func(r rune) bool { return r == '\n' || r == '\r' })
}
