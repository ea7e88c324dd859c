package suite

import (
	"bytes"
	"fmt"
	"strings"
)

// excerptHalf is how much of each end of a case's output is kept.
const excerptHalf = 2 << 10

// excerpt keeps the head and the tail of output of any length.
type excerpt struct {
	head, tail []byte
	dropped    int
}

func (e *excerpt) add(text []byte) {
	room := min(excerptHalf-len(e.head), len(text))
	e.head = append(e.head, text[:room]...)
	text = text[room:]
	if extra := len(text) - excerptHalf; extra > 0 {
		e.dropped += extra
		text = text[extra:]
	}
	e.tail = append(e.tail, text...)
	if extra := len(e.tail) - excerptHalf; extra > 0 {
		e.dropped += extra
		e.tail = e.tail[:copy(e.tail, e.tail[extra:])]
	}
}

func (e *excerpt) addLine(line []byte) {
	e.add(line)
	e.add([]byte{'\n'})
}

func (e *excerpt) String() string {
	head, gap, tail := e.head, "", e.tail
	if e.dropped > 0 {
		// The words that the cut split go too, since half a secret cannot be recognised.
		const spaces, longestWord = " \t\n", 512
		if i := bytes.LastIndexAny(head, spaces); i >= len(head)-longestWord {
			head = head[:i+1]
		}
		if i := bytes.IndexAny(tail, spaces); i >= 0 && i < longestWord {
			tail = tail[i:]
		}
		gap = fmt.Sprintf("\n… %d bytes left out …\n", e.dropped+len(e.head)-len(head)+len(e.tail)-len(tail))
	}
	return strings.Trim(strings.ToValidUTF8(string(head)+gap+string(tail), "\uFFFD"), "\r\n")
}

// clip bounds a text as an excerpt is bounded.
func clip(text string) string {
	var e excerpt
	e.add([]byte(text))
	return e.String()
}

// excerptBudget shortens excerpts once a run has so many failures that they would fill memory.
type excerptBudget struct{ spent int }

func (b *excerptBudget) take(text string) string {
	if b.spent += len(text); b.spent > 8<<20 {
		if space := strings.LastIndexAny(text[:min(len(text), 160)], " \n"); len(text) > 160 && space > 0 {
			return shortText(text, space) // Half a secret could not be recognised.
		}
		return shortText(text, 160)
	}
	return text
}
