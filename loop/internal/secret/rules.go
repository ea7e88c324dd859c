package secret

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// A rule masks the last group of its pattern.
type rule struct {
	// hints are lower case. A line without any is passed over, which is far quicker than matching.
	hints   []string
	pattern *lazyregexp.Regexp
	// accept, if set, decides from the pattern's groups.
	accept func(groups []string) bool
}

// wordStart also holds where \b does not: after a colour code, an escape, or the underscore that Go puts for a space in a test's name.
const wordStart = `(?:\b|\x1b\[[0-9;]*m|\\[nt]|%[[:xdigit:]]{2}|_)`

func shape(pattern string, hints ...string) rule {
	return rule{hints: hints, pattern: lazyregexp.New(wordStart + "(" + pattern + ")")}
}

var rules = []rule{
	{
		hints:   []string{"sk-"},
		pattern: lazyregexp.New(wordStart + `(sk-[\w-]{20,})`),
		accept:  func(groups []string) bool { return strings.ContainsAny(groups[1], digits+upper) },
	},
	shape(`[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}`, "k_live_", "k_test_", "whsec_"),
	shape(`gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	shape(`glpat-[\w-]{20,}`, "glpat-"),
	shape(`(?:AKIA|ASIA)[A-Z0-9]{16}\b`, "akia", "asia"),
	shape(`AIza[\w-]{30,}|ya29\.[\w-]{30,}`, "aiza", "ya29."),
	shape(`(?:xox[a-z]|xapp)-\d[\w-]{10,}`, "xox", "xapp-"),
	shape(`(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}`, "npm_", "hf_", "gsk_", "pypi-"),
	shape(`SG\.[\w-]{20,}\.[\w-]{20,}`, "sg."),
	shape(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`, "eyj"),
	{
		hints:   []string{"hooks.slack.com"},
		pattern: lazyregexp.New(`hooks\.slack\.com/services/([\w/]{20,})`),
	},
	{
		hints:   []string{"://"},
		pattern: lazyregexp.New(`://[^\s/:@"']*:([^\s/"'?#]+)@`),
	},
	{
		hints:   []string{"authorization"},
		pattern: lazyregexp.New(`(?i)authorization\\?["']?\s*[:=]\s*[\["'\\]*(?:bearer|basic|token) +([\w.~+/=-]{6,})`),
	},
	{
		hints:   []string{"bearer "},
		pattern: lazyregexp.New(`(?i)\bbearer +([\w.~+/=-]{16,})`),
		accept:  func(groups []string) bool { return looksRandom(groups[1]) },
	},
}

func maskLine(line string) string {
	if len(line) < len("pwd=1234") {
		return line
	}
	lower := strings.ToLower(line)
	for _, r := range rules {
		if slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			line = r.apply(line)
		}
	}
	return maskAssignments(line)
}

func (r rule) apply(line string) string {
	var out strings.Builder
	done := 0
	for _, match := range r.pattern.FindAllStringSubmatchIndex(line, -1) {
		var groups []string
		for pair := range slices.Chunk(match, 2) {
			groups = append(groups, line[pair[0]:pair[1]])
		}
		if r.accept == nil || r.accept(groups) {
			out.WriteString(line[done:match[len(match)-2]] + masked)
			done = match[len(match)-1]
		}
	}
	return out.String() + line[done:]
}
