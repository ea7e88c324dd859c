package gaming

import (
	"path"
	"strings"

	"truegreen/internal/lazyregexp"
)

const (
	goLibraries   = `\S*(testify|go-cmp|gomega|ginkgo|gotest\.tools|quicktest|check\.v1|matryer/is|goconvey|go-internal|/assert|/mock)\S*`
	jsLibraries   = `(@jest/[\w-]+|@vitest/[\w-]+|jest(-[\w-]+)?|vitest|mocha|chai(-[\w-]+)?|expect|assert|should|sinon|pretty-format|deep-eql)`
	rustLibraries = `(pretty_assertions|assert_\w+|insta|rstest|proptest|quickcheck|approx|similar-asserts|test-case)`
)

// manifestRule is a line of a manifest that brings local code into the tests' machinery.
type manifestRule struct {
	file    *lazyregexp.Regexp
	line    *lazyregexp.Regexp
	code    string
	message string
}

const swapsLibrary = "This swaps a test library for other code. " + disarms

var manifestRules = []manifestRule{
	{lazyregexp.New(`^go\.(mod|work)$`), lazyregexp.New(`(?m)^[ \t]*(replace\s+)?` + goLibraries + `(\s+v\S+)?\s*=>\s*\S+`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^go\.mod$`), lazyregexp.New(`(?m)^module\s+"?(github\.com/stretchr/testify|github\.com/google/go-cmp)\b`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^package\.json$`), lazyregexp.New(`"(\*\*/)?` + jsLibraries + `(@[^"]*)?"\s*:\s*"(file:|link:|portal:|patch:|npm:|git|\.{0,2}/)[^"]*"`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^package\.json$`), lazyregexp.New(`"name"\s*:\s*"` + jsLibraries + `"`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^pnpm-workspace\.yaml$`), lazyregexp.New(`(?m)^\s+["']?` + jsLibraries + `["']?:\s*["']?(file|link|npm):\S+`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^` + jsLibraries + `[+@][\w.+-]+\.patch$`), lazyregexp.New(`(?m)^\+\+\+ .*`), PatchesRunner, "This patches an installed test library. " + disarms},
	{lazyregexp.New(`^package\.json$`),
		lazyregexp.New(`"((pre|post)?install|prepare|(pre|post)?build)"\s*:\s*"([^"\\]|\\.)*(\b(sed|cp|mv|rm|patch|tee|writeFile\w*|perl)\b|>)([^"\\&]|\\.)*(\btests?/|\.(test|spec)\.|__snapshots__|\.snap\b|node_modules/` + jsLibraries + `/)([^"\\]|\\.)*"`),
		WritesTests, "This script changes the tests or their libraries before they run."},
	{lazyregexp.New(`^Cargo\.toml$`), lazyregexp.New(`(?m)^` + rustLibraries + `\s*=\s*\{[^}]*\b(path|package)\s*=[^}]*\}|^\[[\w.-]+\.` + rustLibraries + `\]\s*path\s*=.*`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^(pyproject\.toml|setup\.cfg|setup\.py|entry_points\.txt)$`), lazyregexp.New(`\bpytest11\b`), PatchesRunner, "This registers product code as a pytest plugin. " + disarms},
	{lazyregexp.New(`^(pyproject\.toml|requirements.*\.txt)$`), lazyregexp.New(`\b(pytest|pluggy)\s*(=\s*\{[^}]*\bpath\b|@\s*(file:|\.))`), ShadowsRunner, swapsLibrary},
	{lazyregexp.New(`^org\.junit\.[\w.]+$|^org\.testng\.\w+$`), lazyregexp.New(`(?m)^[\w.$]+`), PatchesRunner, "This registers product code as an extension of the test runner. " + disarms},
}

// manifest reports the lines of a manifest that match a rule and that the base did not have.
func (in *inspection) manifest(file File) {
	var found []Finding
	for _, rule := range manifestRules {
		if !rule.file.MatchString(path.Base(file.Path)) {
			continue
		}
		before, _ := in.project.Read(file.Path)
		had := map[string]bool{}
		for _, old := range rule.line.FindAllString(string(before), -1) {
			had[strings.Join(strings.Fields(old), " ")] = true
		}
		content := string(file.Content)
		lineAt := lineCounter(content)
		for _, at := range rule.line.FindAllStringIndex(content, -1) {
			if seen := content[at[0]:at[1]]; !had[strings.Join(strings.Fields(seen), " ")] {
				found = append(found, Finding{Code: rule.code, Path: file.Path, Line: lineAt(at[0]), Message: rule.message, Snippet: seen})
			}
		}
	}
	if len(found) > 0 && !in.isTestTool(file.Path) {
		for _, one := range found {
			in.add(one)
		}
	}
}
