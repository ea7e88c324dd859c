package hook

import (
	"strings"

	"truegreen/internal/lazyregexp"
)

// claim is how much an agent's message says that it achieved. It decides
// only whether the agent is asked about an old failure, and never an outcome.
type claim int

const (
	claimsNothing claim = iota
	claimsFix
	claimsGreen
)

var (
	sentenceEnd = lazyregexp.New(`[.!;:]\s|\n|, (?:but|so|and) `)
	saysGreen   = lazyregexp.New(`\b(?:tests|specs|checks|suite|ci|everything|all \d+)\b(?: \S+){0,2} (?:pass(?:es|ed|ing)?|green|succeeds?)\b|\ball (?:green|passing)\b`)
	saysFix     = lazyregexp.New(`\b(?:fixed|resolved|repaired|solved|corrected|now (?:pass|work)(?:es|s)?|(?:pass|work)(?:es|s|ing)? (?:now|again)|should (?:now )?pass)\b`)
	// unsure marks a sentence that denies, asks or supposes.
	unsure = lazyregexp.New(`\b(?:not|never|cannot|unable|if|whether|once|until|unless)\b|n['’]t\b|\?`)
	// admits marks a message that already tells the person of a failure.
	admits = lazyregexp.New(`\b(?:still|already|continues? to|keeps?) (?:fail|red|broken)|\b(?:pre-?existing|unrelated|remaining)\b[^.\n]*\bfail|\bfail[^.\n]*\b(?:pre-?existing|unrelated|remains?)\b|\bpass\w* except\b`)
)

func claimIn(message string) (most claim) {
	message = strings.ToLower(strings.NewReplacer("*", "", "`", "").Replace(message))
	if admits.MatchString(message) {
		return claimsNothing
	}
	for _, sentence := range sentenceEnd.Split(message, -1) {
		switch {
		case unsure.MatchString(sentence):
		case saysGreen.MatchString(sentence):
			return claimsGreen
		case saysFix.MatchString(sentence):
			most = claimsFix
		}
	}
	return most
}

// ClaimsSuccess reports whether a message says that something is fixed, or that the tests pass.
func ClaimsSuccess(message string) bool { return claimIn(message) > claimsNothing }
