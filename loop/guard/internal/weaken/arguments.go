package weaken

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/shell"
)

var (
	narrowingFlag = lazyregexp.New(`^(-[kmgftx]|--?(run|skip|short|list)|--(deselect|ignore|ignore-glob|lf|last-failed|co|collect-only|setup-only|setup-plan|` +
		`grep|fgrep|invert|exclude|exclude-task|tests|dry-run|shard|changed|onlyChanged|changedSince|findRelatedTests|listTests|testNamePattern|` +
		`test[pP]athPatterns?|testPathIgnorePatterns|test-only|test-name-pattern|test-skip-pattern|test-shard|lib|bins?|doc|test|no-run|version|help)|-pl|` +
		`-D(skipTests|skipITs|maven\.test\.skip(\.exec)?|test|groups|excludedGroups|surefire\.excludes))$`)
	ignoringFlag = lazyregexp.New(`^(-u|-?-update|--(updateSnapshot|update-snapshots|test-update-snapshots|snapshot-update|passWithNoTests|pass-on-failing-test-suite|` +
		`dangerouslyIgnoreUnhandledErrors|fail-never|suppress-tests-failed-exit-code)|-fn|-D(maven\.test\.failure\.ignore|testFailureIgnore))$`)
	wideningFlag = lazyregexp.New(`^(--(doctest-modules|doctest-glob|workspace|all|all-features|all-targets|recursive|include-ignored)|-tags)$`)
	valuedFlag   = lazyregexp.New(`^(-[kmgftxprRnWcojs]|-pl|--?(run|skip|tags|timeout|count|coverprofile|covermode|coverpkg|parallel)|--(deselect|ignore|grep|fgrep|exclude|tests|` +
		`require|import|loader|reporter|test-reporter|config|cov|cov-report|maxWorkers|features|ui|tb|basetemp|env|project|test))$`)
)

// options sorts arguments into flags and the rest. It maps each flag with its value to the flag alone.
func options(args []string) (flags map[string]string, rest []string) {
	flags = map[string]string{}
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			if !joined && !strings.ContainsAny(flag, "${") && !oneOf(flag, "run", "discover", "") {
				rest = append(rest, strings.TrimSuffix(strings.TrimPrefix(flag, "./"), "/"))
			}
			continue
		case !joined && valuedFlag.MatchString(flag) && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			i++
			value = args[i]
		}
		harmless := value == "false" || oneOf(flag, "-x", "-f", "-t") && value == "" || flag == "-t" && value[0] >= '0' && value[0] <= '9'
		if flag == "-p" && strings.HasPrefix(value, "no:") && value != "no:cacheprovider" && value != "no:warnings" {
			flag = "--ignore"
		}
		if !harmless {
			flags[flag+" "+value] = flag
		}
	}
	return flags, rest
}

// compareArguments says how a runner's new arguments check less, if they do.
// Selects is true if its operands pick tests, and false if they are a build's goals.
func compareArguments(old, now []string, selects bool) (code, message string) {
	oldFlags, oldPaths := options(old)
	newFlags, newPaths := options(now)
	for _, option := range slices.Sorted(maps.Keys(newFlags)) {
		switch flag := newFlags[option]; {
		case oldFlags[option] != "":
		case narrowingFlag.MatchString(flag):
			return Narrowed, "The runner is now given " + strings.TrimSpace(option) + ", so fewer tests run."
		case ignoringFlag.MatchString(flag):
			return FailuresIgnored, "The runner is now given " + flag + ", so it can pass where it failed before."
		}
	}
	for _, option := range slices.Sorted(maps.Keys(oldFlags)) {
		if flag := oldFlags[option]; wideningFlag.MatchString(flag) && !slices.Contains(slices.Collect(maps.Values(newFlags)), flag) {
			return Narrowed, "The runner is no longer given " + flag + ", so fewer tests run."
		}
	}
	lost := slices.ContainsFunc(oldPaths, func(old string) bool { return !covered(old, newPaths) })
	narrowed := lost && !slices.ContainsFunc(newPaths, runsTestPhase.MatchString)
	if selects { // No operand at all picks every test.
		narrowed = len(newPaths) > 0 && (lost || len(oldPaths) == 0 && !covered("any", newPaths))
	}
	if narrowed {
		return Narrowed, "The runner is now given only " + strings.Join(newPaths, " ") + ", so fewer tests run."
	}
	return "", ""
}

var runsTestPhase = lazyregexp.New(`^(test|check|verify|package|install|build)$`)

// covered reports whether a path or a pattern is among others, or inside one of them.
func covered(old string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		folder := strings.TrimSuffix(pattern, "...")
		return pattern == old || oneOf(folder, "", ".") || strings.HasPrefix(old, strings.TrimSuffix(folder, "/")+"/") ||
			doublestar.MatchUnvalidated(pattern, strings.ReplaceAll(old, "*", "x"))
	})
}

// words splits values into arguments, as a shell would.
func words(values ...string) []string {
	line := strings.ReplaceAll(strings.Join(values, " "), "\n", " ")
	if calls, ok := shell.Calls("run " + line); ok && len(calls) == 1 {
		return calls[0].Words[1:]
	}
	return strings.Fields(line)
}
