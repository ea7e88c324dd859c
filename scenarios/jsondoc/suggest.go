package jsondoc

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// suggestion is the known name that an unknown one most resembles.
type suggestion struct {
	name  string
	edits int
	// nearMiss says that the unknown name can only be a slip for this one.
	nearMiss bool
}

// Suggest returns the known name that word most resembles, or "".
func Suggest(word string, known []string) string { return suggest(word, known).name }

func suggest(word string, known []string) suggestion {
	const longestName = 100
	if len(word) > longestName {
		return suggestion{}
	}
	word = fold(word)
	best, least := suggestion{}, longestName
	for _, name := range known {
		if len(name) > longestName {
			continue
		}
		folded := fold(name)
		allowed := max(1, len(folded)/3)
		nested := min(len(word), len(folded)) >= 3 && (strings.Contains(folded, word) || strings.Contains(word, folded))
		if !nested && max(len(word)-len(folded), len(folded)-len(word)) > allowed {
			continue
		}
		if edits := distance(word, folded); (nested || edits <= allowed) && edits < least {
			best, least = suggestion{name, edits, isSlip(word, folded, edits)}, edits
		}
	}
	return best
}

// fold removes the differences between anyMatch, any-match and any_match.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// distance counts edits, and one swap of neighbours as a single edit, which the library counts as two.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && len(a) == len(b) {
		for i := 1; i < len(a); i++ {
			if a[i-1] != b[i-1] {
				if a[i-1] == b[i] && a[i] == b[i-1] && a[i+1:] == b[i+1:] {
					return 1
				}
				break
			}
		}
	}
	return edits
}

// isSlip allows more edits in a longer name. Two edits also turn min into max, and that is another word, not a slip.
func isSlip(word, name string, edits int) bool {
	switch {
	case edits <= 1:
		return edits == 0 || len(name) >= 4
	case edits > 2 || len(name) < 8:
		return false
	}
	opposites := [][2]string{{"min", "max"}, {"any", "all"}, {"start", "stop"}, {"none", "not"}, {"none", "no"}}
	return !slices.ContainsFunc(opposites, func(pair [2]string) bool {
		return strings.Replace(word, pair[0], pair[1], 1) == name || strings.Replace(word, pair[1], pair[0], 1) == name
	})
}
