package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"truegreen/loop/repo"
)

// FileChange is one edit to a git tree.
type FileChange struct {
	// Path is a slash path from the top of the repository.
	Path string
	// Content is stored as it is, without git's filters. If it is nil and the
	// file is not Deleted, the file is taken whole from ModeFrom.
	Content []byte
	Deleted bool
	// ModeFrom is a tree-ish whose mode for Path is used. Without one the mode is the edited tree's, or 100644.
	ModeFrom string
}

// EditTree returns a tree with the changes made to it.
func EditTree(ctx context.Context, top, tree string, changes []FileChange) (string, error) {
	dir, remove, err := scratch()
	if err != nil {
		return "", err
	}
	defer remove()
	git := repo.Git{Dir: top, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}}
	if _, err := git.Output(ctx, withSettings(nil, "read-tree", "--end-of-options", tree)...); err != nil {
		return "", err
	}
	trees := map[string]map[string]entry{"": nil}
	var lines []string
	for _, change := range changes {
		for _, treeish := range []string{tree, change.ModeFrom} {
			if _, read := trees[treeish]; !read {
				if trees[treeish], err = readTree(ctx, git, treeish); err != nil {
					return "", err
				}
			}
		}
		line, err := change.indexLine(ctx, git, trees[tree][change.Path], trees[change.ModeFrom][change.Path])
		if err != nil {
			return "", err
		}
		lines = append(lines, line)
	}
	if err := setEntries(ctx, git, lines); err != nil {
		return "", err
	}
	return git.Line(ctx, withSettings(nil, "write-tree")...)
}

func (c FileChange) indexLine(ctx context.Context, git repo.Git, current, model entry) (string, error) {
	// Git would pass over such a path with no more than a warning.
	if !filepath.IsLocal(c.Path) || c.Path != path.Clean(c.Path) || c.Path == "." || hasFolder(strings.ToLower(c.Path), ".git") || strings.ContainsRune(c.Path, 0) {
		return "", fmt.Errorf("%q is not a path inside the repository", c.Path)
	}
	e := cmp.Or(model, current, entry{Mode: modeFile})
	if c.Content == nil && !c.Deleted && c.ModeFrom != "" {
		if model == (entry{}) {
			return "", fmt.Errorf("cannot take %s from %s, which has no such file", c.Path, c.ModeFrom)
		}
		return e.Mode + " " + e.Object + "\t" + c.Path, nil
	}
	if c.Deleted {
		e.Mode = "0"
	}
	var err error
	if !c.Deleted || e.Object == "" { // Even a removal has to name some object.
		git.Stdin = bytes.NewReader(c.Content)
		e.Object, err = git.Line(ctx, "hash-object", "-w", "--no-filters", "--stdin")
	}
	return e.Mode + " " + e.Object + "\t" + c.Path, err
}

func readTree(ctx context.Context, git repo.Git, treeish string) (map[string]entry, error) {
	files, err := git.TreeFiles(ctx, treeish)
	entries := make(map[string]entry, len(files))
	for _, file := range files {
		entries[file.Path] = entry{Mode: file.Mode, Object: file.Object}
	}
	return entries, err
}
