package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const configName = "truegreen.json"

// manifests mark the top of a project that has neither a repository nor a truegreen.json.
var manifests = []string{
	"go.work", "go.mod", "package.json", "pyproject.toml", "setup.py", "setup.cfg",
	"pom.xml", "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts", "Cargo.toml",
}

// Project is the folder that Truegreen works on. Its paths are absolute and free of links.
type Project struct {
	// Root holds truegreen.json, or would. Paths in results are relative to it.
	Root string
	// Top is the top of the checkout, or Root where there is no repository.
	Top string
	// CommonDir is git's common directory, or "" where there is no repository.
	CommonDir string
}

// Find returns the project that a folder belongs to: the nearest folder with a
// truegreen.json, else the top of the checkout, else the nearest with a manifest.
func Find(ctx context.Context, dir string) (Project, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Project{}, fmt.Errorf("cannot open the project's folder: %w", err)
	}
	out, err := Git{Dir: dir}.Line(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")
	if err == nil && strings.HasPrefix(out, "--path-format") { // It prints back an option that it does not know.
		return Project{}, errors.New("this git is older than 2.31, which Truegreen needs; see https://git-scm.com/downloads")
	}
	if top, common, ok := strings.Cut(out, "\n"); err == nil && ok {
		return Project{Root: nearest(dir, top, top, configName), Top: top, CommonDir: common}, nil
	}
	if err != nil && !errors.Is(err, exec.ErrNotFound) && !strings.Contains(err.Error(), "not a git repository") {
		return Project{}, err
	}
	root := nearest(dir, "", nearest(dir, "", dir, manifests...), configName)
	return Project{Root: root, Top: root}, nil
}

// nearest climbs from dir as far as limit for a folder that holds one of the names.
func nearest(dir, limit, fallback string, names ...string) string {
	for ; ; dir = filepath.Dir(dir) {
		if slices.ContainsFunc(names, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
			return dir
		}
		if dir == limit || dir == filepath.Dir(dir) {
			return fallback
		}
	}
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// HasRepository reports whether the project is in a git checkout.
func (p Project) HasRepository() bool { return p.CommonDir != "" }

// Git returns a runner at the top of the checkout.
func (p Project) Git() Git { return Git{Dir: p.Top} }

// Prefix is Root as seen from Top, slash-separated; "." if they are one.
func (p Project) Prefix() string {
	prefix, _ := filepath.Rel(p.Top, p.Root)
	return filepath.ToSlash(prefix)
}

// FromTop turns a path that is relative to Root into one that is relative to Top.
func (p Project) FromTop(file string) string { return path.Join(p.Prefix(), file) }

// FromRoot turns a path that is relative to Top into one that is relative to Root.
func (p Project) FromRoot(file string) string {
	relative, _ := filepath.Rel(p.Root, filepath.Join(p.Top, file))
	return filepath.ToSlash(relative)
}

// Relative returns a file's path from Root, and false if it lies outside.
func (p Project) Relative(file string) (string, bool) {
	file, _ = filepath.Abs(file)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(dir, filepath.Base(file))
	}
	relative, err := filepath.Rel(p.Root, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Commit returns the id of the commit that a revision names.
func (p Project) Commit(ctx context.Context, revision string) (string, error) {
	id, err := p.Git().Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil && ctx.Err() == nil {
		return "", fmt.Errorf("%q names no commit in this repository", revision)
	}
	return id, err
}

// TreeID returns the id of a commit's tree.
func (p Project) TreeID(ctx context.Context, commit string) (string, error) {
	return p.Git().Line(ctx, "rev-parse", "--verify", commit+"^{tree}")
}

// AtHead returns a Root-relative file as HEAD has it, or false if HEAD lacks it.
func (p Project) AtHead(ctx context.Context, file string) ([]byte, bool) {
	if !p.HasRepository() {
		return nil, false
	}
	// A partial clone would fetch a missing blob, with whatever command its settings name.
	offline := Git{Dir: p.Top, Env: []string{"GIT_ALLOW_PROTOCOL=none"}}
	content, err := offline.Output(ctx, "cat-file", "blob", "HEAD:"+p.FromTop(file))
	return content, err == nil
}
