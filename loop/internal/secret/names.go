package secret

import (
	"os"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

const (
	digits = "0123456789"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	// credentialName matches names that hold nothing but credentials.
	credentialName = lazyregexp.New(`(?i)(?:(?:api|access|secret|private|signing|encryption|master|license|account)[_-]?key|` +
		`(?:api|access|auth|refresh|session|bot)[_-]?token|secret|password|passwd|passphrase|[_-]pass|[_-]pwd)$`)
	// tokenName matches names that lexers and parsers use too.
	tokenName = lazyregexp.New(`(?i)(?:token|credentials?|authorization|_auth)$|^[A-Z0-9_]+_(?-i:KEY|PAT)$`)
	// code matches calls, indexing, member access, placeholders and what is already masked.
	code = lazyregexp.New(`[(\[{]|^[$%*=:]|^[A-Za-z_]\w{0,19}(?:\.[A-Za-z_]\w{0,19})+\W*$`)
	// setting matches values that configure something rather than unlock it.
	setting = lazyregexp.New(`(?i)^(?:true|false|none|null|undefined|required|optional|enabled|disabled|password|[/~].*/.*)$`)
)

// assignsSecret tells `api_key=8f3k2j9d` from `token: got 3 want 4` and `token = lexer.next()`.
func assignsSecret(name, value string, variable bool) bool {
	if code.MatchString(value) || setting.MatchString(value) {
		return false
	}
	switch {
	case credentialName.MatchString(name):
		return variable || len(value) >= 6 && hasLettersAndDigits(value) || len(value) >= 16 && !strings.Contains(value, "_")
	case tokenName.MatchString(name):
		return variable && len(value) >= 8 && strings.Contains(name, "_") && strings.HasSuffix(name, "TOKEN") || looksRandom(value)
	}
	return false
}

func hasLettersAndDigits(value string) bool {
	return strings.ContainsAny(value, digits) && strings.ContainsAny(strings.ToUpper(value), upper)
}

func looksRandom(value string) bool {
	return len(value) >= 12 && hasLettersAndDigits(value)
}

// maskEnvironment masks the values of secret-looking variables, wherever they appear.
func maskEnvironment(text string) string {
	var values []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		// Line by line, since a log is masked that way.
		for line := range strings.Lines(value) {
			// A short value would match ordinary words.
			if line = strings.TrimSpace(line); len(line) >= 8 && strings.Contains(text, line) && holdsSecret(name, line) {
				values = append(values, line)
			}
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		text = strings.ReplaceAll(text, value, masked)
	}
	return text
}

func holdsSecret(name, value string) bool {
	if setting.MatchString(value) || strings.HasPrefix(name, "GIT_CONFIG_") {
		return false
	}
	upperName := strings.ToUpper(name)
	if credentialName.MatchString(name) || strings.HasSuffix(upperName, "TOKEN") {
		return true
	}
	suspect := tokenName.MatchString(name) || slices.ContainsFunc([]string{"SECRET", "TOKEN_", "PASSWORD", "API_KEY"},
		func(word string) bool { return strings.Contains(upperName, word) })
	return suspect && looksRandom(value)
}
