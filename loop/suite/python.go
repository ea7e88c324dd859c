package suite

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// pythonRunner is a Python test runner. Its reporter in hooks/python comes in
// through the environment, so any command that starts the runner will do.
type pythonRunner struct {
	name string
	// command returns the shell line that runs the whole suite.
	command func(s *pythonSuite) string
	// activate returns the variables that turn the reporter on.
	activate func(s *pythonSuite, scratch string) []string
	// rerun returns the interpreter's arguments for one case.
	rerun func(s *pythonSuite, c result.Case, selector string) []string
	// rules says which files, classes and functions are tests.
	rules func(s *pythonSuite) pythonRules
}

// pythonSuite is one Python project, as one runner sees it.
type pythonSuite struct {
	Site
	runner pythonRunner
	// own holds the calls of test runners in the check's command, or else in the project's own.
	own   []pythonCall
	rules pythonRules
	// environment is the absolute path of the virtual environment, or "".
	environment string
	python      string
	// source caches sourceFolder.
	source *string
}

func newPythonSuite(runner pythonRunner, site Site) *pythonSuite {
	s := &pythonSuite{Site: site, runner: runner, own: pythonOwnCalls(site)}
	s.rules = runner.rules(s)
	s.findInterpreter()
	return s
}

func (r pythonRunner) Name() string  { return r.name }
func (r pythonRunner) Stack() string { return "python" }

func (r pythonRunner) Detect(site Site) bool {
	site.Run = ""
	return pythonRunnerOf(site) == r.name
}

// includes reports whether a run here takes in a project further down.
func (r pythonRunner) includes(site Site, dir string) bool {
	s := newPythonSuite(r, site)
	below := site
	below.Dir = dir
	separate := below.has(below.in("pyproject.toml")) || below.has(below.in("setup.py"))
	if separate && (len(s.rules.folders) == 0 || r.name == "unittest") || r.name == "unittest" && usesDjango(below) {
		return false
	}
	return slices.ContainsFunc(site.under(dir), s.isTest)
}

var (
	pythonPathAssignment = lazyregexp.New(`\bPYTHONPATH=`)
	pythonDoctestModule  = lazyregexp.New(`-m\s*doctest\b`)
)

// pythonCheckers are left out of a run of some tests, where they would refuse a canary.
var pythonCheckers = strings.Fields("ruff flake8 black isort pylint pyflakes pycodestyle pydocstyle mypy pyright basedpyright ty pyrefly bandit codespell pre-commit")

func (r pythonRunner) Jobs(site Site, request Request) ([]Job, error) {
	site.Root = realPath(site.Root)
	s := newPythonSuite(r, site)
	if err := s.ready(); err != nil {
		return nil, err
	}
	selection := selectFiles(request, s.filesOf)
	origin := ""
	if site.Origin != "" && realPath(site.Origin) != site.Root {
		origin = realPath(site.Origin)
	}
	home, err := installHooks(request.Scratch, "python", map[string]any{
		"root": site.Root, "origin": origin, "files": selection.forHook(site, pythonNamesToRun), "testSide": testSidePath,
		"share": request.Share.forHook(site, nil),
	})
	if err != nil {
		return nil, err
	}
	var spared []string
	if selection != nil && site.Run != "" {
		spared = pythonCheckers
	}
	for _, program := range append([]string{"python3", "pytest", "coverage", "uv", "poetry"}, spared...) {
		if err := os.Link(filepath.Join(home, "bin", "python"), filepath.Join(home, "bin", program)); err != nil {
			return nil, err
		}
	}
	line := pythonPathAssignment.ReplaceAllLiteralString(cmp.Or(site.Run, r.command(s)), `PYTHONPATH="$TRUEGREEN_HOOKS":`)
	line = pythonDoctestModule.ReplaceAllLiteralString(line, "-m truegreen_unittest")
	env := slices.Concat(s.variables(), r.activate(s, request.Scratch), []string{"TRUEGREEN_HOOKS=" + home, "TRUEGREEN_SPARED=" + strings.Join(spared, " ")})
	return []Job{{Argv: []string{"sh", "-c", s.searchPaths() + "\n" + selection.shellScript(line)}, Dir: site.folder(), Env: env, Reader: newEventReader(r.name, site, s, selection, home).sharing(request.Share)}}, nil
}

// pythonNamesToRun adds the test that each name may be a subtest of. The reporter
// takes NAME[ for that: it runs a test called NAME, but not NAME's parameter sets.
func pythonNamesToRun(_ string, names map[string]bool) []string {
	run := maps.Clone(names)
	for name := range names {
		for i, char := range name {
			if char == '[' {
				run[name[:i+1]] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(run))
}

func (r pythonRunner) Locate(site Site, file string, source []byte) []result.Case {
	s := newPythonSuite(r, site)
	var cases []result.Case
	if s.isTest(file) {
		for _, test := range s.rules.tests(file, source) {
			test.Rerun = s.rerunOf(test.Case, "")
			cases = append(cases, test.Case)
		}
	}
	if s.rules.doctests && s.inTestFolders(file) {
		for _, test := range s.doctests(file, source) {
			test.Rerun = s.rerunOf(test.Case, "")
			cases = append(cases, test.Case)
		}
	}
	return cases
}

func (s *pythonSuite) declared(file string) []sourceTest {
	var tests []sourceTest
	for _, test := range s.rules.tests(file, s.read(file)) {
		if s.isTest(file) {
			tests = append(tests, test.sourceTest)
		}
	}
	if s.rules.doctests {
		tests = append(tests, s.doctests(file, s.read(file))...)
	}
	return tests
}

func (*pythonSuite) sourceOf(file string) string { return file }

// filesOf lists the tests below a conftest.py, a package or a folder.
func (s *pythonSuite) filesOf(unit string) []string {
	if base := path.Base(unit); base == "conftest.py" || base == "__init__.py" {
		unit = path.Dir(unit)
	}
	return slices.DeleteFunc(slices.Clone(s.under(unit)), func(file string) bool { return !s.isTest(file) })
}

func (s *pythonSuite) rerunOf(c result.Case, selector string) string {
	if c.Unit == s.Dir && s.Run != "" {
		return s.rerunCheck()
	}
	var env, folders []string
	if s.rules.top != "" && s.rules.top != "." {
		folders = append(folders, s.rules.top) // Discovery puts it on the path, which the tests may rely on.
	}
	if s.sourceFolder() != "" {
		folders = append(folders, "src")
	}
	if len(folders) > 0 {
		env = []string{"PYTHONPATH=" + strings.Join(folders, ":")}
	}
	python := s.python
	if local, err := filepath.Rel(s.folder(), python); err == nil && strings.HasPrefix(python, s.Root+"/") {
		python = local
	}
	return s.rerunWith(env, append([]string{cmp.Or(python, "python3")}, s.runner.rerun(s, c, selector)...)...)
}

var pythonFailedExample = lazyregexp.New(`(?m)^(File ".*)\n(?:Failed example:)`)

// places reads tracebacks, which list the innermost place last. A doctest's place is its first failed example.
func (s *pythonSuite) places(text string) []result.Frame {
	lines := strings.Split(text, "\n")
	if example := pythonFailedExample.FindStringSubmatch(text); example != nil {
		lines = append(lines, example[1])
	}
	var places []result.Frame
	for _, line := range slices.Backward(lines) {
		for _, frame := range s.mentions(s.Dir, line) {
			frame.Label = strings.TrimPrefix(frame.Label, "in ")
			places = addMentions(places, frame)
		}
	}
	return places
}
