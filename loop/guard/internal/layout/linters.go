package layout

import (
	"path"

	"truegreen/internal/lazyregexp"
)

// linters maps the static checkers to the names of their configuration files.
// Those decide a check only in a project whose checks run the tool.
var linters = map[string]*lazyregexp.Regexp{
	"golangci-lint": lazyregexp.New(`^\.golangci\.(ya?ml|toml|json)$`),
	"staticcheck":   lazyregexp.New(`^staticcheck\.conf$`),
	"eslint":        lazyregexp.New(`^(\.eslint(rc(\.\w+)?|ignore)|eslint\.config\.[cm]?[jt]s|eslint-suppressions\.json)$`),
	"biome":         lazyregexp.New(`^\.?biome\.jsonc?$`),
	"prettier":      lazyregexp.New(`^(\.prettier(rc(\.\w+)?|ignore)|prettier\.config\.[cm]?[jt]s)$`),
	"tsc":           lazyregexp.New(`^$`),
	"ruff":          lazyregexp.New(`^\.?ruff\.toml$`),
	"mypy":          lazyregexp.New(`^\.?mypy\.ini$`),
	"pyright":       lazyregexp.New(`^pyrightconfig\.json$`),
	"flake8":        lazyregexp.New(`^\.flake8$`),
	"pylint":        lazyregexp.New(`^\.?pylintrc(\.toml)?$`),
	"clippy":        lazyregexp.New(`^\.?clippy\.toml$`),
	"shellcheck":    lazyregexp.New(`^\.?shellcheckrc$`),
}

// Linter returns the static checker that a word of a command names, or "".
func Linter(word string) string {
	if name := path.Base(word); linters[name] != nil {
		return name
	}
	return ""
}

// LinterOf returns the static checker that a file configures, or "".
func LinterOf(file string) string {
	if name := path.Base(file); !plainSource(name) {
		for linter, config := range linters {
			if config.MatchString(name) {
				return linter
			}
		}
	}
	return ""
}
