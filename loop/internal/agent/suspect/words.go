package suspect

import (
	"strings"

	"truegreen/internal/lazyregexp"
)

var (
	identifier = lazyregexp.New(`[\pL_$][\pL\pN_$]*`)
	word       = lazyregexp.New(`\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}`)
	emptyWords = wordsOf("test the and for with got want expected actual should assert error equal new get func return", nil)
)

func identifiers(text string) []string { return identifier.FindAllString(text, -1) }

// wordsOf splits names and prose alike into lower-case words, in the singular.
func wordsOf(text string, except map[string]bool) map[string]bool {
	words := map[string]bool{}
	for _, w := range word.FindAllString(text, -1) {
		if w = strings.TrimSuffix(strings.ToLower(w), "s"); len(w) > 2 && !except[w] {
			words[w] = true
		}
	}
	return words
}

// share returns the part of a name's words that are among the given ones.
func share(name string, among map[string]bool) float64 {
	own, common := wordsOf(name, emptyWords), 0.0
	for w := range own {
		if among[w] {
			common++
		}
	}
	return common / float64(max(len(own), 1))
}
