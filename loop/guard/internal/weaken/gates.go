package weaken

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/guard/internal/shell"
)

// Gates compares truegreen.json.
func Gates(file File) []Weakening {
	old, now := outline.Parse(file.Path, file.Old), outline.Parse(file.Path, file.New)
	if len(file.Old) > 0 && old == nil || len(file.New) > 0 && now == nil {
		return nil
	}
	e := &edit{File: file}
	var found []Weakening
	for _, glob := range now.Get("unprotect").Items() {
		if old.Get("unprotect").ByID(glob.ID) == nil {
			found = append(found, e.added(glob.Start, glob.End, Narrowed, glob.Value+" is no longer protected, so a fix could rewrite it."))
		}
	}
	for _, glob := range old.Get("protect").Items() {
		if now.Get("protect").ByID(glob.ID) == nil {
			found = append(found, e.removed(glob.Start, glob.End, Narrowed, glob.Value+" is no longer protected, so a fix could rewrite it."))
		}
	}
	for _, id := range now.Get("dismissed").Items() {
		if old.Get("dismissed").ByID(id.ID) == nil {
			found = append(found, e.added(id.Start, id.End, Narrowed, "The finding "+id.Value+" is dismissed, so a later change can have it and be Verified."))
		}
	}
	before, after := checksOf(old), checksOf(now)
	if len(before) == 0 && len(after) > 0 && !slices.ContainsFunc(after, checksSomething) {
		found = append(found, e.added(after[0].Start, after[0].End, Narrowed, "These checks take the place of the detected tests, and run none."))
	}
	for _, check := range before {
		if !slices.ContainsFunc(after, func(now *outline.Entry) bool { return keepsCheck(check, now) }) {
			found = append(found, e.removed(check.Start, check.End, Narrowed, "A check is removed or changed, so its layer can pass without it."))
		}
	}
	return append(found, e.changedTargets(old.Get("targets"), now.Get("targets"))...)
}

// changedTargets reports a target that is another sort of thing, or another program. A model and its prompt are what is tested.
func (e *edit) changedTargets(old, now *outline.Entry) []Weakening {
	var found []Weakening
	for _, before := range old.Items() {
		name := strings.Join(before.Name, ".")
		after := now.Get(name)
		if after != nil && slices.ContainsFunc([]string{"ollama", "http", "command", "runner"}, func(kind string) bool {
			return (before.Get(kind) == nil) != (after.Get(kind) == nil) || before.Get(kind).Get("run").Meaning() != after.Get(kind).Get("run").Meaning()
		}) {
			w := e.added(after.Start, after.End, Narrowed, "The target "+strconv.Quote(name)+" runs something else, so its scenarios may no longer test the product.")
			w.Old = excerpt(e.Old, before.Start, before.End)
			found = append(found, w)
		}
	}
	return found
}

// keepsPlaying reports whether a check plays all the scenarios that it did, and asks as many passes of each.
func keepsPlaying(old, now *outline.Entry) bool {
	number := func(check *outline.Entry, key string) float64 {
		value, _ := strconv.ParseFloat(check.Get(key).Meaning(), 64)
		return cmp.Or(value, 1)
	}
	for _, key := range []string{"tags", "skip_tags"} {
		for _, tag := range now.Get(key).Items() {
			if !slices.ContainsFunc(old.Get(key).Items(), func(had *outline.Entry) bool { return strings.EqualFold(had.Value, tag.Value) }) {
				return false
			}
		}
	}
	before, after := old.Get("scenarios").Meaning(), now.Get("scenarios").Meaning()
	// One glob holds another if it matches its text, where ** stands for several folders.
	wider := before == after || !strings.ContainsAny(after, "?[") && doublestar.MatchUnvalidated(after, strings.ReplaceAll(before, "**", "*/*"))
	optional := now.Get("optional").Meaning()
	return wider && number(now, "pass_rate") >= number(old, "pass_rate") && number(now, "repeat") >= number(old, "repeat") &&
		(optional == old.Get("optional").Meaning() || optional == "true" || old.Get("optional").Meaning() == "false")
}

func checksOf(config *outline.Entry) []*outline.Entry {
	var checks []*outline.Entry
	for _, layer := range config.Get("layers").Items() {
		checks = append(checks, layer.Get("checks").Items()...)
	}
	return checks
}

func checksSomething(check *outline.Entry) bool {
	for _, call := range commands(check.Get("run").Meaning()) {
		if len(call.Words) > 0 && !call.Ignored && !oneOf(call.Words[0], "true", ":", "echo", "exit") {
			return true
		}
	}
	return check.Get("run") == nil
}

func keepsCheck(old, now *outline.Entry) bool {
	for _, key := range []string{"suite", "target", "dir"} {
		if old.Get(key).Meaning() != now.Get(key).Meaning() {
			return false
		}
	}
	retries := func(check *outline.Entry) int {
		count, _ := strconv.Atoi(check.Get("retries").Meaning()) // None, if it is not given.
		return count
	}
	before, after := old.Get("run").Meaning(), now.Get("run").Meaning()
	if retries(now) > retries(old) || !keepsPlaying(old, now) || !checksSomething(now) && checksSomething(old) {
		return false
	}
	if before == "" { // The suite's own command gives way to one that is spelled out.
		return after == "" || !slices.ContainsFunc(commands(after), narrows)
	}
	olds, news := commands(before), commands(after)
	if runsChecks(olds) {
		return before == after || len(compareCalls(olds, news)) == 0
	}
	return before == after || keepsPrograms(olds, news)
}

func narrows(call shell.Call) bool {
	name, args := runner(call)
	code, _ := compareArguments(nil, args, false)
	return name != "" && (call.Ignored || code != "")
}

// keepsPrograms reports whether commands that are no test runners still run and count.
func keepsPrograms(olds, news []shell.Call) bool {
	return subsequence(olds, news, func(old, now shell.Call) bool {
		return subsequence(old.Words, now.Words, identical) && (old.Ignored || !now.Ignored) && !now.Unreached
	})
}
