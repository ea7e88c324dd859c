package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"

	"truegreen/loop/repo"
)

var errNotReset = errors.New("the workspace has not been reset to a commit")

// ErrRemoved says that something deleted a workspace under its run.
var ErrRemoved = errors.New("was removed while in use; run again")

// Capture returns the worktree's files, as they now are, as a git tree. It
// trusts neither the worktree's index nor its HEAD, and discards both. Ignored
// files, dependencies, carried files and litter are left out, and so are
// changes inside submodules. The files of the commit stay tracked.
func (w *Workspace) Capture(ctx context.Context) (string, error) {
	return w.capture(ctx, true)
}

func (w *Workspace) capture(ctx context.Context, withNewFiles bool) (string, error) {
	if w.base == nil {
		return "", errNotReset
	}
	if stampAt(w.top) != folderStamp {
		return "", fmt.Errorf("the workspace %s %w", w.top, ErrRemoved)
	}
	if err := errors.Join(makeFolder(w.top), w.attach(ctx, w.base.commit)); err != nil {
		return "", err
	}
	// A new index knows no file's times, so git reads each file that it is given.
	git := w.git(w.ownIndex())
	if _, err := git.Output(ctx, inCache("read-tree", w.base.commit)...); err != nil {
		return "", err
	}
	changed, deleted := w.changedFiles()
	if withNewFiles {
		added, err := w.newFiles(ctx, git)
		if err != nil {
			return "", err
		}
		changed = append(changed, added...)
	}
	if err := updateIndex(ctx, git, deleted, inCache("update-index", "--force-remove")); err != nil {
		return "", err
	}
	if err := updateIndex(ctx, git, changed, inCache("update-index", "--add", "--replace")); err != nil {
		return "", err
	}
	return git.Line(ctx, inCache("write-tree")...)
}

// changedFiles returns the files of the commit that were touched since Reset.
func (w *Workspace) changedFiles() (changed, deleted []string) {
	present := make(map[string]stamp, len(w.base.files))
	walk(w.top, "", func(file string, at stamp) bool {
		if present[file] = at; at != folderStamp {
			return false
		}
		openUp(w.path(file))
		return w.base.folders[file] // Dependencies and build output hold no file of the commit.
	})
	var leftOut []string
	for file, e := range w.base.files {
		now, before := present[file], w.state.files.get(file)
		switch {
		case now == before.Stamp:
		case e.Module != "":
			leftOut = append(leftOut, file)
		case !now.isContent():
			deleted = append(deleted, file)
		case before.Link == "" || before.Link != readLink(w.path(file)):
			changed = append(changed, file)
		}
	}
	w.warnAbout(leftOut, "The change to %s is inside a submodule, and was left out. Run Truegreen in that submodule to fix it there.")
	return changed, deleted
}

func readLink(file string) string {
	target, _ := os.Readlink(file)
	return target
}

// newFiles returns the files that were added, and that neither today's ignore rules nor the commit's exclude.
func (w *Workspace) newFiles(ctx context.Context, git repo.Git) ([]string, error) {
	files, err := git.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return w.state.files.has(file) || w.supply.covers(file)
	})
	if len(files) == 0 {
		return nil, nil
	}
	ignored, err := w.ignoredByBase(ctx, git, files)
	slices.Sort(ignored)
	return slices.DeleteFunc(files, func(file string) bool {
		_, found := slices.BinarySearch(ignored, file)
		return found
	}), err
}

// ignoredByBase asks git in a folder that holds nothing but the commit's .gitignore files.
func (w *Workspace) ignoredByBase(ctx context.Context, git repo.Git, files []string) ([]string, error) {
	dir, remove, err := scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	git.Dir, git.Env = dir, append(slices.Clone(git.Env), "GIT_WORK_TREE="+dir)
	var rules, queries []string
	for file, e := range w.base.files {
		if path.Base(file) == ".gitignore" && e.Module == "" {
			rules = append(rules, file)
		}
	}
	if err := updateIndex(ctx, git, rules, inCache("checkout-index")); err != nil {
		return nil, err
	}
	// A name that starts with a colon would be read as a pathspec's magic.
	for _, file := range files {
		queries = append(queries, "./"+file)
	}
	git.Stdin = nulSeparated(queries)
	ignored, err := git.List(ctx, "check-ignore", "--no-index", "-z", "--stdin")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, nil
	}
	for i, file := range ignored {
		ignored[i] = path.Clean(file)
	}
	return ignored, err
}
