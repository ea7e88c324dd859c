package workspace

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"truegreen/loop/repo"
)

const (
	modeFile      = "100644"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// entry is a file of a git tree.
type entry struct {
	Mode, Object string
	// Module is the path of the submodule that holds the file, if one does.
	Module string
}

// listing is a commit, with the commits of its submodules.
type listing struct {
	commit string
	files  map[string]entry
	// paths lists the keys of files, which is quicker to pass over.
	paths []string
	// folders includes those of submodules.
	folders map[string]bool
	// submodules are those that the user has checked out, outermost first.
	submodules []submodule
	// boundaries holds the path of every submodule.
	boundaries map[string]bool
}

type submodule struct{ path, commit string }

func list(ctx context.Context, checkout, revision string) (*listing, error) {
	commit, err := repo.Project{Top: checkout}.Commit(ctx, revision)
	if err != nil {
		return nil, fmt.Errorf("cannot fill a workspace from %s: %w", checkout, err)
	}
	l := &listing{commit: commit, files: map[string]entry{}, folders: map[string]bool{}, boundaries: map[string]bool{}}
	return l, l.add(ctx, checkout, submodule{commit: commit})
}

func (l *listing) add(ctx context.Context, checkout string, module submodule) error {
	files, err := repo.Git{Dir: filepath.Join(checkout, module.path)}.TreeFiles(ctx, module.commit)
	if err != nil && module.path != "" {
		return fmt.Errorf("the submodule %s lacks the commit %.12s; run `git fetch` in it: %w", module.path, module.commit, err)
	}
	for _, f := range files {
		name, e := f.Path, entry{f.Mode, f.Object, module.path}
		if !filepath.IsLocal(name) || hasFolder(name, ".git") {
			return fmt.Errorf("the commit %.12s holds the unsafe path %q, and cannot be checked out", module.commit, name)
		}
		file := path.Join(module.path, name)
		addParents(l.folders, file)
		if e.Mode != modeSubmodule {
			l.files[file], l.paths = e, append(l.paths, file)
			continue
		}
		l.folders[file], l.boundaries[file] = true, true
		if inner := (submodule{file, e.Object}); exists(filepath.Join(checkout, file, ".git")) {
			l.submodules = append(l.submodules, inner)
			if err := l.add(ctx, checkout, inner); err != nil {
				return err
			}
		}
	}
	return err
}

func (l *listing) has(file string) bool {
	_, ok := l.files[file]
	return ok
}

// named returns the files whose names match a pattern.
func (l *listing) named(pattern string) []string {
	var files []string
	// Looking for the pattern's plain part is far quicker than matching, and rules out nearly all.
	plain := strings.Trim(pattern, "*")
	if end := strings.IndexAny(plain, `*?[\`); end >= 0 {
		plain = plain[:end]
	}
	for _, file := range l.paths {
		if strings.Contains(file, plain) && matchesAny([]string{pattern}, path.Base(file)) {
			files = append(files, file)
		}
	}
	return files
}

func (l *listing) holds(pattern string) bool { return len(l.named(pattern)) > 0 }

// displaces reports whether the commit leaves no room for another file, or folder, at this path.
func (l *listing) displaces(file string, folder bool) bool {
	for parent := range parents(file) {
		if l.has(parent) {
			return true
		}
	}
	return l.has(file) || l.folders[file] && !folder
}

// isBuildCache reports whether a folder is the cache of a tool that notices
// every rewritten source. Maven's target and Python's bytecode are not: both
// can outlive the source that they came from.
func (l *listing) isBuildCache(dir string) bool {
	beside := func(name string) bool { return l.has(path.Join(path.Dir(dir), name)) }
	switch path.Base(dir) {
	case "target":
		return beside("Cargo.toml") && !beside("pom.xml") && !l.folders[dir] && !l.has(dir)
	case ".gradle":
		return (beside("settings.gradle") || beside("settings.gradle.kts")) && !l.folders[dir] && !l.has(dir)
	}
	return false
}
