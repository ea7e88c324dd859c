// Package repo reads a project and its git repository. It changes neither, and
// only Merge, which serves the user's own act of applying, runs their filters.
package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// stopLimit is how long git has to stop, and its filters to let go of its output.
const stopLimit = 30 * time.Second

// Git runs the git command in Dir, without hooks, a file monitor or replace
// refs: each would let the repository run code, or show one tree as another.
type Git struct {
	Dir   string
	Env   []string
	Stdin io.Reader
}

// redirections are what git hands to its hooks, and so to a Truegreen that one of them calls.
var redirections = []string{
	// These point git at another repository, or at other parts for this one.
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX",
	"GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_CONFIG", "GIT_ATTR_SOURCE",
	// These change how it reads pathspecs and writes patches.
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_DIFF_OPTS",
}

// restraints come before the arguments of every command.
var restraints = []string{
	"--no-optional-locks", "-c", "core.fsmonitor=false",
	// Before git 2.42, the setting overrides the option.
	"--no-replace-objects", "-c", "core.useReplaceRefs=false",
	// Hooks that are defined in git's settings need no folder. These are the events that our commands raise.
	"-c", "core.hooksPath=" + os.DevNull, "-c", "hook.reference-transaction.enabled=false", "-c", "hook.post-index-change.enabled=false",
}

func (g Git) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(restraints, args)...)
	cmd.Dir, cmd.Stdin = g.Dir, g.Stdin
	// Git removes its lock files on TERM. KILL would leave them in the user's repository.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, stopLimit
	inherited := slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirections, name)
	})
	cmd.Env = slices.Concat(inherited, []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0"}, g.Env)
	return cmd
}

// Output returns what git wrote to stdout, even on an error, which wraps an *exec.ExitError if git ran.
func (g Git) Output(ctx context.Context, args ...string) ([]byte, error) {
	cmd := g.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return out, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return out, fmt.Errorf("git is not installed; see https://git-scm.com/downloads: %w", err)
	}
	return out, fmt.Errorf("git %s: %s (%w)", subcommand(args), strings.TrimSpace(stderr.String()), err)
}

func subcommand(args []string) string {
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// Line is Output as a string, without its last newline.
func (g Git) Line(ctx context.Context, args ...string) (string, error) {
	out, err := g.Output(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// List is Output split at NUL bytes, for commands that were given -z.
func (g Git) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Output(ctx, args...)
	if err != nil || len(out) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), nil
}
