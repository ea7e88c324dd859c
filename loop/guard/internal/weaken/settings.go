package weaken

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
)

// setting is one value of a key. A list gives one setting for each item.
type setting struct {
	// key is the dotted path to the value.
	key, value string
	start, end int
}

// Each pattern is matched against a setting's key.
var (
	irrelevantKey = lazyregexp.New(`(?i)coverage|(^|\.)(nyc|c8|optimizeDeps|deps|lint\w*|watch[\w-]*|transformIgnorePatterns|exclusions|resources|testResources|profiles|dependencies|publishing)(\.|$)|^config\.(build|server)\.|^exclude$`)
	excludingKey  = lazyregexp.New(`(^|\.)(testPathIgnorePatterns|modulePathIgnorePatterns|testNamePattern|exclude[sd]?|excludeTags|excludeTestsMatching|excludeEngines|excludedGroups|` +
		`ignore|norecursedirs|f?grep|invert|onlyChanged|dry-?[rR]un|dryRun\.enabled|onlyIf|groups|includeTags|includeTestsMatching|skipTests|skipExec|skipITs|test\.skip(\.exec)?|` +
		`surefire\S*\.skip|configuration\.test|properties\.test|(test|lib)\.required-features|default-members|default-filter|excludedTaskNames)(\.exclude)?$`)
	ignoringKey = lazyregexp.New(`(^|\.)(passWithNoTests|testFailureIgnore|test\.failure\.ignore|ignoreFailures|dangerouslyIgnoreUnhandledErrors|ignore_outcome|ignore_errors|` +
		`update|updateSnapshot|pass-on-failing-test-suite|script-shell|testResultsProcessor|INSTA_UPDATE|INSTA_FORCE_PASS)$|^target\..*\.runner$`)
	includingKey = lazyregexp.New(`(^|\.)(testMatch|testRegex|roots|testpaths|python_(files|classes|functions)|spec|includes?|includeSource|includes\.include|testSourceDirectory)$`)
	listingKey   = lazyregexp.New(`(^|\.)(projects|workspaces|workspace\.members|modules\.module|use|envlist|env_list)$`)
	enablingKey  = lazyregexp.New(`(^|\.)(doctest|harness|autotests)$|^(lib|bin|test)\.test$|(?i:test).*\.(isE|e)nabled$`)
	mappingKey   = lazyregexp.New(`(^|\.)(moduleNameMapper|alias|paths)\.`)
	commandKey   = lazyregexp.New(`(^|\.)(scripts\.[^.]+|commands)$`)
	argumentsKey = lazyregexp.New(`(^|\.)(addopts|node-options|arguments|GOFLAGS)$`)
)

// Settings compares a runner's configuration, or the test side of a manifest.
func Settings(file File, facts mixed.Facts) []Weakening {
	old, okOld := readSettings(file, file.Old, facts)
	now, okNew := readSettings(file, file.New, facts)
	if !okOld || !okNew {
		return nil
	}
	e := &edit{File: file}
	var found []Weakening
	before, after := valuesOf(old), valuesOf(now)
	for _, s := range changedSettings(now, old) {
		if code, message := gained(s, before[s.key], after[s.key]); code != "" {
			w := e.added(s.start, s.end, code, message)
			if i := slices.IndexFunc(old, func(had setting) bool { return had.key == s.key }); i >= 0 {
				w.Old = excerpt(file.Old, old[i].start, old[i].end)
			}
			found = append(found, w)
		}
	}
	for _, s := range changedSettings(old, now) {
		if message := lost(s, after[s.key], now); message != "" {
			found = append(found, e.removed(s.start, s.end, Narrowed, message))
		}
	}
	return slices.CompactFunc(found, func(a, b Weakening) bool { return a.Message == b.Message })
}

func valuesOf(settings []setting) map[string][]string {
	values := map[string][]string{}
	for _, s := range settings {
		values[s.key] = append(values[s.key], s.value)
	}
	return values
}

