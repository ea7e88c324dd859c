package suite

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// nodeRunner is `node --test`.
var nodeRunner = jsRunner{
	name: "node",
	switches: `--test|--test-(only|force-exit|update-snapshots|randomize|coverage-include-all)|--watch|--watch-preserve-output|--(no|trace|enable|expose|allow|pending|throw|preserve|harmony)[-_].*|` +
		`--experimental-(test-(coverage|module-mocks|snapshots)|[a-z-]*(types|modules?|sqlite|websocket|resolve|default-config-file))|--inspect|--permission|--frozen-intrinsics`,
	runOnly:  `--(watch.*|test-(update-snapshots|rerun-failures|name-pattern|coverage-.*|shard))`,
	nameFlag: "--test-name-pattern",
	collects: nodeCollects,
}

func init() { register(nodeRunner) }

var nodeTestName = lazyregexp.New(`(^|/)test/|(^|/)(test(-[^/]*)?|[^/]+[._-]test)\.\w+$`)

func nodeCollects(s *jsSuite) func(string) bool {
	paths := s.call.paths
	return func(local string) bool {
		if len(paths) == 0 {
			return nodeTestName.MatchString(local)
		}
		return slices.ContainsFunc(paths, func(given string) bool {
			given = path.Clean(given)
			below, inFolder := strings.CutPrefix(local, given+"/")
			return jsGlob(given, local) || (inFolder || given == ".") && nodeTestName.MatchString(path.Base(given)+"/"+below)
		})
	}
}

// nodeNamePattern matches a test by its own title, as Node 20 knows no full names.
// A subtest exists only while the tests around it run, so those must match too.
func nodeNamePattern(name string, subtest bool) string {
	titles := strings.Split(name, " > ")
	if len(titles) == 1 {
		return jsNamePattern(name)
	}
	var patterns []string
	for i := range titles {
		if subtest || i == len(titles)-1 {
			patterns = append(patterns, jsNamePattern(titles[i]))
		}
	}
	// The title itself may hold the separator.
	return "(" + strings.Join(append(patterns, jsNamePattern(name)), "|") + ")"
}
