package suite

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

func init() { register(mavenRunner{}) }

// mavenRunner runs Surefire through Maven, and reads the XML reports that the run wrote.
type mavenRunner struct{}

func (mavenRunner) Name() string          { return "maven" }
func (mavenRunner) Stack() string         { return "java" }
func (mavenRunner) Detect(site Site) bool { return site.has(site.in("pom.xml")) }

func (mavenRunner) includes(site Site, dir string) bool {
	site.Run = ""
	return newMaven(site).reactor[dir] != nil
}

func (mavenRunner) Locate(site Site, file string, source []byte) []result.Case {
	if !isJVMSource(file) {
		return nil
	}
	return newMaven(site).locate(file, source)
}

func (mavenRunner) Related(site Site, file string) ([]string, bool) {
	return newMaven(site).related(file)
}

func (mavenRunner) Canary(site Site, token string, neighbours []result.Case) Canary {
	return newMaven(site).canary(token, neighbours)
}

// mavenProperties keep a run going after a failed test, so that the modules
// that depend on that one are tested too. They keep it from taking results from a cache,
// from building only what git shows as changed, and from only listing the tests.
var mavenProperties = []string{
	"-Dmaven.test.failure.ignore=true", "-Dsurefire.skipAfterFailureCount=0", "-DtrimStackTrace=false",
	"-Dmaven.build.cache.enabled=false", "-Ddevelocity.cache.local.enabled=false", "-Ddevelocity.cache.remote.enabled=false",
	noPredictiveSelection, "-Dgib.disable=true", "-Djunit.platform.execution.dryRun.enabled=false",
}

// mavenStyleChecks turn off the plugins that could refuse a canary for its looks.
var mavenStyleChecks = []string{
	"-Dcheckstyle.skip=true", "-Dspotless.check.skip=true", "-Dspring-javaformat.skip=true", "-Dformatter.skip=true", "-Dfmt.skip=true",
	"-Dprettier.skip=true", "-Deditorconfig.skip=true", "-Dpmd.skip=true", "-Dcpd.skip=true", "-Dspotbugs.skip=true",
}

func (mavenRunner) Jobs(site Site, request Request) ([]Job, error) {
	m := newMaven(site)
	job, properties := Job{Dir: site.folder(), Env: m.env}, mavenProperties
	if request.addedCanaries() != nil {
		properties = slices.Concat(properties, mavenStyleChecks)
	}
	excludes, err := request.Share.surefireExcludes(request.Scratch)
	if err != nil {
		return nil, err
	}
	if properties = slices.Concat(properties, excludes); m.wrapped {
		// Maven takes system properties as its own, which reaches a wrapper script too.
		job.Env = []string{"MAVEN_OPTS=" + strings.TrimSpace(site.variable("MAVEN_OPTS")+" "+strings.Join(properties, " "))}
		job.Argv, job.Reader = []string{"sh", "-c", site.Run}, newMavenReader(m, request, nil)
		return []Job{job}, nil
	}
	selection := m.selection(request)
	if selection != nil && len(selection) == 0 {
		return nil, nil
	}
	args := slices.DeleteFunc(m.arguments(selection), func(arg string) bool {
		return slices.Contains([]string{"-ff", "--fail-fast", "-fn", "--fail-never", "-r", "--resume"}, arg)
	})
	job.Argv, err = m.argv(site, "Install Maven from https://maven.apache.org, and put it on PATH", slices.Concat([]string{"-B", "-fae"}, args, properties)...)
	job.Reader = newMavenReader(m, request, selection)
	return []Job{job}, err
}

// arguments narrows the command to a selection.
func (m *maven) arguments(selection javaSelection) []string {
	args := slices.Clone(m.args)
	if selection == nil {
		return args
	}
	if len(m.reactor) > 1 {
		var folders []string
		for _, module := range selection.modules() {
			folders = append(folders, m.relative(module))
		}
		args = append(withoutFlags(args, "-pl", "--projects"), "-pl", strings.Join(folders, ","), "-am")
	}
	patterns := map[string][]string{}
	for _, module := range selection.modules() {
		if selection.whole(module) {
			return args // -Dtest holds for every module, and would override the project's own choice of classes.
		}
		for _, name := range selection[module] {
			property := "-Dtest"
			if m.runsFailsafe() && failsafeClass.MatchString(javaShortName(name.class)) {
				property = "-Dit.test"
			}
			patterns[property] = append(patterns[property], surefirePattern(name))
		}
	}
	tests, integration := strings.Join(patterns["-Dtest"], ","), strings.Join(patterns["-Dit.test"], ",")
	if len(tests) > maxArgument || len(integration) > maxArgument {
		return args
	}
	args = append(withoutFlags(args, "-Dtest", "-Dit.test"), "-Dtest="+cmp.Or(tests, "NoSuchTest"))
	if m.runsFailsafe() {
		args = append(args, "-Dit.test="+cmp.Or(integration, "NoSuchTest"), "-Dfailsafe.failIfNoSpecifiedTests=false")
	}
	if len(m.reactor) > 1 || m.runsFailsafe() {
		args = append(args, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
	}
	return args
}

var (
	failsafeClass  = lazyregexp.New(`^IT[A-Z]|IT(Case)?(\$|$)`)
	javaIdentifier = lazyregexp.New(`^[\pL\pN_$]+$`)
)

func (m *maven) runsFailsafe() bool {
	return slices.ContainsFunc(m.args, func(arg string) bool { return arg == "verify" || arg == "install" || arg == "integration-test" })
}

func surefirePattern(name javaName) string {
	switch {
	case !javaIdentifier.MatchString(name.method):
		return name.class + "," + name.class + "$*"
	case name.instance != "":
		// Surefire's own marks cannot be escaped, so each is matched by a wildcard.
		return name.class + "#" + name.method + strings.NewReplacer(",", "?", "+", "?", "#", "?", "*", "?", "!", "?", "%", "?").Replace(name.instance)
	}
	return name.class + "#" + name.method + "+" + name.method + "[*]"
}

func (m *maven) rerunOf(name javaName) string {
	selection := javaSelection{name.module: {name}}
	if name.class == "" && name.module == m.Dir {
		selection = nil
	}
	return m.rerunWith(m.env, slices.Concat(m.call, m.arguments(selection))...)
}
