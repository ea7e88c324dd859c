package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/proc"
	"truegreen/loop/repo"
)

const hookLimit = 10 * time.Minute

// commitHooks are those that can reject or alter a commit. The post-commit hook
// is left out: it acts on a commit that may yet be rolled back, and often pushes it.
var commitHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg"}

// hooksFolder returns the folder of the user's hooks, and its path in the checkout if it has one.
func hooksFolder(ctx context.Context, checkout, common string) (folder, local string) {
	// The scope tells the user's values from the one by which repo.Git turns hooks off.
	settings, _ := repo.Git{Dir: checkout}.List(ctx, "config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
	folder = filepath.Join(common, "hooks")
	for pair := range slices.Chunk(settings, 2) {
		if len(pair) == 2 && (pair[0] != "command" || pair[1] != os.DevNull) {
			folder = resolve(checkout, pair[1])
		}
	}
	if inside, ok := below(checkout, folder); ok && !hasFolder(inside, ".git") {
		local = inside
	}
	return folder, local
}

// hooks are what git would run for the user's commit.
type hooks struct {
	folder, local string
	// configured holds the events with hooks in git's settings, which git 2.54 brought.
	configured map[string]bool
}

func (w *Workspace) findHooks(ctx context.Context) hooks {
	h, git := hooks{configured: map[string]bool{}}, repo.Git{Dir: w.checkout}
	h.folder, h.local = hooksFolder(ctx, w.checkout, w.common)
	if _, err := git.Output(ctx, "config", "--get-regexp", `^hook\..*\.event$`); err != nil {
		return h
	}
	for _, event := range commitHooks {
		// It fails if there are none. An older git fails too, and must not guess at another command.
		_, err := git.Output(ctx, "-c", "help.autoCorrect=0", "hook", "list", event)
		h.configured[event] = err == nil
	}
	return h
}

func (h hooks) has(event string) bool {
	return h.configured[event] || isExecutable(filepath.Join(h.folder, event))
}

// command runs all the hooks of an event, and takes their arguments.
func (h hooks) command(event string) []string {
	if h.configured[event] {
		return []string{"git", "-c", "core.hooksPath=" + h.folder, "hook", "run", "--ignore-missing", event, "--"}
	}
	// As with git, its own scripts are on the path, and a hook without a #! line is a shell script.
	return append(proc.Shell(`PATH=$GIT_EXEC_PATH:$PATH; "$0" "$@"`), filepath.Join(h.folder, event))
}

func isExecutable(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func (w *Workspace) runHooks(ctx context.Context, h hooks, d draft) (draft, error) {
	// Hooks that live in the project find it by their own path, so the workspace's copies must run.
	if h.local != "" && exists(w.path(h.local)) {
		h.folder = w.path(h.local)
	}
	index, message := w.ownIndex(), filepath.Join(w.admin(), "COMMIT_EDITMSG")
	git := w.git(index)
	execPath, err := git.Line(ctx, "--exec-path")
	if err = errors.Join(err, replaceFile(message, []byte(d.message))); err != nil {
		return d, err
	}
	env := slices.Concat(w.env, identity(ctx, w.checkout), []string{"GIT_INDEX_FILE=" + index, "GIT_EDITOR=:", "GIT_EXEC_PATH=" + execPath, "GIT_TERMINAL_PROMPT=0"})
	for i, args := range [][]string{nil, {message, "message"}, {message}} {
		if event := commitHooks[i]; h.has(event) {
			if err := w.runHook(ctx, event, append(h.command(event), args...), env); err != nil {
				return d, err
			}
		}
	}
	edited, err := os.ReadFile(message)
	if err != nil {
		return d, err
	}
	d.message = tidyMessage(string(edited))
	d.tree, err = git.Line(ctx, inCache("write-tree")...)
	return d, err
}

func (w *Workspace) runHook(ctx context.Context, event string, argv, env []string) error {
	var output tail
	exit, err := proc.Run(ctx, proc.Command{Argv: argv, Dir: w.top, Env: env, Output: io.MultiWriter(&output, w.options.Log), Timeout: hookLimit})
	switch {
	case err != nil || exit == proc.Exit{}:
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case exit.TimedOut:
		return &HookError{Output: fmt.Sprintf("%s did not finish in %s\n%s", event, hookLimit, &output)}
	}
	return &HookError{Output: strings.TrimSpace(fmt.Sprintf("%s exited with %d\n%s", event, exit.Code, &output))}
}
