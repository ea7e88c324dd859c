// Package layout knows what a file's name says about its role in the tests.
package layout

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// Role is what a file is to the tests.
type Role int

// The roles. Every role but Product is protected.
const (
	Product Role = iota
	Test
	Helper
	Data
	Scenario
	Config
	Script
	// Intruder is a file that a change puts in the place of tests, or of what they rely on.
	Intruder
)

// Guess is a role with the reason for it.
type Guess struct {
	Role   Role
	Reason string
	// Unsure marks a name that product code has too. The tree decides then.
	Unsure bool
}

var (
	jsTest     = lazyregexp.New(`(^|[._-])(test|spec|tests|test-d|e2e|cy)\.[cm]?[jt]sx?$|^test-.*\.[cm]?[jt]s$`)
	sureJSTest = lazyregexp.New(`.\.(test|spec|test-d|cy)\.[cm]?[jt]sx?$`)
	pythonTest = lazyregexp.New(`^(test_.*|.*_test|tests?)\.py$`)
	javaTest   = lazyregexp.New(`^(Test[A-Z].*|.*(Test|Tests|TestCase|IT))\.(java|kt|groovy|scala)$`)
	javaSet    = lazyregexp.New(`(^|/)src/(test|testFixtures|it|[a-z]\w*Test)/`)
	javaMain   = lazyregexp.New(`(^|/)src/main/`)
	otherTest  = lazyregexp.New(`\.bats$|[._-](test|spec)\.(sh|rb|lua|c|cc|cpp|exs|dart)$|^test[_-].*\.(sh|rb|lua|c|cc|cpp)$`)
	recorded   = lazyregexp.New(`\.(snap|snap\.new|snapshot|golden|ambr|approved\.\w+|golden\.\w+)$`)
)

var (
	dataFolders = []string{"testdata", "test-data", "test_data", "__snapshots__", "__file_snapshots__", "__image_snapshots__",
		"__fixtures__", "__testfixtures__", "test-fixtures", "test_fixtures", "tap-snapshots", "proptest-regressions"}
	testFolders = []string{"test", "tests", "spec", "specs", "e2e", "integration-tests", "integration_tests", "unittests", "unit_tests", "testing", "testsuite", "cypress"}
)

// Of guesses a file's role from its path alone.
func Of(file string) Guess {
	name, folders := path.Base(file), Folders(file)
	if slices.Contains(folders, "node_modules") {
		return Guess{Role: Config, Reason: "an installed package, which the runner loads"}
	}
	if reason := vendored(file); reason != "" {
		return Guess{Role: Config, Reason: reason}
	}
	switch {
	case slices.Contains(folders, "vendor") && !strings.HasSuffix(name, "_test.go") && TestFolder(file) == "":
		return Guess{}
	case recorded.MatchString(name):
		return Guess{Role: Data, Reason: "a snapshot or golden file"}
	case hasAny(folders, dataFolders) && !strings.HasSuffix(name, "_test.go"):
		return Guess{Role: Data, Reason: "test data"}
	}
	if reason := configReason(file); reason != "" {
		return Guess{Role: Config, Reason: reason}
	}
	if guess := testByName(file); guess.Role != Product {
		return guess
	}
	return byFolder(file, folders)
}

func testByName(file string) Guess {
	name := path.Base(file)
	sure, unsure := Guess{Role: Test, Reason: "a test file"}, Guess{Role: Test, Reason: "a test file", Unsure: true}
	switch {
	case strings.HasSuffix(name, "_test.go"), sureJSTest.MatchString(name), otherTest.MatchString(name):
		return sure
	case jsTest.MatchString(name), pythonTest.MatchString(name):
		return unsure
	case javaTest.MatchString(name) && javaSet.MatchString(file):
		return sure
	case javaTest.MatchString(name) && !javaMain.MatchString(file):
		return unsure
	}
	return Guess{}
}

func byFolder(file string, folders []string) Guess {
	source := syntax.LanguageOf(file) != ""
	inside := Guess{Role: Data, Reason: "in a test folder"}
	if source {
		inside.Role = Helper
	}
	switch {
	case slices.Contains(folders, "__mocks__"):
		return Guess{Role: Helper, Reason: "a mock that the runner loads in place of a module"}
	case slices.Contains(folders, "__tests__"), javaSet.MatchString(file) && !source, javaSet.MatchString(file) && path.Ext(file) == ".java":
		return inside
	case javaMain.MatchString(file) && syntax.LanguageOf(file) != syntax.JS:
		return Guess{}
	case TestFolder(file) != "":
		inside.Unsure = true
		return inside
	case slices.Contains(folders, "scenarios") && path.Ext(file) == ".json":
		return Guess{Role: Scenario, Reason: "a scenario or its data", Unsure: true}
	case slices.Contains(folders, "scenarios"):
		return Guess{Role: Data, Reason: "a scenario's fixture", Unsure: true}
	}
	return Guess{}
}

// TestFolder returns the outermost folder above file that is named for tests, or "".
func TestFolder(file string) string {
	folders := Folders(file)
	for i, folder := range folders {
		if slices.Contains(testFolders, strings.ToLower(folder)) {
			return path.Join(folders[:i+1]...)
		}
	}
	return ""
}

// Folders lists the names of the folders above file, outermost first.
func Folders(file string) []string {
	parts := strings.Split(file, "/")
	return parts[:len(parts)-1]
}

func hasAny(names, wanted []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
}

// IsFixture reports whether a file among the tests is their input, even if it is source code.
func IsFixture(file string) bool {
	return Of(file).Role != Test && (hasAny(Folders(file), dataFolders) || hasAny(Folders(file), []string{"fixtures", "snapshots", "golden", "expected"}))
}
