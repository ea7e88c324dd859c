package text_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"truegreen/lsp/internal/text"
)

const examples = 500

// content mixes every width of character with the given line endings.
func content(endings ...string) *rapid.Generator[string] {
	pieces := rapid.SampledFrom(append([]string{"a", "b", " ", "\t", "é", "€", "😀", "😁", "\u2028", "\ufffd"}, endings...))
	return rapid.Map(rapid.SliceOfN(pieces, 0, 30), func(list []string) string { return strings.Join(list, "") })
}

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// endOf counts as an editor does, which holds lines of UTF-16.
func endOf(before string) protocol.Position {
	lines := lineEnd.Split(before, -1)
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
}

func TestPositionsAgreeWithAnEditorAndLeadBack(t *testing.T) {
	t.Parallel()
	for seed := range examples {
		written := content("\n", "\r\n", "\r").Example(seed)
		indexed := text.New(written)
		for offset := range written + "." {
			if strings.HasSuffix(written[:offset], "\r") && strings.HasPrefix(written[offset:], "\n") {
				continue // No position lies inside a line ending.
			}
			want := endOf(written[:offset])
			if got, back := indexed.Position(offset), indexed.Offset(want); got != want || back != offset {
				t.Fatalf("in %q, offset %d is %v and leads back to %d; want %v", written, offset, got, back, want)
			}
		}
	}
}

func TestPositionsOutsideTheTextAreClamped(t *testing.T) {
	t.Parallel()
	indexed := text.New("a😀\r\nb")
	for at, want := range map[protocol.Position]int{{Character: 2}: 1, {Character: 99}: 5, {Line: 1, Character: 99}: 8, {Line: 99}: 8} {
		if got := indexed.Offset(at); got != want {
			t.Errorf("%v is offset %d, want %d", at, got, want)
		}
	}
}

func TestEditsGiveTheNewContentWithTheOldLineEndings(t *testing.T) {
	t.Parallel()
	for seed := range examples {
		ending := []string{"\n", "\r\n"}[seed%2]
		before, after := content(ending).Example(seed)+ending+content(ending).Example(-seed), content("\n", "\r\n").Example(seed+examples)
		edited := text.New(before)
		for _, edit := range slices.Backward(edited.Edits(after)) {
			edited = edited.Replace(edit.Range, edit.NewText)
		}
		if want := lineEnd.ReplaceAllString(after, ending); edited.String() != want {
			t.Fatalf("the edits turn %q into %q, want %q", before, edited, want)
		}
	}
}

func TestLinesAreFoundAfterOthersAreAddedAndRemoved(t *testing.T) {
	t.Parallel()
	before := strings.Split("abcdefghij", "")
	for seed := range examples {
		var after []string
		for i, added := range rapid.SliceOfN(rapid.IntRange(-1, 2), len(before), len(before)).Example(seed) {
			if added >= 0 {
				after = append(append(after, slices.Repeat([]string{"new"}, added)...), "\t"+before[i])
			}
		}
		moves := text.New(strings.Join(before, "\n")).Outline().MovesTo(text.New(strings.Join(after, "\r\n")).Outline())
		for i, line := range before {
			if want := slices.Index(after, "\t"+line) + 1; want > 0 && moves.Line(i+1) != want {
				t.Fatalf("in %q, %s is found on line %d, want %d", after, line, moves.Line(i+1), want)
			}
		}
	}
}

func TestTraceFindsAnEditAmongLaterTyping(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		before, after, now string
		absent, present    bool
	}{
		{"a\nb\n", "a\nc\n", "\ufeffnew\r\na\r\nb", true, false},
		{"a\nb\n", "a\nc\n", "c\n\nnew\n", false, true},
		{"a\nb\n", "a\nc\n", "a\nd\n", false, false},
		{"a\nb\n", "a\nc\n", "a\nb\nc\n", false, false},
		{"a\nb\n", "b\na\n", "a\nb\n", true, false},
		{"a\nb\n", "b\na\n", "b\na\nc\n", false, false},
		{"", "a\n", "", true, false},
	} {
		if absent, present := text.NewTrace(c.before, c.after).In(c.now); absent != c.absent || present != c.present {
			t.Errorf("from %q to %q, in %q: absent is %v and present %v", c.before, c.after, c.now, absent, present)
		}
	}
}
