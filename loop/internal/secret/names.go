package secret

import (
	"os"
	"slices"
	"strings"
	"sync"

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

// variableLine is one line of a variable's value, since a log is masked line by line.
type variableLine struct{ name, text string }

// environment is read once: a report masks each of its cases, and the process never sets a variable.
var environment = sync.OnceValue(func() []variableLine { return linesOf(os.Environ()) })

// linesOf puts the longest first, as one secret may hold another.
func linesOf(entries []string) (lines []variableLine) {
	const shortest = 8 // A shorter value would match ordinary words.
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortest {
				lines = append(lines, variableLine{name, line})
			}
		}
	}
	slices.SortFunc(lines, func(a, b variableLine) int { return len(b.text) - len(a.text) })
	return lines
}

// maskEnvironment masks the values of secret-looking variables, wherever they appear.
func maskEnvironment(text string) string {
	for _, line := range environment() {
		if strings.Contains(text, line.text) && holdsSecret(line.name, line.text) {
			text = strings.ReplaceAll(text, line.text, masked)
		}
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
