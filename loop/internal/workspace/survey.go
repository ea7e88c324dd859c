package workspace

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/repo"
)

// dependencyNames are the files and folders that are copied from the user's checkout when git does not have them.
var dependencyNames = []string{
	"node_modules", "bower_components", ".yarn", ".pnp.*", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock",
	"pnpm-lock.yaml", "bun.lock", "bun.lockb",
	"vendor", "go.work", "go.work.sum", "go.sum",
	"*.egg-info", "__pypackages__", "_version.py", ".python-version", "poetry.lock", "uv.lock", "pdm.lock", "Pipfile.lock",
	"Cargo.lock", "Gemfile.lock", "composer.lock", "gradle.lockfile",
}

// dependencyPlaces are dependencies that are found inside other ignored folders.
var dependencyPlaces = map[string][]string{
	// The links that a strict editable install of a Python package is made of.
	"build": {"__editable__.*"},
	// The wrappers of Gradle and Maven, which a rule against *.jar often catches.
	"wrapper": {"*-wrapper.jar"},
	// The scripts through which git calls Husky's hooks.
	".husky": {"_"},
}

// environmentHomes are folders that tools keep virtual environments in.
var environmentHomes = []string{".venvs", "venvs", ".direnv", ".envs", "envs"}

// survey is the user's checkout, divided into the project's own files and the rest.
type survey struct {
	top string
	// own holds the files that a snapshot would take, and their folders.
	own map[string]bool
	// extras are the other entries of those folders: ignored files, dependencies and litter.
	extras []string
}

func surveyCheckout(ctx context.Context, top string) (survey, error) {
	files, err := repo.CheckoutFiles(ctx, top)
	if err != nil {
		return survey{}, fmt.Errorf("cannot list the files of %s: %w", top, err)
	}
	s := survey{top: top, own: map[string]bool{".": true}}
	folders := map[string]bool{".": true}
	for _, file := range files {
		s.own[file] = true
		addParents(folders, file)
	}
	for folder := range folders {
		s.own[folder] = true
	}
	for folder := range folders {
		for _, file := range s.entries(folder) {
			if !s.own[file] && path.Base(file) != ".git" {
				s.extras = append(s.extras, file)
			}
		}
	}
	slices.Sort(s.extras)
	return s, nil
}

func (s survey) entries(folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.top, folder))
	var files []string
	for _, entry := range entries {
		files = append(files, path.Join(folder, entry.Name()))
	}
	return files
}

// dependencies returns the extras, or the parts of them, that tests are likely to need.
func (s survey) dependencies() []string {
	var found []string
	for _, extra := range s.extras {
		if s.isDependency(extra) {
			found = append(found, extra)
		} else if name := path.Base(extra); dependencyPlaces[name] != nil || slices.Contains(environmentHomes, name) {
			found = append(found, slices.DeleteFunc(s.entries(extra), func(file string) bool {
				return !isPlacedDependency(file) && !isEnvironment(filepath.Join(s.top, file))
			})...)
		}
	}
	return found
}

// isDependency also holds inside a folder of dependencies that is partly tracked.
func (s survey) isDependency(file string) bool {
	if isVolatile(file) {
		return false
	}
	for _, candidate := range append([]string{file}, slices.Collect(parents(file))...) {
		name := path.Base(candidate)
		// A tracked vendor folder is product code, whose ignored files are like any others.
		named := matchesAny(dependencyNames, name) && (candidate == file || name != "vendor")
		if named || isPlacedDependency(candidate) || isEnvironment(filepath.Join(s.top, candidate)) {
			return true
		}
	}
	return false
}

func isPlacedDependency(file string) bool {
	return matchesAny(dependencyPlaces[path.Base(path.Dir(file))], path.Base(file))
}

func isEnvironment(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

// isVolatile reports whether a path is in a cache that tools keep among the
// dependencies, which holds the project's own code or the checkout's path.
func isVolatile(file string) bool {
	rooted := "/" + file
	for _, cache := range []string{"/node_modules/.cache", "/node_modules/.vite", "/node_modules/.tmp", "/site-packages/__pycache__"} {
		if strings.Contains(rooted, cache) {
			return true
		}
	}
	return false
}

func isBytecode(file string) bool {
	return hasFolder(file, "__pycache__")
}
