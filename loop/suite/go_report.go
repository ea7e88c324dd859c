package suite

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// goEvent is one line of `go test -json`.
type goEvent struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
	Elapsed                       float64
}

type goReader struct {
	suite     *goSuite
	selection goSelection
	// declared holds the tests of each folder, as they were before the run.
	declared map[string][]goDeclaration
	// plain reads what is no event: the go command's own errors, and a wrapper's output.
	plain    commandReader
	builds   map[string]*commandReader
	packages map[string]*goPackage
	budget   excerptBudget
	sources  map[string][]string
	obstacle string
}

func newGoReader(s *goSuite, selection goSelection) *goReader {
	r := &goReader{
		suite: s, selection: selection, plain: commandReader{site: s.Site}, declared: map[string][]goDeclaration{},
		builds: map[string]*commandReader{}, packages: map[string]*goPackage{}, sources: map[string][]string{},
	}
	for _, file := range s.Files {
		dir := path.Dir(file)
		if s.isTestFile(file) && (selection.units == nil || s.wrapped || slices.Contains(selection.units, s.unitOf(dir))) {
			tests, _ := s.declarations(file, s.read(file))
			r.declared[dir] = append(r.declared[dir], tests...)
		}
	}
	return r
}

// goOldBuildFailure is how Go before 1.24 reports a package that did not build.
var goOldBuildFailure = lazyregexp.New(`^FAIL\s+(\S+) \[(?:build|setup) failed\]`)

func (r *goReader) Line(line []byte) ([]byte, []result.Case) {
	var event goEvent
	if len(line) == 0 || line[0] != '{' || json.Unmarshal(line, &event) != nil || event.Action == "" {
		r.noteObstacle(string(line))
		if match := goOldBuildFailure.FindSubmatch(line); match != nil {
			p := r.pkg(string(match[1]))
			p.verdict, p.build = "fail", &r.plain
		}
		return r.plain.Line(line)
	}
	if event.Action == "build-output" {
		if r.builds[event.ImportPath] == nil {
			r.builds[event.ImportPath] = &commandReader{site: r.suite.Site}
		}
		for text := range strings.Lines(event.Output) {
			r.noteObstacle(text)
			r.builds[event.ImportPath].Line([]byte(strings.TrimSuffix(text, "\n")))
		}
	}
	if event.Package == "" {
		return []byte(event.Output), nil
	}
	p := r.pkg(event.Package)
	if event.FailedBuild != "" || event.Test == "" && goOldBuildFailure.MatchString(event.Output) {
		p.build = cmp.Or(r.builds[event.FailedBuild], &r.plain)
	}
	return []byte(event.Output), p.take(event)
}

func (r *goReader) pkg(importPath string) *goPackage {
	if r.packages[importPath] == nil {
		p := &goPackage{goReader: r, unit: importPath, tests: map[string]*goTest{}, byName: map[string]goDeclaration{}}
		if dir, ok := r.suite.dirOf(importPath); ok {
			p.dir, p.unit = dir, r.suite.unitOf(dir)
		}
		for _, test := range r.declared[p.dir] {
			p.byName[test.Name] = test
		}
		r.packages[importPath] = p
	}
	return r.packages[importPath]
}

var goObstacles = obstacles{
	{lazyregexp.New(`^go: .*(requires go >= |toolchain not available|download go1)|^go: cannot find GOROOT`), "Install that version of Go"},
	{lazyregexp.New(`^cgo: C compiler .* not found|^go: -\w+ requires cgo`), "Install a C compiler, and set CGO_ENABLED=1"},
	{lazyregexp.New(`^go: (go\.mod file not found|cannot find main module)|^pattern .*does not contain main module`), "Set the check's \"dir\" to a module, or run `go mod init`"},
	{lazyregexp.New(`^(\S.*\.go:\d+:\d+: |go: |\t)?(\S+@v\S+: (verifying \S+ \S+ )?(Get "|reading \S+: |unrecognized import path|invalid version|git |module lookup disabled)|module lookup disabled by GOPROXY)`),
		"Check the network and GOPROXY, and run `go mod download`"},
	{lazyregexp.New(`^(go: |compile: |\S+/link: ).*no space left on device|^failed to initialize build cache`), "Make room for Go's build cache"},
}

func (r *goReader) noteObstacle(line string) {
	if r.obstacle == "" && len(line) < maxScannedLine {
		r.obstacle = goObstacles.explain("go cannot build here", line, maxLabelBytes)
	}
}

func (r *goReader) Finish(exit Exit) result.Check {
	var cases []result.Case
	var unfinished string
	unbuilt, failed := len(r.packages) == 0, false
	for _, name := range slices.Sorted(maps.Keys(r.packages)) {
		p := r.packages[name]
		cases = append(cases, p.finish()...)
		unbuilt, failed = unbuilt || p.build != nil, failed || p.verdict == "fail"
		if p.verdict == "" {
			unfinished = name
		}
	}
	if len(r.packages) == 0 && exit.Code != 0 && len(r.plain.places) > 0 {
		cases = r.unbuiltSuite()
	}
	switch {
	case exit.TimedOut:
		return stoppedAtLimit(cases)
	case r.obstacle != "" && unbuilt && exit.Code != 0:
		return result.Check{State: result.CouldNotRun, Reason: r.obstacle}
	case unfinished != "":
		return r.plain.incomplete(cases, "the tests of %s ended without a result for the package", unfinished)
	case exit.Code == 0 && failed:
		return r.plain.incomplete(cases, "a package failed, but the command exited with code 0")
	case exit.Code == 0 && len(r.packages) == 0 && r.suite.wrapped:
		return r.plain.incomplete(cases, "the command printed no `go test -json` events. It must call `go` through PATH, and pass its output on")
	}
	return r.plain.settle("go test", exit, cases)
}

// unbuiltSuite reports an error that kept every package from starting, such as one in go.mod.
func (r *goReader) unbuiltSuite() []result.Case {
	fault := unitFault(r.suite.suiteUnit(), "build", r.plain.output.String(), r.plain.places)
	fault.Rerun = r.suite.rerunOf(fault.Unit, "")
	cases := []result.Case{fault}
	for _, dir := range slices.Sorted(maps.Keys(r.declared)) {
		cases = append(cases, r.pkg(r.suite.importPath(dir)).missing(true)...)
	}
	return cases
}

// sourceLine returns a line of a project file, or "".
func (r *goReader) sourceLine(at result.Location) string {
	if lines := r.sourceLines(at.File); at.Line >= 1 && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}

func (r *goReader) sourceLines(file string) []string {
	if r.sources[file] == nil {
		r.sources[file] = strings.Split(string(r.suite.read(file)), "\n")
	}
	return r.sources[file]
}
