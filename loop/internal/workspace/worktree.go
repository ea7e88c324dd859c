package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"truegreen/loop/repo"
)

// admin is the worktree's folder in the user's git directory.
func (w *Workspace) admin() string { return adminFolder(w.common, w.slot.dir, w.options.Role) }

func adminFolder(common, slot, role string) string {
	return filepath.Join(common, "worktrees", "truegreen-"+digest(slot)[:8]+"-"+role)
}

// ownIndex is the index that the worktree has for its agents, hooks and tests.
func (w *Workspace) ownIndex() string { return filepath.Join(w.admin(), "index") }

// git runs in the worktree with the given index, and does not rely on its .git file.
func (w *Workspace) git(index string) repo.Git {
	return repo.Git{Dir: w.top, Env: []string{"GIT_DIR=" + w.admin(), "GIT_WORK_TREE=" + w.top, "GIT_INDEX_FILE=" + index}}
}

// attach makes the folder a worktree that is detached at commit, with no index,
// settings or half-done merge of its own. It touches none of the files.
func (w *Workspace) attach(ctx context.Context, commit string) error {
	admin := w.admin()
	commondir, _ := os.ReadFile(filepath.Join(admin, "commondir"))
	if strings.TrimSpace(string(commondir)) != "../.." || stampAt(admin) != folderStamp || w.usesReftable() {
		if err := w.register(ctx, commit); err != nil {
			return fmt.Errorf("cannot add a worktree to %s: %w", w.common, err)
		}
	}
	err := errors.Join(
		makeFolder(admin),
		replaceFile(filepath.Join(admin, "gitdir"), []byte(w.path(".git")+"\n")),
		replaceFile(w.path(".git"), []byte("gitdir: "+admin+"\n")),
	)
	if err != nil || w.usesReftable() {
		return err
	}
	return errors.Join(emptyExcept(admin, "commondir", "gitdir", "HEAD"), replaceFile(filepath.Join(admin, "HEAD"), []byte(commit+"\n")))
}

// usesReftable reports whether HEAD is kept in a form that only git should write.
func (w *Workspace) usesReftable() bool {
	return exists(filepath.Join(w.common, "reftable"))
}

// register has git add an empty worktree elsewhere, since it refuses a folder that holds files.
func (w *Workspace) register(ctx context.Context, commit string) error {
	// Git fails if it meets another worktree that is half made.
	lock := flock.New(filepath.Join(w.slot.root(), "worktrees.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	empty := w.slot.path(filepath.Base(w.admin()))
	if err := errors.Join(removeAll(w.admin()), removeAll(empty)); err != nil {
		return err
	}
	// Relative paths would add an extension to the user's repository, which older gits then refuse to open.
	args := withSettings([]string{"worktree.useRelativePaths=false"}, "worktree", "add", "--quiet", "--force", "--detach", "--no-checkout", empty, commit)
	_, err := repo.Git{Dir: w.checkout}.Output(ctx, args...)
	return errors.Join(err, removeAll(empty))
}

// checkOut writes the commit's files that are missing. It keeps an index of its
// own, and gives the worktree a copy to do with as it likes.
func (w *Workspace) checkOut(ctx context.Context, l *listing) error {
	index := w.slot.path(indexFile)
	if stampAt(index) != w.state.Index {
		_ = removeAll(index) // Git reports what is left in the way.
	}
	_ = removeAll(index + ".lock")
	if _, err := w.git(index).Output(ctx, inCache("read-tree", "--reset", "-u", l.commit)...); err != nil {
		return fmt.Errorf("cannot check out %.12s in the workspace: %w", l.commit, err)
	}
	w.state.Index = stampAt(index)
	for _, module := range l.submodules {
		if err := w.checkOutSubmodule(ctx, module); err != nil {
			return fmt.Errorf("cannot check out the submodule %s in the workspace: %w", module.path, err)
		}
	}
	return copyIndex(index, w.ownIndex())
}

// checkOutSubmodule makes a repository that borrows the objects of the user's
// submodule, so that nothing is fetched and nothing is written there.
func (w *Workspace) checkOutSubmodule(ctx context.Context, module submodule) error {
	source, err := gitPath(ctx, filepath.Join(w.checkout, module.path), "--git-common-dir")
	if err != nil {
		return err
	}
	git := repo.Git{Dir: w.path(module.path)}
	gitDir := filepath.Join(git.Dir, ".git")
	format := "sha1"
	if len(module.commit) > 40 {
		format = "sha256"
	}
	if _, err := git.Output(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	err = replaceFile(filepath.Join(gitDir, "objects/info/alternates"), []byte(filepath.Join(source, "objects")+"\n"))
	if shallow, readErr := os.ReadFile(filepath.Join(source, "shallow")); readErr == nil {
		err = errors.Join(err, replaceFile(filepath.Join(gitDir, "shallow"), shallow))
	}
	if err != nil {
		return err
	}
	// Files that are already right keep their times, so that builds stay warm.
	for _, args := range [][]string{
		{"update-ref", "--no-deref", "HEAD", module.commit},
		{"read-tree", module.commit},
		{"update-index", "-q", "--ignore-missing", "--refresh"},
		{"read-tree", "--reset", "-u", module.commit},
	} {
		if _, err := git.Output(ctx, inCache(args...)...); err != nil {
			return err
		}
	}
	return nil
}
