package loop

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"truegreen/loop/internal/agent"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/result"
)

// preflight looks for what no agent could mend, before one is paid to try. The base's gate has already tried the services.
func (f *fixLoop) preflight(ctx context.Context) error {
	f.step("Checking the set-up, the formatter and the hooks")
	if err := workspace.RoomForBranch(ctx, f.Top, f.branch); err != nil {
		return err
	}
	if err := f.graderReady(ctx); err != nil {
		return err
	}
	if err := f.warm(ctx, agent.Models(f.agent)...); err != nil {
		return err
	}
	at, err := f.desk.checkOut(ctx, f.base)
	if err != nil {
		return err
	}
	if f.config.Workspace.Format != "" {
		err := f.runFormatter(ctx, f.base)
		if err != nil && (f.baseBuilds() && !f.redCommand() || f.blame(err.Error(), at.Files) == surroundings) {
			return errors.Join(formatterFault(err), ctx.Err())
		}
	}
	return f.tryHooks(ctx, at.Files)
}

// redCommand reports whether a plain command fails on the base, which may be for a syntax error.
func (f *fixLoop) redCommand() bool {
	return slices.ContainsFunc(f.evidence.Wanted, func(c result.Case) bool { return f.check(c.Check).Plain() })
}

// tryHooks commits one of the base's files as if it were new, since many hooks look only at what is staged.
func (f *fixLoop) tryHooks(ctx context.Context, files []string) error {
	sample := f.likelyEdit(files)
	if sample == "" {
		return nil
	}
	without, err := workspace.EditTree(ctx, f.Top, f.base, []workspace.FileChange{{Path: f.FromTop(sample), Deleted: true}})
	if err != nil {
		return err
	}
	parent, err := workspace.CommitTree(ctx, f.Top, without, f.base, "Try the hooks")
	if err != nil {
		return err
	}
	_, err = f.desk.Commit(ctx, f.base+"^{tree}", parent, f.commitMessage(1))
	hook := new(workspace.HookError)
	switch {
	case !errors.As(err, &hook):
		return err
	case hook.OnBase && f.blame(hook.Output, files) == surroundings:
		return hookFault(hook)
	case hook.OnBase:
		f.note("A git hook rejects the code as it is. A round is kept only if the hook takes it.")
	}
	return nil
}

// likelyEdit picks a file such as a round would commit: product code, in the language of the tests if there is any.
func (f *fixLoop) likelyEdit(files []string) string {
	extensions := map[string]bool{}
	for _, c := range f.evidence.Base.Cases() {
		extensions[path.Ext(c.Declared.File)] = true
	}
	for _, anyKind := range []bool{false, true} {
		for _, file := range files {
			if (anyKind || extensions[path.Ext(file)]) && !f.divider.guard.Protects(f.FromTop(file)) {
				return file
			}
		}
	}
	return ""
}

func hookFault(hook *workspace.HookError) error {
	return fmt.Errorf("a git hook rejects every commit, even without the agent's change; mend the hook, then run again. It said:\n%s", tail(hook.Output))
}
