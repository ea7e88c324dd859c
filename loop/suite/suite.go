// Package suite knows the test runners: how to detect one, build its command,
// read its report and locate its tests. It starts no process.
//
// A runner is one type that implements Runner and calls register from init.
package suite

import (
	"time"

	"truegreen/loop/result"
)

// Site is the place where a runner works: one folder of one checkout.
type Site struct {
	// Root is the absolute path of the project, in the user's checkout or in a workspace.
	Root string
	// Origin is the project's path in the user's checkout. It serves only to
	// find an environment that is kept elsewhere under that path, as Poetry's is.
	Origin string
	// Dir is the suite's folder, relative to Root and slash-separated; "." for Root.
	Dir string
	// Files lists the project's files that git does not ignore, sorted and relative to Root.
	Files []string
	// Run is the check's own shell command, if it has one.
	Run string
	// Report is a glob, relative to Dir, for the report files that Run writes.
	Report string
	// Env holds the check's own variables. The caller sets them on every job.
	Env map[string]string
}

// Request says what to run. With neither Cases nor Files it asks for
// everything. A runner that cannot select exactly may run more, never less.
type Request struct {
	// Cases came from this runner, by Locate or from a report. A fault stands for its whole unit.
	Cases []result.Case
	// Files are test files, relative to Root.
	Files []string
	// Share, which comes with neither, narrows the run to one shard's pieces.
	Share *Share
	// Scratch is a new, empty folder outside the project, for reports and reporters.
	Scratch string
	// Timeout is when the caller will stop the jobs.
	Timeout time.Duration
}

func (r Request) everything() bool { return len(r.Cases)+len(r.Files) == 0 }

// Job is one process to run, with the reader of its results.
type Job struct {
	Argv []string
	// Dir is absolute.
	Dir string
	// Env holds KEY=value entries, which win over the caller's and the check's.
	Env    []string
	Reader Reader
}

// Exit is how a job ended.
type Exit struct {
	// Code is 128 plus the signal's number for a process that was killed.
	Code     int
	TimedOut bool
}

// Reader turns one job's output and report files into cases, in bounded memory.
type Reader interface {
	// Line takes a line of stdout and stderr, without its newline. It returns
	// the text to log, newline included, and any cases that have just ended,
	// which serve only to show progress. It must not keep the slice.
	Line(line []byte) (log []byte, ended []result.Case)
	// Finish returns State, Reason and Cases. A unit that did not build, load
	// or finish gives a failed Fault case, and its other tests are NotRun.
	// A completed run may have no cases: the caller decides what that means.
	Finish(exit Exit) result.Check
}

// Canary is a set of tests that must fail, as edits to a verification workspace.
type Canary struct {
	// Files maps paths relative to Root to their whole new content.
	Files map[string][]byte
	// Cases are the tests that the edits add or make fail, with the ids that a report gives them.
	Cases []result.Case
}

// Runner is one test runner.
type Runner interface {
	// Name is the value of a check's "suite" key, such as "jest".
	Name() string
	// Stack is the layer that the runner belongs to without configuration:
	// go, js, python, java or rust. It is empty for report formats.
	Stack() string
	// Detect reports whether the site's folder is the top of a suite of this
	// runner. The editor calls it, so it only reads a few files.
	Detect(site Site) bool
	// Jobs plans a run. An error means that the check cannot run, and names
	// what is missing and how to get it.
	Jobs(site Site, request Request) ([]Job, error)
	// Locate lists the tests declared in one file, as NotRun cases with the
	// ids that a report gives them or their Parent. It leaves out tests that
	// the runner would not collect, or whose names are computed.
	Locate(site Site, file string, source []byte) []result.Case
	// Related lists the test files that belong to a file: a test file itself,
	// or a product file's tests. Covered is false for a file that the suite
	// has nothing to do with; covered with no tests means the whole suite.
	Related(site Site, file string) (tests []string, covered bool)
	// Canary plans failing tests beside the given cases. They carry the random
	// token in their names, load what those cases load, and assert as they do.
	// It may also make the given cases fail. It returns no cases where it cannot.
	Canary(site Site, token string, neighbours []result.Case) Canary
}
