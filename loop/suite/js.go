package suite

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// jsRunner is a JavaScript test runner. The project's own script runs as it
// was written, and hooks/js/preload.cjs adds a reporter when the runner starts.
type jsRunner struct {
	// name is the runner's program, and for all but node its package.
	name string
	// switches matches the flags that take no value, which tells a value from a path.
	switches string
	// nameFlag selects tests by a pattern.
	nameFlag string
	// runOnly matches the flags that a rerun drops: they select tests, watch, write snapshots or measure coverage.
	runOnly string
	// rerunFlags keep a rerun from watching files or writing snapshots.
	rerunFlags []string
	// undo gives, for each setting that would defeat a rerun, the flag that turns it off.
	undo map[string]string
	// configs are the names of the runner's configuration files, less any extension.
	configs []string
	// collects returns a test for the files, relative to the suite's folder, that the runner would take.
	collects func(s *jsSuite) func(local string) bool
}

// maxPatternNames is how many tests are selected by name. More run with the rest of their files.
const maxPatternNames = 200

func (r jsRunner) Name() string  { return r.name }
func (r jsRunner) Stack() string { return "js" }

func (r jsRunner) Detect(site Site) bool {
	site.Run = ""
	return newJSSuite(r, site).detected()
}

func (r jsRunner) Jobs(site Site, request Request) ([]Job, error) {
	site.Root = realPath(site.Root)
	s := newJSSuite(r, site)
	line, env, err := s.command()
	if err != nil {
		return nil, err
	}
	selection := selectFiles(request, s.filesOf)
	files := selection.forHook(site, s.namesToRun)
	pattern := jsSelectionPattern(files)
	s.selectCompiled(files)
	home, err := installHooks(request.Scratch, "js", map[string]any{
		"files": files, "pattern": pattern, "nodeSwitches": nodeRunner.switches, "compiled": len(s.compiled()) > 0,
		"share": request.Share.forHook(site, s.compiled()),
	})
	if err != nil {
		return nil, err
	}
	env = append(env, "TRUEGREEN_HOOKS="+home, "TRUEGREEN_PRELOAD=--require "+strconv.Quote(filepath.Join(home, "preload.cjs")),
		"npm_config_script_shell="+filepath.Join(home, "bin", "script-shell"), "YARN_SCRIPT_SHELL="+filepath.Join(home, "bin", "script-shell"))
	if s.packageManager() == "yarn" && s.upward(".yarnrc.yml") != "" {
		env = env[:len(env)-1] // Yarn 2 has a shell of its own, and refuses a setting that it does not know.
	}
	// The shell extends these variables, since only it sees what the caller put in them.
	script := `export PATH="$TRUEGREEN_HOOKS/bin:"` + Quote(s.binPath()) + `"$PATH" NODE_OPTIONS="$TRUEGREEN_PRELOAD ${NODE_OPTIONS:-}"` + "\n" + selection.shellScript(line)
	return []Job{{Argv: []string{"sh", "-c", script}, Dir: site.folder(), Env: env, Reader: newEventReader(r.name, site, s, selection, home).sharing(request.Share)}}, nil
}

func (r jsRunner) Locate(site Site, file string, source []byte) []result.Case {
	s := newJSSuite(r, site)
	if !s.isTest(file) || jsForeignTests(r.name, source) {
		return nil
	}
	var cases []result.Case
	for _, test := range jsTests(r.name, file, source) {
		test.Rerun = s.rerunNamed(test.Case, test.yields != nil)
		cases = append(cases, test.Case)
	}
	return cases
}

func (s *jsSuite) declared(file string) []sourceTest {
	var tests []sourceTest
	for _, test := range jsTests(s.runner.name, file, s.read(file)) {
		tests = append(tests, test.sourceTest)
	}
	return tests
}

// filesOf gives every test file for the suite's own folder.
func (s *jsSuite) filesOf(unit string) []string {
	if unit != s.Dir {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.under(unit)), func(file string) bool {
		return !s.ownsTest(file) || jsForeignTests(s.runner.name, s.read(file))
	})
}

// namesToRun gives up on a file where a wanted name is a table's, which no report has.
func (s *jsSuite) namesToRun(file string, names map[string]bool) []string {
	for _, test := range s.declared(file) {
		if test.yields != nil && names[strings.TrimPrefix(test.ID, file+"::")] {
			return nil
		}
	}
	return slices.Sorted(maps.Keys(names))
}

var repeatNumber = lazyregexp.New(` #\d+$`)

// jsNamePattern matches a test's full name, whose parts runners join with a space.
func jsNamePattern(name string) string {
	number := repeatNumber.FindString(name)
	pattern := strings.ReplaceAll(jsLiteralPattern(strings.TrimSuffix(name, number)), " > ", " (> )?")
	if number != "" {
		pattern += "(" + number + ")?"
	}
	return pattern
}

var jsPatternEscapes = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\x00`, "/", `\/`)

func jsLiteralPattern(text string) string { return jsPatternEscapes.Replace(regexp.QuoteMeta(text)) }

func jsSelectionPattern(files map[string][]string) string {
	var patterns []string
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if files[file] == nil || len(patterns)+len(files[file]) > maxPatternNames {
			return ""
		}
		for _, name := range files[file] {
			patterns = append(patterns, jsNamePattern(name))
		}
	}
	if len(patterns) == 0 {
		return ""
	}
	return `^\s*(` + strings.Join(patterns, "|") + `)\s*$`
}
