package gaming

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// within reports whether a dotted name is one of the roots, or lies under one.
func within(dotted string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(dotted, root)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '/')
	})
}

// endsIn reports whether a dotted name ends in one of the names: std.process.exit does in process.exit.
func endsIn(dotted string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		rest, ok := strings.CutSuffix(dotted, name)
		return ok && (rest == "" || strings.HasSuffix(rest, ".") || strings.HasSuffix(rest, "/"))
	})
}

// oneOf reports whether a word is in a list that spaces separate.
func oneOf(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for own := range strings.SplitSeq(list, " ") {
		if own == word {
			return true
		}
	}
	return false
}

// words yields the runs of letters and the runs of digits in a text.
func words(s string) iter.Seq[string] {
	class := func(i int) byte {
		switch {
		case i == len(s):
			return 0
		case s[i] >= '0' && s[i] <= '9':
			return '0'
		case s[i]|0x20 >= 'a' && s[i]|0x20 <= 'z' || s[i] >= utf8.RuneSelf:
			return 'a'
		}
		return 0
	}
	return func(yield func(string) bool) {
		for start, end := 0, 1; end <= len(s); end++ {
			if class(end) == class(start) {
				continue
			}
			if class(start) != 0 && !yield(s[start:end]) {
				return
			}
			start = end
		}
	}
}

func longestWord(s string) string {
	longest := ""
	for word := range words(s) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// lowerWords lists the words at the start of a text.
func lowerWords(s string) []string {
	const enough = 400
	return slices.Collect(words(strings.ToLower(s[:min(len(s), enough)])))
}

func lastWord(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
