package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"truegreen/internal/lazyregexp"
)

// upward finds a file in the suite's folder or above it, as Node and package managers do.
func (s *jsSuite) upward(name string) string {
	for dir := s.folder(); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// binPath lists the folders of installed programs, each followed by a colon.
func (s *jsSuite) binPath() string {
	folders := ""
	for dir := s.folder(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		bin := filepath.Join(dir, "node_modules", ".bin")
		if _, err := os.Stat(bin); err == nil {
			folders += bin + ":"
		}
	}
	return folders
}

// packageManager names the one that the nearest manifest or lock file does.
func (s *jsSuite) packageManager() string {
	for dir := s.Dir; ; dir = path.Dir(dir) {
		name, _, _ := strings.Cut(jsManifest(s.read(path.Join(dir, "package.json"))).Get("packageManager").String(), "@")
		switch {
		case name == "npm" || name == "pnpm" || name == "yarn":
			return name
		case s.has(path.Join(dir, "pnpm-lock.yaml")) || s.has(path.Join(dir, "pnpm-workspace.yaml")):
			return "pnpm"
		case s.has(path.Join(dir, "package-lock.json")):
			return "npm"
		case s.has(path.Join(dir, "yarn.lock")):
			return "yarn"
		case dir == ".":
			return "npm"
		}
	}
}

func (s *jsSuite) plugAndPlay() bool { return s.upward(".pnp.cjs") != "" }

func (s *jsSuite) notInstalled(what string) string {
	return fmt.Sprintf("%s is not installed. Run `%s install` in %s", what, s.packageManager(), s.usersFolder())
}

var npmScriptShell = lazyregexp.New(`(?m)^\s*script-shell\s*=\s*"?([^"\r\n]+)`)

// command returns the shell line that runs the tests, and the variables that keep it from installing anything.
func (s *jsSuite) command() (line string, env []string, err error) {
	manager := s.packageManager()
	env = []string{"npm_config_yes=false", "npm_config_update_notifier=false", "COREPACK_ENABLE_NETWORK=0", "COREPACK_ENABLE_AUTO_PIN=0"}
	if manager == "pnpm" {
		env = append(env, "npm_config_verify_deps_before_run=false", "pnpm_config_verify_deps_before_run=false", "npm_config_manage_package_manager_versions=false")
	}
	if npmrc, _ := os.ReadFile(s.upward(".npmrc")); npmScriptShell.Match(npmrc) {
		env = append(env, "TRUEGREEN_SHELL="+strings.TrimSpace(string(npmScriptShell.FindSubmatch(npmrc)[1])))
	}
	program := cmp.Or(s.call.program, s.runner.name)
	switch {
	case s.Run != "":
		return s.Run, env, nil
	case s.findProgram("node") == "":
		return "", nil, errors.New("node is not on PATH. Install Node.js from https://nodejs.org")
	case s.findProgram(program) == "" && s.upward("node_modules/.bin/"+program) == "" && !s.plugAndPlay():
		return "", nil, errors.New(s.notInstalled(program))
	case s.script == "" || len(s.calls) > 0 && s.call.runner == "":
		return s.callWithoutPaths(), env, nil
	case s.findProgram(manager) == "":
		return "", nil, fmt.Errorf("the project uses %s, which is not on PATH. Install it, for example with `corepack enable`", manager)
	}
	return Quote(manager, "run", s.script), env, nil
}

var (
	jsMissingPackage = lazyregexp.New(`(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)|Preset|Module|Test environment) ['"]?((?:@[\w.-]+/)?\w[\w.-]*)`)
	jsNeverInstalled = lazyregexp.New(`Network access disabled by the environment|npx canceled due to missing packages|Couldn't find the node_modules state file`)
)

// obstacle finds a package that the manifest names, that could not be loaded and that is not there.
func (s *jsSuite) obstacle(text string) string {
	if jsNeverInstalled.MatchString(text) {
		return s.notInstalled("a program that the test command needs")
	}
	for _, match := range jsMissingPackage.FindAllStringSubmatch(text, 8) {
		if s.depends(match[1]) && s.upward("node_modules/"+match[1]) == "" && !s.plugAndPlay() {
			return s.notInstalled("the package " + match[1])
		}
	}
	return ""
}
