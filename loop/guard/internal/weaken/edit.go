package weaken

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"truegreen/internal/lazyregexp"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// edit places weakenings in a changed file, and works out how to undo them.
type edit struct {
	File
	hunks  []hunk
	diffed bool
}

// hunk is a run of changed lines, in byte offsets.
type hunk struct{ oldStart, oldEnd, newStart, newEnd int }

func splitLines(text []byte) (lines []string, offsets []int) {
	offsets = []int{0}
	for line := range strings.Lines(string(text)) {
		lines, offsets = append(lines, strings.TrimRight(line, "\r\n")), append(offsets, offsets[len(offsets)-1]+len(line))
	}
	return lines, offsets
}

func (e *edit) diff() []hunk {
	if !e.diffed {
		oldLines, oldAt := splitLines(e.Old)
		newLines, newAt := splitLines(e.New)
		for _, d := range lcs.DiffLines(oldLines, newLines) {
			e.hunks = append(e.hunks, hunk{oldAt[d.Start], oldAt[d.End], newAt[d.ReplStart], newAt[d.ReplEnd]})
		}
		e.diffed = true
	}
	return e.hunks
}

// touching merges the hunks that overlap a range of the old or of the new content.
func (e *edit) touching(start, end int, inOld bool) (merged hunk, found bool) {
	for _, h := range e.diff() {
		from, to := h.newStart, h.newEnd
		if inOld {
			from, to = h.oldStart, h.oldEnd
		}
		if from >= end || to <= start {
			continue
		}
		if !found {
			merged, found = h, true
		}
		merged.oldEnd, merged.newEnd = h.oldEnd, h.newEnd
	}
	return merged, found
}

func (e *edit) undo(h hunk) *Restore {
	if e.Old == nil || e.New == nil {
		return nil
	}
	return &Restore{h.newStart, h.newEnd, string(e.Old[h.oldStart:h.oldEnd])}
}

// wholeLines widens a range to the lines that hold it.
func wholeLines(text []byte, start, end int) (int, int) {
	start = bytes.LastIndexByte(text[:start], '\n') + 1
	if end > start && text[end-1] == '\n' {
		return start, end
	}
	if rest := bytes.IndexByte(text[end:], '\n'); rest >= 0 {
		return start, end + rest + 1
	}
	return start, len(text)
}

func (e *edit) added(start, end int, code, message string) Weakening {
	w := Weakening{Path: e.Path, Code: code, Message: message, Line: lineAt(e.New, start), New: excerpt(e.New, start, end)}
	w.Subject = w.New
	if h, found := e.touching(start, end, false); found {
		if from, to := wholeLines(e.New, start, end); h.oldStart == h.oldEnd && h.newStart <= from && to <= h.newEnd && standsAlone(e.New, start, end) {
			h.newStart, h.newEnd = from, to
		}
		w.Restore = cmp.Or(e.cutSuffix(h, start, end), e.undo(h))
	}
	return w
}

// cutSuffix undoes an addition to a name, such as test.skip, and leaves the rest of its line alone.
func (e *edit) cutSuffix(h hunk, start, end int) *Restore {
	old, at := e.Old[h.oldStart:h.oldEnd], h.newStart
	for ; len(old) > 0 && at < end && old[0] == e.New[at]; at++ {
		old = old[1:]
	}
	if at <= start || at >= end || end >= len(e.New) || len(old) == 0 || e.New[at] != '.' || old[0] != e.New[end] {
		return nil
	}
	return &Restore{at, end, ""}
}

// putBack inserts lines that gave way to other code, which stays. It returns
// nil if the new lines are what became of them.
func (e *edit) putBack(h hunk, start, end int) *Restore {
	from, to := wholeLines(e.Old, start, end)
	blank := func(a, b int) bool { return a >= b || len(bytes.TrimSpace(e.Old[a:b])) == 0 }
	if h.newStart == h.newEnd || !blank(h.oldStart, from) || !blank(to, h.oldEnd) || resembles(e.Old[h.oldStart:h.oldEnd], e.New[h.newStart:h.newEnd]) {
		return nil
	}
	at := h.newStart - max(0, h.oldStart-from)
	if at < 0 || at > 0 && e.New[at-1] != '\n' {
		return nil
	}
	return &Restore{at, at, strings.TrimSuffix(string(e.Old[from:to]), "\n") + "\n"}
}

var word = lazyregexp.New(`\w+`)

// resembles reports whether new has most of the words of old.
func resembles(old, now []byte) bool {
	has, shared, words := map[string]bool{}, 0, word.FindAll(old, -1)
	for _, w := range word.FindAll(now, -1) {
		has[string(w)] = true
	}
	for _, w := range words {
		if has[string(w)] {
			shared++
		}
	}
	return 2*shared >= len(words)
}

// standsAlone reports whether lines can go without leaving an empty block behind.
func standsAlone(text []byte, start, end int) bool {
	from, _ := wholeLines(text, start, end)
	before := bytes.TrimSpace(text[:from])
	above, _ := wholeLines(text, len(before), len(before))
	return !bytes.HasPrefix(bytes.TrimSpace(text[above:from]), []byte("if "))
}

func (e *edit) removed(start, end int, code, message string) Weakening {
	w := Weakening{Path: e.Path, Code: code, Message: message, Old: excerpt(e.Old, start, end)}
	w.Subject = w.Old
	h, found := e.touching(start, end, true)
	if found { // Dismissing one replacement must not dismiss another.
		w.Subject += string(e.New[h.newStart:h.newEnd])
	} else {
		for _, earlier := range e.diff() {
			if earlier.oldEnd <= start {
				h = earlier
			}
		}
		w.Line = lineAt(e.New, min(len(e.New), start-h.oldEnd+h.newEnd))
		return w
	}
	if from, to := wholeLines(e.Old, start, end); code == RowDropped && h.newStart == h.newEnd && h.oldStart <= from && to <= h.oldEnd {
		h.oldStart, h.oldEnd = from, to
	}
	w.Line, w.Restore = lineAt(e.New, h.newStart), e.undo(h)
	if code == Removed || code == Deleted {
		w.Restore = cmp.Or(e.putBack(h, start, end), w.Restore)
	}
	return w
}

func (e *edit) changed(old string, start, end int, code, message string) Weakening {
	w := Weakening{Path: e.Path, Code: code, Message: message, Line: lineAt(e.New, start), Old: old, New: excerpt(e.New, start, end)}
	if old != string(e.New[start:end]) {
		w.Restore = &Restore{start, end, old}
	}
	return w
}

// lineAt returns a line that the text has, even for an offset at its very end.
func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, min(offset, len(text)-1))], []byte("\n"))
}

const maxExcerpt = 400

// excerpt returns the lines that hold a range, cut to a readable length.
func excerpt(text []byte, start, end int) string {
	from, to := wholeLines(text, start, end)
	if start-from > maxExcerpt/2 {
		from = start
	}
	lines := strings.TrimSpace(string(text[from:min(to, from+2*maxExcerpt)]))
	if len(lines) > maxExcerpt {
		lines = lines[:maxExcerpt] + "…"
	}
	return strings.ToValidUTF8(lines, string(utf8.RuneError))
}
