package workspace

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	mavenRepositorySetting = regexp.MustCompile(`(?:maven\.repo\.local=|<localRepository>\s*)(/[^\s<"']+)`)
	mavenArtifact          = regexp.MustCompile(`<artifactId>\s*([^<\s]+)`)
	// mavenInherited matches the parts of a pom that name other artifacts before its own.
	mavenInherited = regexp.MustCompile(`(?s)<!--.*?-->|<parent>.*?</parent>`)
)

func (w *Workspace) mavenRepositories(home string) []string {
	settings, _ := os.ReadFile(filepath.Join(home, ".m2/settings.xml"))
	options, _ := os.ReadFile(filepath.Join(w.Dir(), ".mvn/maven.config"))
	text := strings.Join([]string{string(settings), string(options), os.Getenv("MAVEN_OPTS"), os.Getenv("MAVEN_ARGS")}, "\n")
	folders := []string{filepath.Join(home, ".m2/repository")}
	for _, match := range mavenRepositorySetting.FindAllStringSubmatch(strings.ReplaceAll(text, "${user.home}", home), -1) {
		folders = append(folders, match[1])
	}
	return folders
}

// reactorArtifacts returns the project's own artifacts, less those that a separate build in the repository depends on.
func (w *Workspace) reactorArtifacts() map[string]bool {
	builtBy, namedBy := map[string]string{}, map[string][]string{}
	for _, pom := range w.latest.named("pom.xml") {
		root := pom
		for _, dir := range append(slices.Collect(parents(pom)), ".") {
			if outer := path.Join(dir, "pom.xml"); w.latest.has(outer) {
				root = outer
			}
		}
		content, _ := os.ReadFile(w.path(pom))
		for i, match := range mavenArtifact.FindAllStringSubmatch(mavenInherited.ReplaceAllString(string(content), ""), -1) {
			if namedBy[match[1]] = append(namedBy[match[1]], root); i == 0 {
				builtBy[match[1]] = root
			}
		}
	}
	reactor := map[string]bool{}
	for artifact, root := range builtBy {
		reactor[artifact] = !slices.ContainsFunc(namedBy[artifact], func(other string) bool { return other != root })
	}
	return reactor
}
