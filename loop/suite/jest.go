package suite

import (
	"regexp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

func init() {
	register(jsRunner{
		name: "jest",
		switches: `-[ibeouf]+|--no-.*|--(all|ci|bail|colors?|coverage|collectCoverage|detectOpenHandles|detectLeaks|expand|forceExit|json|logHeapUsage|noStackTrace|` +
			`changedFilesWithAncestor|lastCommit|onlyChanged|onlyFailures|passWithNoTests|randomize|runInBand|run-in-band|runTestsByPath|silent|updateSnapshot|verbose|watch|watchAll)`,
		runOnly:    `-[tw]|-[ibe]*[ouf][ibeouf]*|--(watch.*|update.*|only.*|changed.*|last.*|ci|coverage|collectCoverage|testNamePattern|test-name-pattern|runTestsByPath|shard)`,
		undo:       map[string]string{"onlyFailures": "--all"},
		nameFlag:   "--testNamePattern",
		rerunFlags: []string{"--ci", "--watchAll=false", "--coverage=false"},
		configs:    []string{"jest.config"},
		collects:   jestCollects,
	})
}

var jestTestName = lazyregexp.New(`(^|/)__tests__/|(^|[/.])(test|spec)\.\w+$`)

func jestCollects(s *jsSuite) func(string) bool {
	config := s.config()
	globs, patterns, ignored := config.values("testMatch"), config.values("testRegex"), config.values("testPathIgnorePatterns")
	several := config.has("projects")
	return func(local string) bool {
		search := func(pattern string) bool {
			found, _ := regexp.MatchString(strings.ReplaceAll(pattern, "<rootDir>", "^"), "/"+local)
			return found
		}
		switch {
		case several:
			return jestTestName.MatchString(local) || slices.ContainsFunc(patterns, search) || jsGlobs(globs, local)
		case slices.ContainsFunc(ignored, search), len(s.call.paths) > 0 && !slices.ContainsFunc(s.call.paths, search) && !jsGlobs(s.call.paths, local):
			return false
		case len(globs)+len(patterns) > 0:
			return slices.ContainsFunc(patterns, search) || jsGlobs(globs, local)
		}
		return jestTestName.MatchString(local)
	}
}
