package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// gradleEvent is a line that the init script prints.
type gradleEvent struct {
	Event, Dir, Task                  string
	Class, Name, Parent, Status, Text string
	Start, End                        int64
	Filtered, Test                    bool
	// Attempt names the JVM of a test whose task retries failures.
	Attempt string
}

type gradleReader struct {
	*javaReader
	gradle  *gradle
	marker  []byte
	reports reportWatch
	// planned holds the modules whose test task is part of the build, and is nil until the script has spoken.
	planned map[string]bool
	// errors holds the compilers' messages by module. They count once a task of that module fails.
	errors map[string]*commandReader
	// failure is Gradle's own last word on a failed build.
	failure  *commandReader
	failed   map[string]bool
	attempts gradleAttempts
	// fresh says of each test task in the log whether it ran, and was not up to date or taken from the cache.
	fresh map[string]bool
	// skipped holds the indexes of the skipped cases, and processes the status of each test JVM, by when they ended.
	skipped   map[gradleMoment][]int
	processes map[gradleMoment]string
}

type gradleMoment struct {
	task  string
	milli int64
}

func newGradleReader(g *gradle, request Request, selection javaSelection, marker string) *gradleReader {
	r := &gradleReader{
		javaReader: newJavaReader(g.javaSuite, request, selection), gradle: g, marker: []byte(marker),
		errors: map[string]*commandReader{}, failed: map[string]bool{}, attempts: gradleAttempts{}, fresh: map[string]bool{},
		skipped: map[gradleMoment][]int{}, processes: map[gradleMoment]string{},
	}
	if g.wrapped {
		r.reports = watchReports(g.javaReportFiles)
	}
	return r
}

var (
	gradleCompileError = lazyregexp.New(`^\S.*\.java:\d+: error: |^e: `)
	gradleScriptPlace  = lazyregexp.New(`^(?:Build file|Settings file|Script) '(.+)' line: (\d+)`)
	gradleTestTask     = lazyregexp.New(`^> Task (\S*:test)( UP-TO-DATE| FROM-CACHE)?$`)
	gradleStatuses     = map[string]result.Status{"SUCCESS": result.Passed, "FAILURE": result.Failed, "SKIPPED": result.Skipped}
)

func (r *gradleReader) Line(line []byte) ([]byte, []result.Case) {
	var event gradleEvent
	if _, payload, ok := bytes.Cut(line, r.marker); ok && json.Unmarshal(payload, &event) == nil {
		return nil, r.take(event)
	}
	text := withoutColor(string(line[:min(len(line), maxScannedLine)]))
	switch {
	case strings.HasPrefix(text, "FAILURE: Build ") && r.failure == nil:
		r.failure = &commandReader{site: r.Site}
	case r.failure != nil:
		r.failure.Line([]byte(gradleScriptPlace.ReplaceAllString(text, "$1:$2")))
	case gradleTestTask.MatchString(text):
		match := gradleTestTask.FindStringSubmatch(text)
		r.fresh[match[1]] = r.fresh[match[1]] || match[2] == ""
	case gradleCompileError.MatchString(text):
		for _, place := range r.mentions(r.Dir, text) {
			module, _ := r.build.moduleOf(place.File)
			if r.errors[module] == nil {
				r.errors[module] = &commandReader{site: r.Site}
			}
			r.errors[module].Line([]byte(text))
		}
	}
	if r.planned == nil && !r.gradle.wrapped || r.failure != nil {
		r.noteObstacle(text)
	}
	return r.plain.Line(line)
}

