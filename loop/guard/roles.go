package guard

import (
	"path"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/internal/syntax"
)

func (g *Guard) roleOf(file string) layout.Guess {
	return remember(&g.roles, file, func() layout.Guess { return g.classify(file, nil) })
}

// classify decides a file's role. Only a file that the base lacks is judged by
// what was submitted, so that no change can talk a file out of its protection.
func (g *Guard) classify(file string, submitted *submission) layout.Guess {
	guess := g.ownRole(file, submitted)
	if guess.Role != layout.Product || g.listed(g.rules.Unprotect, file) || g.subjects()[file] {
		return guess
	}
	if guess = g.dataRole(file); guess.Role != layout.Product {
		return guess
	}
	if guess = g.linkedRole(file); guess.Role != layout.Product || g.has(file) {
		return guess
	}
	return g.intruderRole(file, submitted)
}

// ownRole is a file's role before data and links are traced, which starts from these roles.
func (g *Guard) ownRole(file string, submitted *submission) layout.Guess {
	if !g.has(file) {
		return g.judge(file, submitted)
	}
	return remember(&g.ownRoles, file, func() layout.Guess { return g.judge(file, nil) })
}

// judge tries the configuration first, then the file's name, what the checks call, and last its content.
func (g *Guard) judge(file string, submitted *submission) layout.Guess {
	guess := layout.Of(file)
	switch {
	case path.Base(file) == "truegreen.json":
		return guess
	case g.listed(g.rules.Unprotect, file):
		return layout.Guess{}
	case len(g.checksPlaying(file)) > 0:
		return layout.Guess{Role: layout.Scenario, Reason: "a check plays it"}
	case len(g.rules.Scenarios) > 0 && g.scenarios().userOf(file) != "":
		return layout.Guess{Role: layout.Data, Reason: "a scenario's fixture"}
	case g.listed(g.rules.Protect, file) && guess.Role == layout.Product:
		return layout.Guess{Role: g.roleByKind(file), Reason: `listed under "protect"`}
	case g.listed(g.rules.Protect, file), guess.Role != layout.Product && !guess.Unsure:
		return guess
	case g.subjects()[file]:
		return layout.Guess{}
	}
	if called, ok := g.called().roleOf(file); ok {
		return called
	}
	content := sync.OnceValue(func() []byte {
		if g.has(file) {
			return g.read(file)
		}
		return submitted.read(file)
	})
	switch language := syntax.LanguageOf(file); {
	case g.reported[file] && g.holdsOnlyTests(file, content()):
		return layout.Guess{Role: layout.Test, Reason: "the runner reports tests in it"}
	case guess.Unsure && g.confirms(file, guess, content):
		return guess
	case language == syntax.Rust:
		return g.rustRole(file, submitted)
	case language == "", isForeign(file):
		return layout.Guess{}
	case language != syntax.Go && g.isTestByContent(file, content()) && g.holdsOnlyTests(file, content()):
		return layout.Guess{Role: layout.Test, Reason: "it declares tests"}
	case g.has(file):
		return g.helperRole(file, content())
	}
	return layout.Guess{}
}

// roleByKind is the role of a file that only the configuration protects.
func (g *Guard) roleByKind(file string) layout.Role {
	if isSource(file) {
		return layout.Helper
	}
	if called, ok := g.called().roleOf(file); ok {
		return called.Role
	}
	if isShellScript(file, g.read(file)) {
		return layout.Script
	}
	return layout.Data
}

// listed reports whether a glob of the configuration matches a file or a folder above it.
func (g *Guard) listed(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Join(escapeGlob(g.rules.Project), glob)
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}
