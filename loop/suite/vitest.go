package suite

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

func init() {
	register(jsRunner{
		name: "vitest",
		switches: `-[uw]|--no-.*|--(allowOnly|coverage|coverage\.enabled|dom|globals|hideSkippedTests|isolate|logHeapUsage|open|passWithNoTests|run|` +
			`sequence\.(shuffle|concurrent)|silent|typecheck|ui|update|watch)`,
		runOnly:    `-[tuw]|--(watch.*|update|ui|run|changed|merge.*|coverage(\.enabled)?|testNamePattern|test-name-pattern|shard)`,
		undo:       map[string]string{"changed": "--no-changed", "update": "--no-update"},
		nameFlag:   "--testNamePattern",
		rerunFlags: []string{"--run", "--coverage.enabled=false"},
		configs:    []string{"vitest.config", "vite.config"},
		collects:   vitestCollects,
	})
}

var vitestTestName = lazyregexp.New(`\.(test|spec)\.\w+$`)

func vitestCollects(s *jsSuite) func(string) bool {
	config := s.config()
	included, excluded := config.values("test", "include"), config.values("test", "exclude")
	several := config.has("projects") || config.has("workspace") || config.has("test", "root") || config.has("test", "dir")
	return func(local string) bool {
		filtered := len(s.call.paths) > 0 && !slices.ContainsFunc(s.call.paths, func(filter string) bool {
			return strings.Contains("./"+local, filter) || jsGlob(filter, local)
		})
		switch {
		case several:
			return vitestTestName.MatchString(local) || jsGlobs(included, local)
		case filtered || jsGlobs(excluded, local):
			return false
		case len(included) > 0:
			return jsGlobs(included, local)
		}
		return vitestTestName.MatchString(local)
	}
}