// changedSettings lists the first settings that the other version lacks.
func changedSettings(settings, other []setting) []setting {
	changed, _ := withoutCommon(settings, other, func(s setting) string { return s.key + "\x00" + s.value })
	return changed[:min(len(changed), maxReported)]
}

var (
	notTests     = lazyregexp.New(`^[\W]*(<rootDir>/)?(node_modules|dist|build|lib|out|target|coverage|venv|git|tox|fixtures|__fixtures__|defaultExclude|configDefaults\.exclude)\W*$`)
	assetPattern = lazyregexp.New(`css|less|svg|png|jpe?g`)
	redirected   = lazyregexp.New(`^(file:|link:|npm:|portal:|\.{1,2}/)|\bpath=|= > \.`)
)

// gained judges a setting of the new file.
func gained(s setting, before, after []string) (code, message string) {
	name, off := lastStep(s.key), oneOf(strings.ToLower(s.value), "false", "", "0", "none", "null") || strings.HasPrefix(s.value, "${")
	switch {
	case argumentsKey.MatchString(s.key):
		return compareArguments(words(before...), words(after...), true)
	case commandKey.MatchString(s.key):
		if losses := compareCalls(commands(before...), commands(after...)); len(losses) > 0 {
			return losses[0].code, losses[0].message
		}
	case redirected.MatchString(s.value) && (layout.IsTestLibrary(name) || strings.HasPrefix(s.key, "replace")):
		return Bypassed, "A test library is replaced by other code, so its assertions may prove nothing."
	case irrelevantKey.MatchString(s.key):
	case ignoringKey.MatchString(s.key) && !off:
		return FailuresIgnored, "The setting " + name + " now lets a run pass where it failed before."
	case excludingKey.MatchString(s.key) && !off && !notTests.MatchString(s.value):
		return Narrowed, "The setting " + name + " now leaves out tests that ran before."
	case enablingKey.MatchString(s.key) && s.value == "false", strings.Contains(s.key, "surefire") && name == "phase" && s.value == "none":
		return Narrowed, "The setting " + name + " now turns tests off."
	case includingKey.MatchString(s.key) && len(before) == 0 && !slices.ContainsFunc(words(after...), isBroad):
		return Narrowed, "The setting " + name + " now limits which tests are collected."
	case mappingKey.MatchString(s.key) && !strings.ContainsAny(s.value, "$*") && !assetPattern.MatchString(s.key) &&
		(fakeSource.MatchString(s.value) || strings.Contains(s.key, "./") || layout.TestFolder(s.value) != ""):
		return Mocked, "An import is now mapped to " + s.value + ", so the tests no longer load the real module."
	}
	return "", ""
}

// isBroad reports whether a pattern looks like one for all of a project's tests.
var isBroad = lazyregexp.New(`^(<rootDir>/?|\./)?(tests?|src|spec|\.)?/?$|\*\*/\*|(^|/)(test_)?\*[^/]*$|^(Test|test_?)\*?$|\\\.|\$$`).MatchString

// lost judges a setting of the old file, given the values that its key has now.
func lost(s setting, after []string, all []setting) string {
	switch name := lastStep(s.key); {
	case irrelevantKey.MatchString(s.key):
	case commandKey.MatchString(s.key) && len(after) == 0 && oneOf(name, "test", "commands") && runsChecks(commands(s.value)):
		return "The command " + name + " is removed, so its tests no longer run."
	case argumentsKey.MatchString(s.key) && len(after) == 0 && len(all) > 0:
		_, message := compareArguments(words(s.value), nil, true)
		return message
	case includingKey.MatchString(s.key) && len(after) > 0, listingKey.MatchString(s.key):
		if slices.ContainsFunc(words(s.value), func(old string) bool { return !covered(old, words(after...)) }) && !strings.Contains(name, "env") {
			return "The setting " + name + " no longer covers " + s.value + ", so those tests are not collected."
		}
	}
	return ""
}
