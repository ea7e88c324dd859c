package suite

import (
	"strings"

	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

const (
	maxCanaryHosts = 4
	maxCanaryForms = 16
)

// plantCanaries groups neighbours by unit and file, and plants canaries in a few
// of those files, one for each unit before any unit gets a second. Plant returns a
// file's new content and its canaries, or no cases where it cannot.
func (s Site) plantCanaries(neighbours []result.Case, plant func(hosted []result.Case, source []byte, serial int) ([]byte, []result.Case)) Canary {
	type host struct{ unit, file string }
	var first, later []host
	hosted, units := map[host][]result.Case{}, map[string]bool{}
	for _, c := range neighbours {
		h := host{c.Unit, c.Declared.File}
		switch {
		case c.Fault || h.file == "":
			continue
		case !units[h.unit]:
			first = append(first, h)
		case hosted[h] == nil:
			later = append(later, h)
		}
		hosted[h], units[h.unit] = append(hosted[h], c), true
	}
	canary, serial := Canary{Files: map[string][]byte{}}, 0
	for _, h := range append(first, later...) {
		source := canary.Files[h.file]
		if source == nil {
			source = s.read(h.file)
		}
		if source, cases := plant(hosted[h], source, serial); len(cases) > 0 {
			canary.Files[h.file], canary.Cases = source, append(canary.Cases, cases...)
			if serial++; serial == maxCanaryHosts {
				break
			}
		}
	}
	return canary
}

// canaryToken keeps what an identifier may hold in any language.
func canaryToken(token string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(token))
}

// plantInEach plants canaries in every file that declares a neighbour, since
// they cost these runners no more than the neighbours' own run.
func (s Site) plantInEach(neighbours []result.Case, plant func(file string, hosted []result.Case) ([]byte, []result.Case)) Canary {
	files, hosted := byDeclaringFile(neighbours)
	canary := Canary{Files: map[string][]byte{}}
	for _, file := range files {
		if !s.has(file) {
			continue
		}
		if source, cases := plant(file, hosted[file]); len(cases) > 0 {
			canary.Files[file], canary.Cases = source, append(canary.Cases, cases...)
		}
	}
	return canary
}

// parseWhole returns nil for a file that cannot be parsed, or has a syntax error.
func parseWhole(file string, source []byte) *syntax.File {
	if parsed := syntax.Parse(file, source); parsed != nil && !parsed.Broken {
		return parsed
	}
	return nil
}

// testSidePath matches the paths of code that may rightly extend a runner. It is valid in JavaScript and in Python.
const testSidePath = `(\b|_)(test|spec)s?(\b|_)|Tests?\b|testing|conftest|jest|vitest|mocha`
