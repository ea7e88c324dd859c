package suite

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"

	"github.com/pelletier/go-toml/v2"
)

// findInterpreter prefers the project's own environment to an active one, and that to PATH.
func (s *pythonSuite) findInterpreter() {
	inProject := func(root string) (found []string) {
		for dir := s.Dir; root != ""; dir = path.Dir(dir) {
			for _, name := range []string{".venv", "venv", "env", ".env"} {
				found = append(found, filepath.Join(root, dir, name))
			}
			if dir == "." {
				break
			}
		}
		return found
	}
	named := []string{s.Env["VIRTUAL_ENV"], s.variable("UV_PROJECT_ENVIRONMENT")}
	for _, folder := range slices.Concat(named, inProject(s.Root), inProject(s.Origin), s.poetryEnvironments(), []string{s.variable("VIRTUAL_ENV")}) {
		if folder != "" && !filepath.IsAbs(folder) {
			folder = filepath.Join(s.folder(), folder)
		}
		if python := filepath.Join(folder, "bin", "python"); folder != "" && s.findProgram(python) != "" {
			s.environment, s.python = folder, python
			return
		}
	}
	for _, name := range []string{"python3", "python"} {
		if s.python == "" && s.findProgram(name) != "" {
			s.python = name
		}
	}
}

// poetryEnvironments lists those that Poetry keeps for the user's checkout. It names them by a hash of that path.
func (s *pythonSuite) poetryEnvironments() []string {
	if !s.has(s.in("pyproject.toml")) {
		return nil
	}
	sum := sha256.Sum256([]byte(realPath(s.usersFolder())))
	hash, home := base64.URLEncoding.EncodeToString(sum[:])[:8], s.poetryHome()
	var chosen map[string]struct{ Minor string }
	content, _ := os.ReadFile(filepath.Join(home, "envs.toml"))
	_ = toml.Unmarshal(content, &chosen) // Without it, any of the project's environments will do.
	var found []string
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if project, minor, ok := strings.Cut(entry.Name(), "-"+hash+"-py"); ok && cmp.Or(chosen[project+"-"+hash].Minor, minor) == minor {
			found = append(found, filepath.Join(home, entry.Name()))
		}
	}
	return found
}

func (s *pythonSuite) poetryHome() string {
	userCache, _ := os.UserCacheDir()
	userConfig, _ := os.UserConfigDir()
	var settings struct {
		CacheDir    string `toml:"cache-dir"`
		Virtualenvs struct{ Path string }
	}
	for _, file := range []string{filepath.Join(cmp.Or(s.variable("POETRY_CONFIG_DIR"), userConfig+"/pypoetry"), "config.toml"), s.abs(s.in("poetry.toml"))} {
		content, _ := os.ReadFile(file)
		_ = toml.Unmarshal(content, &settings) // Poetry's defaults then hold.
	}
	cache := cmp.Or(s.variable("POETRY_CACHE_DIR"), settings.CacheDir, userCache+"/pypoetry")
	return strings.ReplaceAll(cmp.Or(s.variable("POETRY_VIRTUALENVS_PATH"), settings.Virtualenvs.Path, "{cache-dir}/virtualenvs"), "{cache-dir}", cache)
}

var pythonManagedRun = lazyregexp.New(`\b(uv|poetry) run\b`)

func (s *pythonSuite) ready() error {
	switch {
	case s.environment == "" && pythonManagedRun.MatchString(s.Run):
		return errors.New("the project has no Python environment yet. " + s.installAdvice("its packages"))
	case s.python == "" && s.Run == "":
		return errors.New("python3 is not on PATH. Install Python, or make a virtual environment in .venv")
	}
	return nil
}

func (s *pythonSuite) installAdvice(what string) string {
	switch {
	case s.has(s.in("uv.lock")) || s.has("uv.lock") || strings.Contains(s.Run, "uv run"):
		return "Run `uv sync` in " + s.usersFolder()
	case s.has(s.in("poetry.lock")) || strings.Contains(s.Run, "poetry run"):
		return "Run `poetry install` in " + s.usersFolder()
	}
	return fmt.Sprintf("Install %s with `%s -m pip install`, or make a virtual environment in .venv", what, cmp.Or(s.python, "python3"))
}

// variables keep uv and Poetry from making or changing an environment.
func (s *pythonSuite) variables() []string {
	env := []string{"PYTHONUNBUFFERED=1", "UV_NO_SYNC=1", "UV_PYTHON_DOWNLOADS=never", "POETRY_VIRTUALENVS_CREATE=false"}
	if s.environment != "" {
		env = append(env, "VIRTUAL_ENV="+s.environment, "UV_PROJECT_ENVIRONMENT="+s.environment)
	}
	return env
}

// searchPaths is the shell line that extends PATH and PYTHONPATH. Only the shell sees what the caller put in them.
func (s *pythonSuite) searchPaths() string {
	programs, modules := "", ""
	if s.environment != "" {
		programs = Quote(filepath.Join(s.environment, "bin") + ":")
	}
	if source := s.sourceFolder(); source != "" {
		modules = Quote(":" + s.abs(source))
	}
	return `export PATH="$TRUEGREEN_HOOKS/bin:"` + programs + `"$PATH" PYTHONPATH="$TRUEGREEN_HOOKS${PYTHONPATH:+:$PYTHONPATH}"` + modules
}

// sourceFolder returns the src folder of a pure Python project, which must win over an installed copy of it.
func (s *pythonSuite) sourceFolder() string {
	if s.source == nil {
		files := s.under(s.in("src"))
		has := func(extensions ...string) bool {
			return slices.ContainsFunc(files, func(file string) bool { return slices.Contains(extensions, path.Ext(file)) })
		}
		s.source = new(string)
		if has(".py") && !has(".c", ".cpp", ".pyx", ".rs") && !s.has(s.in("src/__init__.py")) {
			*s.source = s.in("src")
		}
	}
	return *s.source
}

var (
	pythonMissingModule = lazyregexp.New(`No module named '?(\w+)(?:'|\s|$)`)
	pytestMissingPlugin = lazyregexp.New(`unrecognized arguments: .*|Missing required plugins: .*`)
	// pythonDistributions names the packages whose modules are called something else.
	pythonDistributions = map[string]string{"yaml": "pyyaml", "PIL": "pillow", "bs4": "beautifulsoup4", "sklearn": "scikit-learn", "attr": "attrs", "cv2": "opencv", "jwt": "pyjwt"}
)

// obstacle finds a missing module that the project says it needs, and that is not one of its own.
func (s *pythonSuite) obstacle(text string) string {
	if plugin := pytestMissingPlugin.FindString(text); plugin != "" && strings.Contains(text, "rootdir: ") || strings.HasPrefix(plugin, "Missing") {
		return fmt.Sprintf("pytest lacks a plugin that the project uses (%s). %s", plugin, s.installAdvice("it"))
	}
	for _, match := range pythonMissingModule.FindAllStringSubmatch(text, 8) {
		module := match[1]
		name := strings.ReplaceAll(cmp.Or(pythonDistributions[module], module), "_", "[-_]")
		required := lazyregexp.New(`(?im)(^\s*|["']|python-)` + name + `\s*($|["'\[<>=~!;-])`).MatchString(pythonRequirements(s.Site))
		own := slices.ContainsFunc(s.Files, func(file string) bool {
			return strings.HasSuffix(file, ".py") && (stemOf(file) == module || strings.Contains("/"+file, "/"+module+"/"))
		})
		if module == "pytest" || required && !own {
			return fmt.Sprintf("the Python module %s is not installed. %s", module, s.installAdvice("it"))
		}
	}
	return ""
}
