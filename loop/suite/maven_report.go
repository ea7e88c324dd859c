package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// mavenReader takes results from the XML reports, and from the log only what became of each module.
type mavenReader struct {
	*javaReader
	maven   *maven
	reports reportWatch
	// current is the module that is being built, and running its last test class.
	current, running string
	// failing is the module whose error the log is telling.
	failing string
	// testing is true from the start of a module's tests, when any line may be a test's own.
	testing, started bool
	// tally is the last count that the current test goal printed. Failures holds each module's highest count of failed tests.
	tally    int
	failures map[string]int
}

func newMavenReader(m *maven, request Request, selection javaSelection) *mavenReader {
	r := &mavenReader{
		javaReader: newJavaReader(m.javaSuite, request, selection), maven: m,
		reports: watchReports(m.javaReportFiles), current: m.Dir, failures: map[string]int{},
	}
	for dir, module := range r.modules {
		module.filtered = m.wrapped || m.reactor[dir].customised
	}
	return r
}

var (
	mavenGoal    = lazyregexp.New(`^\[INFO\] --- (\S+) .*@ (\S+) ---`)
	mavenFailure = lazyregexp.New(`^\[ERROR\] Failed to execute goal (\S*).*? ?on project ([^\s:]+): ?(.*)`)
	mavenCrash   = lazyregexp.New(`^\[ERROR\] .*(The forked VM terminated without|There was a timeout|There was an error in the forked process|Error occurred in starting fork)`)
	mavenHelp    = lazyregexp.New(`^\[ERROR\] (-> \[Help|To see the full stack trace)`)
	mavenTally   = lazyregexp.New(`^(?:\[[A-Z]+\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$`)
	pomPosition  = lazyregexp.New(`@ .*line (\d+), column`)
)

func (r *mavenReader) Line(line []byte) ([]byte, []result.Case) {
	text := withoutColor(string(line[:min(len(line), 16<<10)]))
	isError := strings.HasPrefix(text, "[ERROR]") || strings.HasPrefix(text, "[FATAL]")
	switch tally := mavenTally.FindStringSubmatch(text); {
	case tally != nil && (r.testing || !r.started):
		failures, _ := strconv.Atoi(tally[1])
		errors, _ := strconv.Atoi(tally[2])
		r.tally = failures + errors
	case strings.HasPrefix(text, "[INFO] --- "):
		if match := mavenGoal.FindStringSubmatch(text); match != nil {
			r.endGoal()
			r.current, r.running, r.failing, r.started = r.moduleNamed(match[2]), "", "", true
			r.testing = strings.Contains(match[1], "surefire") || strings.Contains(match[1], "failsafe")
		}
	case strings.HasPrefix(text, "[INFO] BUILD "):
		r.testing, r.failing = false, ""
	case strings.HasPrefix(text, "[INFO] Running ") && r.testing:
		r.running = strings.TrimPrefix(text, "[INFO] Running ")
	case isError:
		r.error(text)
	case !r.started && len(r.cases) == 0 && !slices.Contains(r.maven.args, "-q") && !r.maven.wrapped && !strings.HasPrefix(text, "["):
		r.noteObstacle(text) // The launcher's own words.
	}
	return r.plain.Line(line)
}

func (r *mavenReader) error(text string) {
	if !r.testing && (!slices.Contains(r.maven.args, "-q") || mavenFailure.MatchString(text) || !strings.Contains(text, "Test")) {
		r.noteObstacle(text)
	}
	kind := "build"
	if match := mavenFailure.FindStringSubmatch(text); match != nil && !r.testing {
		r.current, r.failing = r.moduleNamed(match[2]), r.moduleNamed(match[2])
		if strings.Contains(match[1], "surefire") || strings.Contains(match[1], "failsafe") {
			kind = "exit"
		}
		if kind == "exit" && (match[3] == "" || strings.HasPrefix(match[3], "There are test failures")) {
			r.failing = "" // The reports tell of it, or the lines that follow.
		}
	}
	switch {
	case mavenCrash.MatchString(text):
		kind, r.failing = "exit", r.current
	case !r.started && strings.Contains(text, "The build could not read"):
		r.failing = r.Dir
	}
	if r.failing != "" && !strings.HasPrefix(text, "[ERROR] \tat ") && !strings.HasPrefix(text, "[ERROR] Command was") {
		r.fail(r.failing, kind, strings.TrimSpace(text[len("[ERROR]"):]), r.placesIn(text)...)
	}
	if mavenHelp.MatchString(text) {
		r.failing = ""
	}
}

// placesIn finds a compiler's positions, a position in a pom, or a crashed class.
func (r *mavenReader) placesIn(text string) []result.Frame {
	if match := pomPosition.FindStringSubmatch(text); match != nil {
		for dir := range r.maven.reactor {
			if pom := r.maven.buildFile(dir); strings.Contains(text, r.abs(pom)) || len(r.maven.reactor) == 1 {
				return r.mentions(".", pom+":"+match[1])
			}
		}
	}
	if class := strings.TrimPrefix(text, "[ERROR] "); !strings.ContainsAny(class, " /") {
		return r.classPlace(r.failing, class)
	}
	return r.mentions(r.failing, text)
}

func (r *mavenReader) classPlace(module, class string) []result.Frame {
	for _, test := range r.module(module).expected {
		if test.class == class {
			return []result.Frame{{Location: test.Location, Label: javaShortName(class) + " was running"}}
		}
	}
	return nil
}

func (r *mavenReader) moduleNamed(artifact string) string {
	for dir, module := range r.maven.reactor {
		if module.artifact == artifact {
			return dir
		}
	}
	return r.Dir
}

func (r *mavenReader) endGoal() {
	r.failures[r.current], r.tally = max(r.failures[r.current], r.tally), 0
}

// checkTallies compares the reports, which the tests' JVM can rewrite, with what Maven itself counted.
// It adds up the modules, since the log of a parallel or quiet build does not say whose count is whose.
func (r *mavenReader) checkTallies() error {
	r.endGoal()
	counted := 0
	for dir, failures := range r.failures {
		if r.module(dir).fault == "" { // A class that crashes leaves no report.
			counted += failures
		}
	}
	if listed := len(result.Filter(r.cases, func(c result.Case) bool { return c.Status == result.Failed })); listed < counted {
		return fmt.Errorf("the log counts %s, but the XML reports list %d", result.Plural(counted, "failed test", "failed tests"), listed)
	}
	return nil
}

func (r *mavenReader) Finish(exit Exit) result.Check {
	files := r.reports.fresh()
	unreadable := r.readModuleReports(files, func(module, file string, entry junitEntry) { r.add(module, file, "", entry) })
	problem := cmp.Or(unreadable, r.checkTallies())
	if exit.TimedOut && r.running != "" {
		r.fail(r.current, "exit", "The time limit came while "+r.running+" was running.", r.classPlace(r.current, r.running)...)
	}
	check := r.finish("Maven", exit, problem)
	if check.State == result.Completed && len(check.Cases) == 0 && len(files) == 0 && r.maven.wrapped {
		return r.plain.incomplete(nil, "the command wrote no new Surefire report")
	}
	return check
}
