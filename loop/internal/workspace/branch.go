package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/repo"
)

// SetBranch creates or moves a branch. It refuses to move one that is checked out.
func SetBranch(ctx context.Context, top, name, commit string) error {
	git := repo.Git{Dir: top, Env: identity(ctx, top)}
	ref, err := freeBranch(ctx, git, name)
	if err == nil {
		_, err = git.Output(ctx, "update-ref", "--no-deref", "-m", "truegreen", ref, commit+"^{commit}")
	}
	if err != nil {
		return cmp.Or(RoomForBranch(ctx, top, name), err)
	}
	return nil
}

// RoomForBranch says why git could not make a branch: one of the user's has the name of its folder.
func RoomForBranch(ctx context.Context, top, name string) error {
	for parent := range parents(name) {
		if _, absent := (repo.Git{Dir: top}).Output(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+parent); absent == nil {
			return fmt.Errorf("git cannot make the branch %s while you have one named %s; rename yours with `git branch -m %[2]s NAME`", name, parent)
		}
	}
	return nil
}

// DeleteBranch deletes a branch, if it exists. It refuses one that is checked out.
func DeleteBranch(ctx context.Context, top, name string) error {
	git := repo.Git{Dir: top}
	ref, err := freeBranch(ctx, git, name)
	if err == nil {
		_, err = git.Output(ctx, "update-ref", "--no-deref", "-d", ref)
	}
	return err
}

// freeBranch returns the ref of a branch that none of the user's worktrees is on.
func freeBranch(ctx context.Context, git repo.Git, name string) (string, error) {
	ref := "refs/heads/" + name
	if _, err := git.Output(ctx, "check-ref-format", ref); err != nil || strings.HasPrefix(name, "-") || name == "HEAD" {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%q is not a valid name for a branch", name))
	}
	out, err := git.Line(ctx, "worktree", "list", "--porcelain")
	slots, _ := slotsRoot()
	for worktree := range strings.SplitSeq(out, "\n\n") {
		lines := strings.Split(worktree, "\n")
		switch dir := strings.TrimPrefix(lines[0], "worktree "); {
		case slots != "" && within(slots, dir): // An agent may have checked the branch out, which the next Reset undoes.
		case slices.Contains(lines, "branch "+ref):
			return "", fmt.Errorf("the branch %s is checked out in %s; switch to another branch there first", name, dir)
		case slices.Contains(lines, "detached") && isUnderWay(ctx, dir, name):
			return "", fmt.Errorf("the branch %s is being rebased or bisected in %s; finish that first", name, dir)
		}
	}
	return ref, err
}

// isUnderWay reports whether a worktree has left a branch for a rebase or a bisection, and will come back to it.
func isUnderWay(ctx context.Context, worktree, branch string) bool {
	dir, err := gitPath(ctx, worktree, "--git-dir")
	return err == nil && slices.ContainsFunc([]string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"}, func(file string) bool {
		name, _ := os.ReadFile(filepath.Join(dir, file))
		return strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/") == branch
	})
}
