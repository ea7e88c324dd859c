package workspace

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
)

// setupInputs are the files that say what an installer installs.
var setupInputs = []string{
	"*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "package.json", "pnpm-workspace.yaml", ".npmrc",
	"go.mod", "go.sum", "go.work", "go.work.sum", "Cargo.toml", "pom.xml", "*.gradle", "*.gradle.kts", "libs.versions.toml",
	"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "*requirements*.txt", "constraints*.txt", "pylock*.toml", "environment.y*ml",
	"Gemfile", "composer.json", "*.patch",
}

// installedNames are what setup can make, beside dependencyNames, without reading the project's code.
var installedNames = []string{"site-packages", "__editable__*", ".husky", ".env*", "*.log"}

// buildingCommand matches a setup whose output may be out of sight: in Cargo's target, ~/.m2, GOBIN or a dependency's folder.
var buildingCommand = regexp.MustCompile(`\b(?:build|compile|generate|develop)(?:$|[\s;&|):])|\b(?:go install \.|cargo install --path|publishToMavenLocal|mvnw?\b[^;&|\n]*\binstall)`)

// SetupError is a failure of the workspace's setup command, for which a commit's own files may be to blame.
type SetupError struct {
	Command string
	Exit    proc.Exit
	// Output is the end of what the command printed, cleaned.
	Output string
}

func (e *SetupError) Error() string {
	how := fmt.Sprintf("exited with %d", e.Exit.Code)
	if e.Exit.TimedOut {
		how = "ran out of time"
	}
	return strings.TrimSpace(fmt.Sprintf("workspace.setup (%s) %s; make it work on a clean checkout.\n%s", secret.Mask(e.Command), how, e.Output))
}

// setupState describes the last run of the setup command, whose files are recorded as fromSetup.
type setupState struct {
	// Key is empty if no run holds.
	Key string
	// Sources is set if setup built the project's own code, and then identifies that code.
	Sources string
	// Removed holds the supplied files that setup removed.
	Removed map[string]bool
}

func (s setupState) outdatedBy(l *listing) bool {
	return s.Sources != "" && s.Sources != l.digest(func(string) bool { return true })
}

func (l *listing) digest(include func(file string) bool) string {
	var parts []string
	for file, e := range l.files {
		if include(file) {
			parts = append(parts, file+" "+e.Mode+e.Object)
		}
	}
	slices.Sort(parts)
	return digest(parts...)
}

// setupKey changes when setup must run again.
func (w *Workspace) setupKey(l *listing) string {
	if w.options.Setup == "" {
		return ""
	}
	named := map[string]bool{}
	for _, word := range strings.FieldsFunc(w.options.Setup, func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|()<>=", r) }) {
		if word == "make" {
			word = "Makefile"
		}
		named[path.Join(w.options.Project, word)] = true
	}
	inputs := l.digest(func(file string) bool {
		return named[file] || matchesAny(setupInputs, path.Base(file)) || path.Base(path.Dir(file)) == "requirements"
	})
	return digest(w.options.Setup, w.options.Project, inputs, w.supply.digest)
}

func (w *Workspace) forgetSetup() {
	w.state.Setup = setupState{}
	w.state.files.drop(func(r *record) bool { return r.Origin == fromSetup })
}

// setupDamaged reports whether a file that only setup can make again is altered, or must make way.
func (w *Workspace) setupDamaged(l *listing, altered map[string]bool) bool {
	for r := range w.state.files.all() {
		if r.Origin == fromSetup && !isBytecode(r.Path) && (altered[r.Path] || !w.wants(l, r)) {
			return true
		}
	}
	return false
}

func (w *Workspace) runSetup(ctx context.Context, l *listing, key string) error {
	w.logf("workspace.setup: %s", w.options.Setup)
	var output tail
	exit, err := proc.Run(ctx, proc.Command{
		Argv: proc.Shell(w.options.Setup), Dir: w.Dir(), Env: w.env,
		Output: io.MultiWriter(&output, w.options.Log), Timeout: w.options.SetupTimeout,
	})
	if err != nil {
		return fmt.Errorf("workspace.setup: %w", err)
	}
	if exit != (proc.Exit{}) {
		return &SetupError{Command: w.options.Setup, Exit: exit, Output: output.String()}
	}
	w.recordSetup(l, key)
	return nil
}

func (w *Workspace) recordSetup(l *listing, key string) {
	w.state.Setup = setupState{Key: key, Removed: map[string]bool{}}
	present, builds := map[string]stamp{}, buildingCommand.MatchString(w.options.Setup)
	w.scan(l, func(file string, at stamp) { present[file] = at })
	for file, at := range present {
		litter := isVolatile(file) || isBytecode(file) && !isInstalled(file)
		if at == w.state.files.get(file).Stamp || litter || l.folders[file] || l.displaces(file, false) || l.isSubmoduleGit(file) {
			continue
		}
		w.state.files.put(record{Path: file, Origin: fromSetup, Stamp: at})
		builds = builds || at != folderStamp && w.isBuilt(file)
	}
	for file := range w.supply.files {
		if _, ok := present[file]; !ok && !l.displaces(file, false) {
			w.state.Setup.Removed[file] = true
		}
	}
	if builds {
		w.state.Setup.Sources = l.digest(func(string) bool { return true })
	}
}

func (l *listing) isSubmoduleGit(file string) bool {
	module, _, found := strings.Cut(file+"/", "/.git/")
	return found && l.boundaries[module]
}

func isInstalled(file string) bool {
	return hasFolder(file, "node_modules") || hasFolder(file, "site-packages") || hasFolder(file, "vendor")
}

// isBuilt reports whether a file that setup made may be derived from the project's code, and so go stale with it.
func (w *Workspace) isBuilt(file string) bool {
	if path.Base(file) == "direct_url.json" {
		// A package that was installed from a folder, and not as editable, is a copy of it.
		content, _ := os.ReadFile(w.path(file))
		return strings.Contains(string(content), `"dir_info"`) && !strings.Contains(strings.ReplaceAll(string(content), " ", ""), `"editable":true`)
	}
	for _, part := range append(slices.Collect(parents(file)), file) {
		if name := path.Base(part); matchesAny(dependencyNames, name) || matchesAny(installedNames, name) || isEnvironment(w.path(part)) {
			return false
		}
	}
	return true
}
