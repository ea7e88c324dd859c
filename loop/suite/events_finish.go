package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"truegreen/loop/result"
)

func (r *eventReader) Finish(exit Exit) result.Check {
	r.catchUp()
	if reason := r.hindrance(exit); reason != "" {
		return result.Check{State: result.CouldNotRun, Reason: reason}
	}
	stranded := r.account(exit)
	r.tellTwinsApart()
	cases := result.Filter(r.cases, r.wants)
	switch {
	case exit.TimedOut:
		return stoppedAtLimit(cases)
	case r.starts == 0:
		return r.incomplete(cases, "the test command exited with code %d before %s ran any test", exit.Code, r.tool)
	case r.ends < r.starts:
		return r.incomplete(cases, "%s ended with code %d before its report was complete", r.tool, exit.Code)
	case r.seals.broken():
		return result.Check{State: result.Incomplete, Cases: cases, Reason: "something other than " + r.tool + " wrote to its report, so its results cannot be trusted"}
	case r.problem != "":
		return r.incomplete(cases, "%s did not finish cleanly: %s", r.tool, r.problem)
	case stranded != "":
		return r.incomplete(cases, "%s found %s, but never ran it", r.tool, stranded)
	}
	return r.agree(exit, cases)
}

// tellTwinsApart gives a rerun by id to tests that their runner's own selection takes for one.
func (r *eventReader) tellTwinsApart() {
	selector := func(c result.Case) string {
		if r.tool == "node" && c.Parent == "" { // Node 20 selects by a test's own title.
			return c.Unit + "::" + c.Name
		}
		return repeatNumber.ReplaceAllString(c.ID, "")
	}
	uses := map[string]int{}
	for _, c := range r.cases {
		uses[selector(c)]++
	}
	for i, c := range r.cases {
		if uses[selector(c)] > 1 {
			r.cases[i].Rerun = Quote("truegreen", "gate", "--case", c.ID)
		}
	}
}

// agree compares the report with the exit codes. A script such as `jest || true` hides the runner's own.
func (r *eventReader) agree(exit Exit, cases []result.Case) result.Check {
	code := max(exit.Code, r.ownCode)
	const foundNothing = 5 // So say pytest and unittest; the caller decides what that means.
	switch {
	case code == foundNothing && len(cases) == 0 && r.failures == 0:
	case code == foundNothing && r.failures == 0 && !slices.ContainsFunc(cases, func(c result.Case) bool { return c.Status != result.Skipped }):
	case code != 0 && r.failures == 0:
		if check, missing := r.missingTool(exit); missing {
			return check
		}
		return r.incomplete(cases, "the test command exited with code %d, but %s reported no failure", code, r.tool)
	case code == 0 && r.failures > 0 && r.selection == nil && !slices.ContainsFunc(r.cases, func(c result.Case) bool { return isFault(c, "exit") }):
		return r.incomplete(cases, "%s reported failures, but exited with code 0", r.tool)
	}
	return result.Check{State: result.Completed, Cases: cases}
}

// hindrance explains a run that says nothing about the code, or returns "".
func (r *eventReader) hindrance(exit Exit) string {
	if r.foreign != "" {
		return fmt.Sprintf("the tests imported %s from your checkout, not from the copy under test. "+
			`Set PYTHONPATH to the source folder in the check's "env", or install the project in "workspace.setup"`, r.foreign)
	}
	for _, c := range r.cases {
		if c.Fault && r.wants(c) {
			if reason := r.suite.obstacle(c.Excerpt); reason != "" {
				return reason
			}
		}
	}
	if len(r.cases) > 0 || r.ends > 0 || exit.TimedOut {
		return ""
	}
	if check, missing := r.missingTool(exit); missing {
		return check.Reason
	}
	if r.starts == 0 && exit.Code == 0 && !r.mayEndEarly() {
		return fmt.Sprintf(`the test command never started %s. Give the check a "run" command that does, or another "suite"`, r.tool)
	}
	return r.suite.obstacle(r.output.String())
}

// mayEndEarly reports whether the project's code can run before the reporter starts.
func (r *eventReader) mayEndEarly() bool { return r.tool == "pytest" || r.tool == "unittest" }

// account adds the tests that a fault or a skip kept out of the report. It
// returns a test that did not run though nothing explains why, or "".
func (r *eventReader) account(exit Exit) (stranded string) {
	for _, file := range slices.Sorted(maps.Keys(r.open)) {
		if _, loadFailed := r.index[file+"::[load]"]; r.open[file] > 0 && !loadFailed {
			text := "The process ended before this file's tests were reported.\n" + r.output.String()
			if exit.TimedOut {
				text = "The file was still running at the time limit."
			}
			r.record(r.fault(file, hookEvent{Name: "exit", Text: text}))
		}
	}
	// Without this, a fix of a build step or of a crash at the start would answer for no test.
	if len(r.cases) == 0 && (r.starts == 0 || r.ends < r.starts) {
		r.record(r.fault(r.site.Dir, hookEvent{Name: "start", Text: r.output.String()}))
	}
	explained := map[string]bool{}
	for _, fault := range result.Filter(r.cases, func(c result.Case) bool { return c.Fault }) {
		for _, file := range append(r.suite.filesOf(fault.Unit), fault.Unit) {
			// A hook's tests are in the report already, and others may be ones that the project leaves out.
			if !explained[file] && !isFault(fault, "unhandled") && r.selection.hasFile(file) && (!isFault(fault, "hook") || r.tool == "node") {
				r.addDeclared(file, result.NotRun)
			}
			explained[file] = true
		}
	}
	for _, unit := range r.skippedFiles {
		for _, file := range append(r.suite.filesOf(unit), unit) {
			r.addDeclared(file, result.Skipped)
		}
	}
	for _, c := range r.cases {
		if c.Status == result.NotRun && !explained[c.Unit] && r.wants(c) {
			return c.ID
		}
	}
	return ""
}

// addDeclared gives a status to a file's tests that the report does not have.
func (r *eventReader) addDeclared(file string, status result.Status) {
	reported := map[string]bool{}
	for _, c := range r.cases {
		if c.Unit == file {
			reported[c.ID], reported[c.Parent] = true, true
		}
	}
	for _, test := range r.source(file).tests {
		if reported[test.ID] {
			continue
		}
		if test.Status = status; test.skipped {
			test.Status = result.Skipped
		}
		test.Rerun = r.suite.rerunOf(test.Case, "")
		r.record(test.Case)
		reported[test.ID] = true
	}
	// Parameter sets and subtests are in no source, but the request knows them.
	for _, name := range slices.Sorted(maps.Keys(r.selection[file])) {
		if test := newSourceTest(file, name, name, 1); !reported[test.ID] && !strings.HasPrefix(name, "[") {
			test.Status, test.Rerun = status, r.suite.rerunOf(test.Case, "")
			r.record(test.Case)
		}
	}
}
