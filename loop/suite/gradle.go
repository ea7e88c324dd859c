package suite

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

func init() { register(gradleRunner{}) }

// gradleRunner runs Gradle with an init script that reports each test. Gradle's
// XML would not do: it has display names where an id needs the method's.
type gradleRunner struct{}

//go:embed gradle_init.gradle
var gradleInit []byte

var (
	gradleBuildFiles    = []string{"build.gradle", "build.gradle.kts"}
	gradleSettingsFiles = []string{"settings.gradle", "settings.gradle.kts"}
)

func (gradleRunner) Name() string  { return "gradle" }
func (gradleRunner) Stack() string { return "java" }

// Detect leaves a project with both kinds of build to Maven, unless only Gradle has a wrapper.
func (gradleRunner) Detect(site Site) bool {
	return site.firstOf(site.Dir, slices.Concat(gradleBuildFiles, gradleSettingsFiles)) != "" &&
		(!site.has(site.in("pom.xml")) || site.has(site.in("gradlew")) && !site.has(site.in("mvnw")))
}

// includes is true for a project without settings of its own, and for the build's own plugins.
func (gradleRunner) includes(site Site, dir string) bool {
	_, built := newGradle(site).moduleOf(path.Join(dir, "build.gradle"))
	return built || slices.ContainsFunc(strings.Split(dir, "/"), isBuildLogic)
}

func isBuildLogic(name string) bool { return name == "buildSrc" || name == "build-logic" }

func (gradleRunner) Locate(site Site, file string, source []byte) []result.Case {
	if !isJVMSource(file) {
		return nil
	}
	return newGradle(site).locate(file, source)
}

func (gradleRunner) Related(site Site, file string) ([]string, bool) {
	return newGradle(site).related(file)
}

func (gradleRunner) Canary(site Site, token string, neighbours []result.Case) Canary {
	return newGradle(site).canary(token, neighbours)
}

func (gradleRunner) Jobs(site Site, request Request) ([]Job, error) {
	g := newGradle(site)
	selection := g.selection(request)
	if selection != nil && len(selection) == 0 {
		return nil, nil
	}
	marker, script := "@"+rand.Text()+" ", filepath.Join(request.Scratch, "truegreen.init.gradle")
	if err := g.writePlan(script, marker, selection, request.Share); err != nil {
		return nil, err
	}
	flags := []string{
		"--init-script", script, "--no-daemon", "--continue", "--console=plain", noPredictiveSelection,
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false", "-Pkotlin.compiler.execution.strategy=in-process",
	}
	job := Job{Dir: site.folder(), Env: g.env, Reader: newGradleReader(g, request, selection, marker)}
	var err error
	if !g.wrapped {
		args := slices.DeleteFunc(slices.Clone(g.args), func(arg string) bool {
			return slices.Contains([]string{"--daemon", "--no-daemon", "--continue", "--configuration-cache", "--fail-fast", "-t", "--continuous"}, arg)
		})
		job.Argv, err = g.argv(site, "Add the Gradle wrapper to the project, or install Gradle from https://gradle.org", slices.Concat(flags, withoutFlags(args, "--console"))...)
		return []Job{job}, err
	}
	job.Argv = []string{"sh", "-c", site.Run}
	job.Env = []string{"GRADLE_OPTS=" + strings.TrimSpace(site.variable("GRADLE_OPTS")+" -Dorg.gradle.daemon=false -Dorg.gradle.caching=false -Dorg.gradle.configuration-cache=false "+noPredictiveSelection)}
	if program := site.findProgram("gradle"); program != "" {
		var entry string
		entry, err = site.interpose(request.Scratch, "gradle", program, `exec "$real" `+Quote(flags[:2]...)+` "$@"`+"\n")
		job.Env = append(job.Env, entry)
	}
	job.Argv[2] = gradlewCall.ReplaceAllStringFunc(site.Run, func(call string) string { return call + Quote(flags[:2]...) + " " })
	return []Job{job}, err
}

// gradlewCall matches the wrapper at the start of a command, up to its first argument.
var gradlewCall = lazyregexp.New(`(^|[;&|(\n])\s*(\w+=\w*\s+)*(sh\s+)?[\w./]*/gradlew +`)

// writePlan writes the init script, and beside it what the script should do.
func (g *gradle) writePlan(script, marker string, selection javaSelection, share *Share) error {
	var patterns map[string][]string
	if selection != nil {
		patterns = map[string][]string{}
	}
	for module, names := range selection {
		folder, _ := filepath.EvalSymlinks(g.abs(module))
		patterns[folder] = []string{}
		if !selection.whole(module) {
			for _, name := range names {
				patterns[folder] = append(patterns[folder], gradlePatterns(name)...)
			}
		}
	}
	plan, err := json.Marshal(map[string]any{"marker": marker, "patterns": patterns, "excluded": share.otherClasses()})
	return errors.Join(err, os.WriteFile(script, gradleInit, 0o600), os.WriteFile(script+".json", plan, 0o600))
}

func gradlePatterns(name javaName) []string {
	switch {
	case !javaIdentifier.MatchString(name.method):
		return []string{name.class, name.class + "$*"}
	case name.instance != "":
		return []string{name.class + "." + name.method + name.instance}
	}
	return []string{name.class + "." + name.method, name.class + "." + name.method + "[*"}
}
