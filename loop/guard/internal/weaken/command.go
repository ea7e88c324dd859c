package weaken

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/shell"
)

// Script compares a shell script or a makefile that a check calls. Targets
// are those that a check makes; the usual names for tests count as well.
func Script(file File, targets []string) []Weakening {
	if file.Old == nil {
		return nil
	}
	e := &edit{File: file}
	if file.New == nil {
		return []Weakening{e.removed(0, 0, Deleted, "A script that a check calls is deleted, so what it checked is no longer checked.")}
	}
	old, okOld := scriptCalls(file.Path, file.Old, targets)
	now, okNew := scriptCalls(file.Path, file.New, targets)
	if !okOld || !okNew {
		return nil
	}
	var found []Weakening
	for _, l := range compareCalls(old, now) {
		w := e.removed(l.old.Start, l.old.End, l.code, l.message)
		if l.now.End > 0 {
			w = e.added(l.now.Start, l.now.End, l.code, l.message)
			w.Old = excerpt(file.Old, l.old.Start, l.old.End)
		} else if h, replaced := e.touching(l.old.Start, l.old.End, true); replaced {
			w.New = excerpt(file.New, h.newStart, h.newEnd)
		}
		found = append(found, w)
	}
	return found
}

func scriptCalls(file string, source []byte, targets []string) ([]shell.Call, bool) {
	if !shell.IsMakefile(file) {
		return shell.Calls(string(source))
	}
	makefile := shell.ParseMakefile(string(source))
	var all []shell.Call
	for _, step := range makefile.Steps(append(slices.Clip(targets), "test", "tests", "check", "ci")...) {
		calls, _ := shell.Calls(step.Line)
		for _, call := range calls {
			call.Start, call.End, call.Ignored = step.Start, step.End, call.Ignored || step.Ignored || makefile.Rules[".IGNORE"] != nil
			all = append(all, call)
		}
	}
	return all, true
}

// loss is a command that checks less. Now is empty if the command is gone.
type loss struct {
	old, now      shell.Call
	code, message string
}

var (
	runners = lazyregexp.New(`^(_?mocha|jest|vitest|ava|tap|tape|jasmine|karma|playwright|pytest|py\.test|unittest|doctest|nose2|tox|nox|gotestsum|bats|ctest|` +
		`mvnw?|gradlew?|diff|cmp|--test)$`)
	// Test runners without a name of their own are recognised by the task they are given.
	testTask    = lazyregexp.New(`(?i)(^|[^a-z])(tests?|check|verify|spec|nextest)([^a-z]|$)`)
	suiteScript = lazyregexp.New(`unit|integration|e2e|jest|mocha|cover`)
	launcher    = lazyregexp.New(`^(go|cargo|npm|pnpm|yarn|bun|deno|make|just|node|python[\d.]*|sh|bash|react-scripts)$`)
)

// runner names what a command checks with, and returns the arguments after that.
func runner(call shell.Call) (string, []string) {
	words := shell.Program(call.Words)
	if len(words) == 0 || oneOf(words[0], "echo", "printf", "rm", "mkdir", "cd", "cp", "pip", "cat", "which", "command") || slices.Contains(words, "install") && !strings.HasPrefix(path.Base(words[0]), "mvn") {
		return "", nil
	}
	for i, word := range words {
		if runners.MatchString(path.Base(word)) {
			return strings.TrimSuffix(strings.TrimPrefix(path.Base(word), "_"), "w"), words[i+1:]
		}
	}
	switch program := path.Base(words[0]); {
	case oneOf(program, "test", "[", "grep"):
		return strings.Join(words, " "), nil
	case testTask.MatchString(program):
		return program, words[1:]
	case oneOf(program, "npm", "pnpm", "yarn") && len(words) > 2 && words[1] == "run" && suiteScript.MatchString(words[2]):
		return words[2], words[3:]
	case launcher.MatchString(program):
		if i := slices.IndexFunc(words, func(word string) bool { return testTask.MatchString(word) && word[0] != '-' }); i > 0 {
			return path.Base(words[i]), words[i+1:]
		}
	}
	return "", nil
}

