package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"truegreen/loop/repo"
)

const (
	snapshotMessage = "Save uncommitted work\n\nThese are the changes that were in the checkout when Truegreen started.\n"
	// snapshotCommitter marks a snapshot. A commit that the user makes of one can keep its message and author, but not this.
	snapshotCommitter = "Truegreen snapshot"
)

// Snapshot returns a commit of HEAD plus all saved, uncommitted work, or HEAD
// itself if there is none. It touches no file, index, stash or ref. Work inside
// a submodule becomes a commit in that submodule.
func Snapshot(ctx context.Context, top string) (string, error) {
	top, err := realPath(top)
	if err != nil {
		return "", err
	}
	index, err := gitPath(ctx, top, "--git-path", "index")
	if err != nil {
		return "", fmt.Errorf("cannot read %s as a git repository; if it is none, run `git init`: %w", top, err)
	}
	// Before the first commit there is no HEAD.
	head, _ := repo.Project{Top: top}.Commit(ctx, "HEAD")
	tree, err := snapshotTree(ctx, top, index, head)
	if err != nil {
		return "", fmt.Errorf("cannot take a snapshot of %s: %w", top, err)
	}
	if isTreeOf(ctx, top, head, tree) {
		return head, nil
	}
	return commitSnapshot(ctx, top, head, tree)
}

func isTreeOf(ctx context.Context, top, commit, tree string) bool {
	own, err := repo.Project{Top: top}.TreeID(ctx, commit)
	return commit != "" && err == nil && own == tree
}

func commitSnapshot(ctx context.Context, top, head, tree string) (string, error) {
	return commitUnsigned(ctx, top, draft{tree, head, snapshotMessage}, "GIT_COMMITTER_NAME="+snapshotCommitter)
}

func snapshotTree(ctx context.Context, top, userIndex, head string, env ...string) (string, error) {
	dir, remove, err := scratch()
	if err != nil {
		return "", err
	}
	defer remove()
	index := filepath.Join(dir, "index")
	git := repo.Git{Dir: top, Env: append([]string{"GIT_INDEX_FILE=" + index}, env...)}
	if err = copyIndex(userIndex, index); errors.Is(err, fs.ErrNotExist) {
		if err = nil; head != "" {
			_, err = git.Output(ctx, withSettings(nil, "read-tree", head)...)
		}
	}
	if err != nil {
		return "", err
	}
	submodules, err := revealEdits(ctx, git)
	if err != nil {
		return "", err
	}
	if _, err := git.Output(ctx, withSettings(nil, "add", "--update")...); err != nil {
		return "", err
	}
	untracked, err := git.Untracked(ctx)
	if err != nil {
		return "", err
	}
	// With --remove, an editor's temporary file may vanish meanwhile.
	if err := updateIndex(ctx, git, untracked, withSettings(nil, "update-index", "--add", "--remove", "--replace")); err != nil {
		return "", err
	}
	if err := snapshotSubmodules(ctx, git, submodules); err != nil {
		return "", err
	}
	return git.Line(ctx, withSettings(nil, "write-tree")...)
}

// revealEdits clears the marks that keep git from looking at a file, except on
// those that a sparse checkout leaves out. It returns the submodules that it met.
func revealEdits(ctx context.Context, git repo.Git) (submodules []string, err error) {
	lines, err := git.List(ctx, withSettings(nil, "ls-files", "-z", "-v", "--stage")...)
	if err != nil {
		return nil, err
	}
	var assumed, skipped []string
	for _, line := range lines {
		head, file, _ := strings.Cut(line, "\t")
		tag, mode, _ := strings.Cut(head, " ")
		if tag == "h" || tag == "s" {
			assumed = append(assumed, file)
		}
		if strings.EqualFold(tag, "s") && exists(filepath.Join(git.Dir, file)) {
			skipped = append(skipped, file)
		}
		if strings.HasPrefix(mode, modeSubmodule) && exists(filepath.Join(git.Dir, file, ".git")) {
			submodules = append(submodules, file)
		}
	}
	return submodules, errors.Join(
		updateIndex(ctx, git, assumed, withSettings(nil, "update-index", "--no-assume-unchanged")),
		updateIndex(ctx, git, skipped, withSettings(nil, "update-index", "--no-skip-worktree")),
	)
}

func snapshotSubmodules(ctx context.Context, git repo.Git, submodules []string) error {
	var entries []string
	for _, module := range submodules {
		commit, err := Snapshot(ctx, filepath.Join(git.Dir, module))
		if err != nil {
			return err
		}
		entries = append(entries, modeSubmodule+" "+commit+"\t"+module)
	}
	return setEntries(ctx, git, entries)
}

// Committed returns what the user had committed when a snapshot was taken, or "" if nothing.
func Committed(ctx context.Context, top, snapshot string) string {
	line, _ := repo.Git{Dir: top}.Line(ctx, "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%P:%cn", snapshot, "--")
	if parent, committer, _ := strings.Cut(line, ":"); committer == snapshotCommitter {
		return parent
	}
	return snapshot
}
