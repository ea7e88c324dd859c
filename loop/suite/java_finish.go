package suite

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

var javaObstacles = obstacles{
	{lazyregexp.New(`JAVA_HOME (is not set|is set to an invalid|environment variable is not defined|is not defined)|No compiler is provided|invalid (source|target) release|release version \d+ not supported|(Source|Target) option \d+ is no longer|Cannot find a Java installation|No matching toolchains|Cannot find matching toolchain|Unsupported class file major version|requires (at least )?JVM|requires Maven version|Detected (JDK|Maven) [Vv]ersion`),
		"Install the JDK and tool versions that the project needs, and set JAVA_HOME"},
	{lazyregexp.New(`SDK location not found|Failed to install the following Android SDK packages`),
		"Install the Android SDK and set ANDROID_HOME, or leave this folder out of the layers in truegreen.json"},
	{lazyregexp.New(`Could not resolve (dependencies|all \w+ for)|Could not (transfer|find) artifact|could not be resolved|Non-resolvable (parent|import) POM|in offline mode|Failed to read artifact descriptor|Plugin \[id: .*\] was not found|^Exception in thread "main" java\.(net|io)\.|Could not (install Gradle distribution|find or load main class org\.\S*wrapper)|Unable to access jarfile|^(wget|curl): Failed to fetch`),
		"Check the network and the repository settings, and run the build once by hand"},
}

func (r *javaReader) noteObstacle(line string) {
	if r.obstacle == "" {
		r.obstacle = javaObstacles.explain("the build cannot run here", line, 2*maxLabelBytes)
	}
}

// finish adds the faults and the tests that did not run. Problem is what is wrong with a report.
func (r *javaReader) finish(tool string, exit Exit, problem error) result.Check {
	if check, missing := r.plain.missingTool(exit); missing && len(r.cases) == 0 {
		return check
	}
	if r.obstacle != "" && exit.Code != 0 && !exit.TimedOut {
		return result.Check{State: result.CouldNotRun, Reason: r.obstacle}
	}
	cases, seen := mergeRepeats(r.cases), map[string]bool{}
	frameworks := map[[2]string]bool{}
	for _, c := range cases {
		seen[c.ID], seen[c.Parent] = true, true
		if test, ok := r.declared[cmp.Or(c.Parent, c.ID)]; ok {
			frameworks[[2]string{c.Unit, test.framework}] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(r.modules)) {
		cases = append(cases, r.settleModule(dir, exit, seen, frameworks)...)
	}
	if problem != nil && !exit.TimedOut {
		return r.plain.incomplete(cases, "%v", problem)
	}
	if exit.Code != 0 && !exit.TimedOut && !slices.ContainsFunc(cases, func(c result.Case) bool { return c.Status == result.Failed }) {
		return r.plain.incomplete(cases, "%s exited with code %d, but reported no failure", tool, exit.Code)
	}
	return r.plain.settle(tool, exit, cases)
}

// settleModule returns a module's fault, and its tests that were kept from running.
func (r *javaReader) settleModule(dir string, exit Exit, seen map[string]bool, frameworks map[[2]string]bool) []result.Case {
	m, unit := r.modules[dir], r.build.buildFile(dir)
	stopped := m.fault != "" || !m.ran && exit.Code != 0
	var cases []result.Case
	for _, test := range m.expected {
		id := r.id(dir, test.class, test.method)
		outer, _, _ := strings.Cut(test.class, "$")
		// A tool passes over the tests of a framework that it is not set up for.
		owed := !m.ran && !m.filtered || m.exact && !test.uncertain && (frameworks[[2]string{unit, test.framework}] || !frameworks[[2]string{unit, junit4}] && !frameworks[[2]string{unit, junit5}])
		broken := stopped || m.brokenClasses[test.class] || m.brokenClasses[outer]
		if seen[id] || !broken && (!owed || seen[r.id(dir, test.class, "[setup]")] || seen[r.id(dir, outer, "[setup]")]) {
			continue
		}
		if !broken && m.fault == "" {
			r.fail(dir, "exit", "The build ended without running all of this module's tests.")
		}
		if m.fault == "exit" && len(m.places) == 0 {
			m.places = []result.Frame{{Location: test.Location, Label: "did not run"}}
		}
		seen[id], cases = true, append(cases, r.caseOf(dir, test))
	}
	for _, c := range r.asked {
		if name := r.parseID(c.ID); name.module == dir && !seen[c.ID] && !c.Fault && (stopped || m.brokenClasses[name.class]) {
			seen[c.ID], cases = true, append(cases, keptFromRunning(c))
		}
	}
	if m.fault != "" {
		fault := unitFault(unit, m.fault, m.output.String(), m.places)
		if fault.Rerun = r.build.rerunOf(javaName{module: dir}); fault.File == "" && r.has(unit) {
			fault.File = unit
		}
		cases = append(cases, fault)
	}
	return cases
}

// javaReportFiles lists the XML reports that either tool may write in the suite's folder, or those that the check names.
func (s Site) javaReportFiles() []string {
	if s.Report != "" {
		return s.reportFiles()
	}
	var files []string
	_ = filepath.WalkDir(s.folder(), func(file string, entry fs.DirEntry, err error) error {
		switch name := path.Base(file); {
		case err != nil:
		case entry.IsDir() && file != s.folder() && slices.Contains([]string{"src", "classes", "test-classes", "resources", "node_modules", "it", "junitreports", ".git", ".gradle"}, name) && !s.leadsToModule(file):
			return filepath.SkipDir
		case strings.HasPrefix(name, "TEST-") && strings.HasSuffix(name, ".xml"):
			files = append(files, file)
		}
		return nil
	})
	return files
}

// leadsToModule reports whether a build file of the project lies in or below an absolute folder.
func (s Site) leadsToModule(folder string) bool {
	return slices.ContainsFunc(s.under(strings.TrimPrefix(folder, s.Root+"/")), func(file string) bool {
		return strings.HasSuffix(file, "/pom.xml") || strings.Contains(file, "/build.gradle")
	})
}