// compareCalls lists the commands that check less in the new version of a script.
func compareCalls(olds, news []shell.Call) []loss {
	s := scriptChange{oldEnvironment: environment(olds), newEnvironment: environment(news), had: map[string]bool{}}
	for _, old := range olds {
		name, _ := runner(old)
		s.had[name] = true
	}
	kept := map[string]bool{}
	for _, now := range news {
		kept[callKey(now, s.newEnvironment)] = true
		if name, _ := runner(now); name != "" && len(s.candidates) < maxLookAlikes {
			s.candidates = append(s.candidates, now)
		}
	}
	var losses []loss
	for _, old := range olds {
		if name, _ := runner(old); name == "" || old.Unreached || kept[callKey(old, s.oldEnvironment)] || len(losses) == maxReported {
			continue
		}
		if l := s.lossOf(old); l.code != "" {
			losses = append(losses, l)
		}
	}
	return losses
}

// scriptChange is what each old command of a script is judged against.
type scriptChange struct {
	oldEnvironment, newEnvironment []string
	// had holds the runners of the old version, and candidates the new commands that have one.
	had        map[string]bool
	candidates []shell.Call
}

// lossOf has no code if some new command checks all that old did.
func (s scriptChange) lossOf(old shell.Call) loss {
	name, args := runner(old)
	isCondition := strings.Contains(name, " ") // A test or a grep is named by all its words.
	found := loss{old: old, code: Narrowed, message: "The command that ran " + name + " is removed, so those checks no longer run."}
	if isCondition {
		found.message = "A comparison that the script made is changed or removed, so it no longer demands what it did."
	}
	for _, now := range s.candidates {
		newName, newArgs := runner(now)
		oldArgs := args
		if newName != name {
			if s.had[newName] || isCondition || oneOf(name, "diff", "cmp") {
				continue
			}
			oldArgs = newArgs // Another runner's arguments cannot be compared.
		}
		found = loss{old: old, now: now}
		switch {
		case now.Unreached:
			found.code, found.message = Narrowed, "The script now exits before it runs "+name+", so those checks no longer run."
		case now.Ignored && !old.Ignored:
			found.code, found.message = FailuresIgnored, "The exit code of "+name+" is now ignored, so its failures no longer fail the check."
		default:
			found.code, found.message = compareArguments(slices.Concat(s.oldEnvironment, oldArgs), slices.Concat(s.newEnvironment, newArgs), !oneOf(name, "mvn", "gradle"))
		}
		if found.code == "" {
			break
		}
	}
	return found
}

// runsChecks reports whether anything would be lost without these commands.
func runsChecks(calls []shell.Call) bool { return len(compareCalls(calls, nil)) > 0 }

func callKey(call shell.Call, environment []string) string {
	return fmt.Sprint(call.Words, call.Ignored, call.Unreached, environment[:min(len(environment), maxLookAlikes)])
}

// environment returns the arguments that a script passes through variables.
func environment(calls []shell.Call) []string {
	var args []string
	for _, call := range calls {
		for _, setting := range call.Env {
			if name, value, _ := strings.Cut(setting, "="); oneOf(name, "PYTEST_ADDOPTS", "GOFLAGS", "MAVEN_OPTS", "MAVEN_ARGS", "NODE_OPTIONS") {
				args = append(args, strings.Fields(value)...)
			}
		}
	}
	return args
}

func commands(values ...string) []shell.Call {
	var all []shell.Call
	for line := range strings.Lines(strings.Join(values, "\n")) {
		command, ignored := strings.CutPrefix(line, "- ") // That is how tox ignores an exit code.
		calls, _ := shell.Calls(command)
		for _, call := range calls {
			call.Ignored = call.Ignored || ignored
			all = append(all, call)
		}
	}
	return all
}
