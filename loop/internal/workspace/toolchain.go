package workspace

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path"
	"path/filepath"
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
