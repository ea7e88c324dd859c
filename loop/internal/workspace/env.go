package workspace

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// codeVariables say where code is loaded from. They are moved even to a place
// that the workspace lacks: a missing file is noticed, and a stale one is not.
var codeVariables = []string{
	"PATH", "VIRTUAL_ENV", "PYTHONPATH", "PYTEST_ADDOPTS", "NODE_PATH", "NODE_OPTIONS", "GOWORK", "GOFLAGS", "GOBIN",
	"CLASSPATH", "MAVEN_ARGS", "RUSTFLAGS", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PERL5LIB", "RUBYLIB",
}

// fixedVariables describe the user, or this run, rather than the project.
var fixedVariables = []string{"_", "HOME", "PWD", "OLDPWD", "TMPDIR", "XDG_*", "GIT_*", "TRUEGREEN_*"}

//go:embed sitecustomize.py
var siteCustomize string

// Env returns what to add to the environment of every command that runs here, in
// the form of proc.Command.Env. It ends with the command's own settings, changed
// so that none leads back into the user's checkout.
func (w *Workspace) Env(settings ...string) []string {
	env := slices.Clone(w.env)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		value = w.moveVariable(name, value)
		if redirection := w.slot.path(pythonFolder); name == "PYTHONPATH" && exists(redirection) {
			value = strings.TrimSuffix(redirection+":"+value, ":")
		}
		env = append(env, name+"="+value)
	}
	return env
}

func (w *Workspace) buildEnv(l *listing) error {
	env := map[string]string{}
	// By default these installers link to their store's files, and an edit in one workspace would reach the other.
	if l.holds("*.py") {
		env["UV_LINK_MODE"] = "copy"
	}
	if l.holds("pnpm-*.yaml") {
		env["npm_config_package_import_method"], env["pnpm_config_package_import_method"] = "clone-or-copy", "clone-or-copy"
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if moved := w.moveVariable(name, value); moved != value {
			env[name] = moved
		}
	}
	// Bytecode kept elsewhere would outlive a Reset.
	if os.Getenv("PYTHONPYCACHEPREFIX") != "" {
		env["PYTHONPYCACHEPREFIX"] = w.slot.path("bytecode")
	}
	if w.sharesCargoTarget(l) {
		for _, name := range []string{"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"} {
			env[name] = w.slot.path(cargoFolder)
		}
	}
	if err := errors.Join(w.redirectPython(l, env), w.redirectGoWork(env), w.redirectNodePath(env)); err != nil {
		return fmt.Errorf("cannot prepare the workspace's environment: %w", err)
	}
	w.env = nil
	for name, value := range env {
		w.env = append(w.env, name+"="+value)
	}
	slices.Sort(w.env)
	return nil
}

func (w *Workspace) moveVariable(name, value string) string {
	if !strings.Contains(value, "/") || matchesAny(fixedVariables, name) {
		return value
	}
	// In a repository that is the whole home, most paths lead to tools rather than to the project.
	home, _ := realPath(os.Getenv("HOME"))
	if slices.Contains(codeVariables, name) && (os.Getenv("HOME") == "" || !within(w.checkout, home)) {
		return w.supply.mover.text(value)
	}
	entries := filepath.SplitList(value)
	for i, entry := range entries {
		moved, ok := w.supply.mover.path(filepath.Clean(entry))
		if inside, _ := below(w.top, moved); ok && (w.supply.survey.own[inside] || w.supply.covers(inside)) {
			entries[i] = moved
		}
	}
	return strings.Join(entries, string(filepath.ListSeparator))
}

// cargoTargetSetting matches a build folder that is absolute, or that leaves its project.
var cargoTargetSetting = regexp.MustCompile(`(?:target|build)-dir\s*=\s*["'](?:/|\.\.|\{)`)

// sharesCargoTarget reports whether Cargo would build in a folder that other
// worktrees use too, where it takes one's binary for another's.
func (w *Workspace) sharesCargoTarget(l *listing) bool {
	if os.Getenv("CARGO_TARGET_DIR")+os.Getenv("CARGO_BUILD_TARGET_DIR")+os.Getenv("CARGO_BUILD_BUILD_DIR") != "" {
		return true
	}
	for file := range l.files {
		if path.Base(path.Dir(file)) == ".cargo" {
			if content, _ := os.ReadFile(w.path(file)); cargoTargetSetting.Match(content) {
				return true
			}
		}
	}
	homes := []string{cargoHome()}
	for dir := w.slot.root(); dir != "/"; dir = filepath.Dir(dir) {
		homes = append(homes, filepath.Join(dir, ".cargo"))
	}
	for _, home := range homes {
		for _, name := range []string{"config", "config.toml"} {
			content, _ := os.ReadFile(home + "/" + name)
			if strings.Contains(string(content), "target-dir") || strings.Contains(string(content), "build-dir") {
				return true
			}
		}
	}
	return false
}

// redirectPython covers editable installs in environments that are not copied,
// such as Poetry's. Python imports sitecustomize from PYTHONPATH as it starts.
func (w *Workspace) redirectPython(l *listing, env map[string]string) error {
	if !l.holds("*.py") {
		return nil
	}
	dir := w.slot.path(pythonFolder)
	prependPath(env, "PYTHONPATH", dir)
	// A JSON list of strings is a Python one too.
	places, err := json.Marshal([]string{w.checkout, w.top, w.slot.dir, w.slot.path(pythonPathsFile)})
	script := siteCustomize + "\n\n_start(*" + string(places) + ")\n"
	return errors.Join(err, makeFolder(dir), replaceFile(filepath.Join(dir, "sitecustomize.py"), []byte(script)))
}

// prependPath puts a folder at the start of a variable that lists folders.
func prependPath(env map[string]string, name, dir string) {
	rest, moved := env[name]
	if !moved {
		rest = os.Getenv(name)
	}
	env[name] = strings.TrimSuffix(dir+":"+rest, ":")
}
