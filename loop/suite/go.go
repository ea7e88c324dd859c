package suite

import (
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"truegreen/loop/result"
)

func init() { register(goRunner{}) }

// goRunner runs `go test -json`. Each module is a suite, and each package a unit.
type goRunner struct{}

func (goRunner) Name() string  { return "go" }
func (goRunner) Stack() string { return "go" }

// Detect passes over a module without tests below the top, such as one that pins tools.
func (goRunner) Detect(site Site) bool {
	if !site.has(site.in("go.mod")) {
		return false
	}
	return site.Dir == "." && !site.has("go.work") || slices.ContainsFunc(site.under(site.Dir), newGoSuite(site).isTestFile)
}

func (goRunner) Jobs(site Site, request Request) ([]Job, error) {
	s := newGoSuite(site)
	program := site.findProgram(s.program, s.env...)
	if program == "" {
		return nil, errors.New("cannot find `" + s.program + "`. Install Go from https://go.dev/dl, and put it on PATH")
	}
	flags := []string{"-json", "-count=1", "-failfast=false"}
	if limit := request.Timeout; limit > 0 && s.flag("timeout") == "" {
		// Go's own limit names the test that hangs. Its clock starts after the build, hence the margin.
		flags = append(flags, "-timeout="+(limit-min(limit/4, 30*time.Second)).Round(time.Millisecond).String())
	}
	if s.wrapped {
		return s.wrapperJobs(program, flags, request)
	}
	if request.Share != nil {
		return s.shareJobs(program, flags, request)
	}
	return canariesApart(request, func(request Request) ([]Job, error) {
		var jobs []Job
		for _, selection := range s.selections(request) {
			argv := slices.Concat([]string{program, "test"}, selection.packages, s.flags, flags, selection.runFlag(), s.binaryArgs)
			jobs = append(jobs, Job{Argv: argv, Dir: site.folder(), Env: s.env, Reader: newGoReader(s, selection)})
		}
		return jobs, nil
	})
}

// wrapperJobs adds flags to each `go test` that the check's command starts.
// GOFLAGS would also turn the output of its `go list` and `go vet` into JSON.
func (s *goSuite) wrapperJobs(program string, flags []string, request Request) ([]Job, error) {
	selection := goSelection{}
	if selections := s.selections(request); len(selections) == 1 {
		selection = selections[0]
	}
	arguments := Quote(append(flags, selection.runFlag()...)...) + ` "$@"`
	if request.addedCanaries() != nil && selection.names != nil { // The wrapper's own -run would leave them out.
		arguments += " " + Quote("-test.run="+goPattern(selection.names...))
	}
	entry, err := s.interpose(request.Scratch, "go", program, `
if [ "$1" = -C ]; then cd "$2" || exit; shift 2; fi
[ "$1" = test ] || exec "$real" "$@"
shift
if [ "$1" = -C ]; then cd "$2" || exit; shift 2; fi
exec "$real" test `+arguments+"\n")
	env := []string{entry, "GOTESTSUM_FORMAT=standard-json"}
	return []Job{{Argv: []string{"sh", "-c", s.Run}, Dir: s.folder(), Env: env, Reader: newGoReader(s, selection)}}, err
}

// goSelection is what one `go test` runs.
type goSelection struct {
	packages []string
	// units is nil when the packages are the suite's patterns.
	units []string
	// names are tests and subtests, or nil for all.
	names []string
	// skipped are tests that another shard runs.
	skipped []string
	// asked are the cases that the request named.
	asked []result.Case
}

func (s goSelection) runFlag() []string {
	if s.names == nil {
		return nil
	}
	return []string{"-run=" + goPattern(s.names...)}
}

// selections gives at most two runs: one of whole packages, and one of named tests.
func (s *goSuite) selections(request Request) []goSelection {
	if request.everything() {
		return []goSelection{{packages: s.patterns}}
	}
	whole, names := map[string]bool{}, map[string][]string{}
	cases := slices.Clone(request.Cases)
	for _, file := range request.Files {
		if s.isTestFile(file) {
			tests, parsed := s.locate(file, s.read(file))
			whole[s.unitOf(path.Dir(file))] = whole[s.unitOf(path.Dir(file))] || !parsed
			for _, test := range tests {
				cases = append(cases, test.Case)
			}
		}
	}
	for _, c := range cases {
		unit, name, _ := strings.Cut(c.ID, "::")
		if unit == s.suiteUnit() {
			return []goSelection{{packages: s.patterns, asked: request.Cases}}
		}
		whole[unit] = whole[unit] || strings.HasPrefix(name, "[")
		names[unit] = append(names[unit], name)
	}
	all, some := goSelection{asked: request.Cases}, goSelection{asked: request.Cases}
	for _, unit := range slices.Sorted(maps.Keys(whole)) {
		dir, ok := s.dirOf(unit)
		if !ok || !s.holdsPackage(dir) {
			continue
		}
		selection := &all
		if !whole[unit] {
			selection = &some
			some.names = append(some.names, names[unit]...)
		}
		selection.units, selection.packages = append(selection.units, unit), append(selection.packages, s.packageArg(dir))
	}
	some.names = goFitNames(some.names)
	selections := slices.DeleteFunc([]goSelection{all, some}, func(s goSelection) bool { return s.units == nil })
	if len(strings.Join(slices.Concat(all.packages, some.packages), " ")) > maxArgument {
		return []goSelection{{packages: s.patterns, asked: request.Cases}}
	}
	return selections
}

// goFitNames widens a selection until it fits in an argument: first to whole tests, then to all.
func goFitNames(names []string) []string {
	for range 2 {
		slices.Sort(names)
		if names = slices.Compact(names); len(goPattern(names...)) <= maxArgument {
			return names
		}
		for i, name := range names {
			names[i], _, _ = strings.Cut(name, "/")
		}
	}
	return nil
}

// goPattern matches exactly these tests. Go splits a pattern at each | and then at each /.
// Names must be sorted: Go stops at the first alternative that fits, so a test must come before its subtests.
func goPattern(names ...string) string {
	alternatives := make([]string, len(names))
	for i, name := range names {
		alternatives[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	}
	return strings.Join(alternatives, "|")
}

// rerunOf returns the command for one test, or for the package when name is empty.
func (s *goSuite) rerunOf(unit, name string) string {
	packages := s.patterns
	if dir, ok := s.dirOf(unit); ok {
		packages = []string{s.packageArg(dir)}
	}
	argv := slices.Concat([]string{s.program, "test"}, packages, s.flags, []string{"-count=1"})
	if name != "" {
		argv = append(argv, "-run", goPattern(name))
	}
	return s.rerunWith(s.env, append(argv, s.binaryArgs...)...)
}

func (goRunner) Related(site Site, file string) ([]string, bool) {
	s := newGoSuite(site)
	if s.isTestFile(file) {
		return []string{file}, true
	}
	dir := path.Dir(file)
	before, _, isData := strings.Cut("/"+file, "/testdata/")
	if isData {
		dir = path.Clean("./" + before)
	}
	source := slices.Contains([]string{".go", ".s", ".c", ".h"}, path.Ext(file))
	if !source && !isData && !slices.Contains([]string{"go.mod", "go.sum", "go.work"}, path.Base(file)) {
		return nil, false
	}
	if !s.holdsPackage(dir) || !source && !isData {
		return nil, withinFolder(site.Dir, file) && s.moduleOf(dir).dir == s.moduleOf(site.Dir).dir
	}
	return s.testFiles(dir), true
}
