package workspace

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// toolNames are the programs that run tests, or that the runners call.
var toolNames = []string{
	"sh", "bash", "env", "make", "git", "cc", "gcc", "go", "node", "npm", "npx", "pnpm", "yarn", "bun",
	"python", "python3", "pytest", "uv", "poetry", "cargo", "rustc", "rustdoc", "java", "javac", "mvn", "gradle",
}

// inheritedNames are what tools look for in every folder above a project.
var inheritedNames = []string{
	"go.work", "node_modules", "package.json", "tsconfig.json", ".mocharc.*", ".babelrc*", "*.config.*s", ".yarnrc*", ".npmrc",
	"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini", ".python-version", ".tool-versions",
	"Cargo.toml", "rust-toolchain*", ".cargo/config*", ".mvn/*", "settings.gradle*",
}

// homeNames are the settings and libraries that tools take from the home folder.
var homeNames = []string{".npmrc", ".yarnrc*", ".node_modules", ".node_libraries", ".mavenrc", ".m2/settings.xml"}

var (
	mavenRepositorySetting = regexp.MustCompile(`(?:maven\.repo\.local=|<localRepository>\s*)(/[^\s<"']+)`)
	mavenArtifact          = regexp.MustCompile(`<artifactId>\s*([^<\s]+)`)
	// mavenInherited matches the parts of a pom that name other artifacts before its own.
	mavenInherited = regexp.MustCompile(`(?s)<!--.*?-->|<parent>.*?</parent>`)
)

// toolchain is the user's programs, settings and downloads that a workspace's tests depend on.
type toolchain struct {
	// checkout is left out, since workspaces have their own copies of what is in it.
	checkout string
	// settings holds globs.
	settings []string
	// stores hold packages that are added to as needed, and never edited.
	stores []string
	// reactor holds the Maven artifacts that a build takes from the project, though `mvn install` stores them too.
	reactor map[string]bool
}

func cargoHome() string {
	return cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(os.Getenv("HOME"), ".cargo"))
}

func (w *Workspace) toolchain() toolchain {
	t := toolchain{checkout: w.checkout}
	add := func(dir string, patterns ...string) {
		for _, pattern := range patterns {
			t.settings = append(t.settings, filepath.Join(escapeGlob(dir), pattern))
		}
	}
	for dir := range parents(w.slot.dir) {
		add(dir, inheritedNames...)
	}
	homes := []string{os.Getenv("HOME")}
	if account, err := user.Current(); err == nil && account.HomeDir != homes[0] {
		homes = append(homes, account.HomeDir) // Java does not go by HOME.
	}
	settings, _ := os.UserConfigDir()
	add(cmp.Or(os.Getenv("GOENV"), filepath.Join(settings, "go/env")), "")
	add(cargoHome(), "config*")
	for _, home := range homes {
		add(home, homeNames...)
		if gradle := cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle")); w.latest.holds("*.gradle*") {
			add(gradle, "gradle.properties", "init.gradle*", "init.d/*")
			t.stores = append(t.stores, filepath.Join(gradle, "caches/modules-2/files-2.1"))
		}
		if w.latest.holds("*.gradle*") || w.latest.holds("pom.xml") {
			t.stores = append(t.stores, w.mavenRepositories(home)...)
		}
	}
	if w.latest.holds("Cargo.toml") {
		t.stores = append(t.stores, filepath.Join(cargoHome(), "git/checkouts"))
	}
	t.reactor = w.reactorArtifacts()
	return t
}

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

func (t toolchain) observe(values map[subject]string) {
	for _, name := range toolNames {
		found, _ := exec.LookPath(name)
		if program, err := filepath.EvalSymlinks(found); err == nil && found != "" && !within(t.checkout, program) {
			values[subject{kindShared, "the program " + name, true}] = download + fmt.Sprint(program, stampAt(program))
		}
	}
	for _, pattern := range t.settings {
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			if stampAt(file) == folderStamp {
				observeCode(values, file)
			} else {
				observeFile(values, subject{kindShared, file, true}, file)
			}
		}
	}
	for _, store := range t.stores {
		walk(store, store, func(file string, at stamp) bool {
			t.observeStored(values, file, at)
			return path.Base(file) != ".git"
		})
	}
}

func (t toolchain) observeStored(values map[subject]string, file string, at stamp) {
	version := filepath.Dir(file)
	if !slices.Contains([]string{".jar", ".pom", ".rs"}, path.Ext(file)) || t.reactor[filepath.Base(filepath.Dir(version))] {
		return
	}
	value := fmt.Sprint(at)
	// Maven notes where each file came from, and names no repository for one that was installed by hand.
	if origins, _ := os.ReadFile(filepath.Join(version, "_remote.repositories")); !strings.Contains(string(origins), filepath.Base(file)+">=") {
		value = download + value
	}
	values[subject{kindShared, file, true}] = value
}