func (r *gradleReader) take(event gradleEvent) []result.Case {
	root, _ := filepath.EvalSymlinks(r.Root)
	dir, _ := filepath.Rel(root, event.Dir)
	if r.planned == nil {
		r.planned = map[string]bool{}
	}
	switch m := r.module(dir); event.Event {
	case "plan":
		// Only the task named "test" is known to run the sources that tests are located in.
		if strings.HasSuffix(event.Task, ":test") {
			r.planned[dir], m.filtered, m.exact = true, event.Filtered, !event.Filtered
		}
	case "test":
		entry := junitEntry{Class: event.Class, Suite: event.Parent, Name: event.Name, Status: gradleStatuses[event.Status], Seconds: float64(event.End-event.Start) / 1000, Text: event.Text}
		if event.Name == "initializationError" && strings.HasSuffix(event.Parent, ")") {
			entry.Name = event.Parent // A parameterised test whose arguments could not be had.
		}
		r.failed[event.Task] = r.failed[event.Task] || entry.Status == result.Failed
		c, index := r.addEvent(dir, event, entry)
		if at := (gradleMoment{event.Task, event.End}); c.Status == result.Skipped {
			r.skipped[at] = append(r.skipped[at], index)
		}
		return []result.Case{c}
	case "process":
		if strings.HasPrefix(event.Name, "Gradle Test Executor") {
			r.processes[gradleMoment{event.Task, event.End}] = event.Status
		}
	case "run":
		r.endRun(dir, gradleMoment{event.Task, event.End})
	case "task":
		r.endTask(dir, event)
	}
	return nil
}

// endRun looks for a test JVM that exited early. When it exits with code 0, Gradle
// passes the build, and calls whatever was running skipped as of the end of the whole run.
func (r *gradleReader) endRun(dir string, end gradleMoment) {
	status, cutShort := r.processes[end]
	if !cutShort || status != "SKIPPED" && (status != "FAILURE" || r.skipped[end] == nil) {
		return
	}
	var places []result.Frame
	for _, index := range r.skipped[end] {
		c := &r.cases[index]
		c.Status, c.Excerpt, c.Fault = result.Failed, "The test JVM ended while this was running.", strings.HasSuffix(c.ID, "::[setup]")
		if c.Line > 0 {
			places = append(places, result.Frame{Location: c.Location, Label: c.Name + " was running"})
		}
	}
	r.fail(dir, "exit", "The test JVM ended before its tests did.", places...)
}

func (r *gradleReader) endTask(dir string, event gradleEvent) {
	m := r.module(dir)
	switch {
	case event.Text == "" && event.Status == "SKIPPED": // The build turns it off.
		m.filtered, m.exact = true, false
	case event.Text == "" || event.Test && r.failed[event.Task] && strings.Contains(event.Text, "There were failing tests"):
	case event.Test:
		r.fail(dir, "exit", event.Text)
	case r.errors[dir] != nil:
		r.fail(dir, "build", r.errors[dir].output.String()+"\n"+event.Text, r.errors[dir].places...)
	default:
		r.fail(dir, "build", event.Text)
	}
	for line := range strings.Lines(event.Text) {
		r.noteObstacle(line)
	}
}

// staleTask tells of a project whose tests a wrapper left to an earlier run. They would be missing from the reports.
func (r *gradleReader) staleTask() error {
	for _, task := range slices.Sorted(maps.Keys(r.fresh)) {
		if !r.fresh[task] {
			return fmt.Errorf("the task %s kept the results of an earlier run. Have the command run `cleanTest test --no-build-cache`", task)
		}
	}
	return nil
}

func (r *gradleReader) Finish(exit Exit) result.Check {
	var problem error
	switch {
	case r.planned != nil:
		for dir, m := range r.modules {
			if !r.planned[dir] { // It is no part of this build, or not of these tasks.
				m.expected = nil
			}
			// The compiler's messages come by another stream than the events, and may be later.
			if errors := r.errors[dir]; m.fault == "build" && errors != nil && len(m.places) == 0 {
				r.fail(dir, "build", errors.output.String(), errors.places...)
			}
		}
	case r.gradle.wrapped:
		files := r.reports.fresh()
		for _, m := range r.modules {
			m.filtered = true
		}
		if problem = r.readModuleReports(files, r.addFromReport); len(files) == 0 && exit.Code == 0 {
			return r.plain.incomplete(nil, "the command wrote no new test report. Gradle may have found its tests up to date: have it run `cleanTest test`")
		}
		problem = cmp.Or(problem, r.staleTask())
	}
	if r.planned == nil && r.failure != nil && len(r.cases) == 0 {
		r.fail(r.Dir, "build", r.failure.output.String(), r.failure.places...)
	}
	return r.finish("Gradle", exit, problem)
}
