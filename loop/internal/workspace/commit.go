package workspace

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/proc"
	"truegreen/loop/repo"
)

const signingLimit = 15 * time.Second

// HookError is a hook's rejection of a commit.
type HookError struct {
	// Output is the end of what the hook printed, cleaned.
	Output string
	// OnBase is true if the hooks reject the parent's files too, so that the change is not to blame.
	OnBase bool
}

func (e *HookError) Error() string {
	if e.OnBase {
		return "a git hook rejects the commit, and the code as it was before too; make the hook pass first:\n" + e.Output
	}
	return "a git hook rejects the commit:\n" + e.Output
}

// Commit commits a tree as the user would, with their identity, signature and
// hooks. Hooks may rewrite files, so the commit's tree need not be the one given.
// The workspace is left as by a Reset to the commit. A rejection is a *HookError,
// after which the workspace must be Reset.
func (w *Workspace) Commit(ctx context.Context, tree, parent, message string) (string, error) {
	d, err := w.passHooks(ctx, draft{tree, parent, tidyMessage(message)})
	if rejection, ok := errors.AsType[*HookError](err); ok && parent != "" {
		rejection.OnBase, err = w.hooksRejectBase(ctx, draft{tree, parent, tidyMessage(message)})
		if err == nil {
			err = rejection
		}
	}
	if err != nil {
		w.base = nil
		return "", err
	}
	commit, err := w.sign(ctx, d)
	if err != nil {
		return "", err
	}
	return commit, w.Reset(ctx, commit)
}

// hooksRejectBase offers the hooks the change in reverse. An empty commit would
// not do, because many hooks look only at the files that are staged.
func (w *Workspace) hooksRejectBase(ctx context.Context, d draft) (bool, error) {
	w.logf("trying the hooks on the code as it was before")
	changed, err := commitUnsigned(ctx, w.checkout, d)
	if err != nil {
		return false, err
	}
	_, err = w.passHooks(ctx, draft{d.parent + "^{tree}", changed, d.message})
	if _, rejected := errors.AsType[*HookError](err); rejected {
		return true, nil
	}
	return false, err
}

// passHooks returns the draft as the hooks left it. If they rewrite files, they get a second try with those.
func (w *Workspace) passHooks(ctx context.Context, d draft) (draft, error) {
	for try := 1; ; try++ {
		hooks := w.findHooks(ctx)
		if !slices.ContainsFunc(commitHooks, hooks.has) {
			return d, nil
		}
		if err := w.stage(ctx, d); err != nil {
			return d, err
		}
		result, err := w.runHooks(ctx, hooks, d)
		if _, rejected := errors.AsType[*HookError](err); try == 2 || err != nil && !rejected {
			return result, err
		}
		files, captureErr := w.capture(ctx, false)
		if captureErr != nil {
			return d, captureErr
		}
		staged, treeErr := repo.Project{Top: w.checkout}.TreeID(ctx, w.base.commit)
		if treeErr != nil {
			return d, treeErr
		}
		if files == staged || err == nil && files == result.tree {
			return result, err
		}
		w.logf("a hook rewrote files; trying again with them")
		d.tree = files
	}
}

// stage makes the workspace look as a checkout does just before `git commit`.
func (w *Workspace) stage(ctx context.Context, d draft) error {
	provisional, err := commitUnsigned(ctx, w.checkout, d)
	if err != nil {
		return err
	}
	if err := w.Reset(ctx, provisional); err != nil || d.parent == "" {
		return err
	}
	_, err = w.git(w.ownIndex()).Output(ctx, "update-ref", "--no-deref", "HEAD", d.parent)
	return err
}

// sign makes the commit, signed if the user signs theirs and that takes no prompt.
func (w *Workspace) sign(ctx context.Context, d draft) (string, error) {
	if wanted, _ := (repo.Git{Dir: w.checkout}).Line(ctx, "config", "--type=bool", "commit.gpgSign"); wanted == "true" {
		var commit bytes.Buffer
		var complaint tail
		exit, err := proc.Run(ctx, proc.Command{
			Argv: append([]string{"git"}, d.arguments("--gpg-sign")...), Dir: w.checkout,
			Env:   append(identity(ctx, w.checkout), "GPG_TTY", "DISPLAY", "WAYLAND_DISPLAY", "SSH_ASKPASS_REQUIRE=never"),
			Stdin: strings.NewReader(d.message), Output: &commit, Stderr: &complaint, Timeout: signingLimit,
		})
		if err != nil || exit == (proc.Exit{}) {
			return strings.TrimSpace(commit.String()), err
		}
		w.logf("the commit is unsigned, because signing failed or waited for a prompt: %s", &complaint)
	}
	return commitUnsigned(ctx, w.checkout, d)
}
