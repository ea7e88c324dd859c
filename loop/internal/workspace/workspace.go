// Package workspace makes Truegreen's writes to git: snapshots, commits and
// branches, and the worktrees in which agents work and tests run.
package workspace

import (
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	roleAgent  = "agent"
	roleVerify = "verify"
)

// Options say which workspace is wanted, and what it needs to run the tests.
type Options struct {
	// Top is the top of the user's checkout.
	Top string
	// Project is the project's slash path below Top, or ".".
	Project string
	// Role is "agent" or "verify". The two never share a workspace.
	Role string
	// Setup is a line of shell that runs in the project's folder.
	Setup string
	// SetupTimeout is 15 minutes when zero.
	SetupTimeout time.Duration
	// Carry holds globs, relative to Project, of ignored files to copy in.
	Carry []string
	// Log, if set, receives notes and the output of Setup and of hooks.
	Log io.Writer
	// Warn, if set, receives each sentence that the user should see, once.
	Warn func(warning string)
}

// Workspace is a locked, detached git worktree in the user's cache. Its methods are for one goroutine at a time.
type Workspace struct {
	options Options
	// checkout is the top of the user's checkout, and common is git's common directory. Neither holds a link.
	checkout, common string
	slot             *slot
	top              string

	// loading fills state while the first Reset plans the supply.
	loading sync.WaitGroup
	state   state

	// supply is decided by the first Reset, and holds until Release.
	supply *supply
	// base is what the last Reset checked out, or nil if it failed.
	base *listing
	// latest is the commit of the last Reset, even if that failed.
	latest *listing
	env    []string

	// outside holds the paths beyond the repository that manifests name, or that Python has searched.
	outside map[string]bool
	// crates maps each crate that a Cargo.lock here has pinned to its checksum.
	crates map[string]string
	// unattended is true if others may have written to the build caches since they were sealed.
	unattended bool
	warned     map[string]bool
	goEnv      *goFolders
}

// Take locks a free workspace. It holds nothing useful until Reset.
func Take(ctx context.Context, options Options) (*Workspace, error) {
	if err := options.normalize(); err != nil {
		return nil, err
	}
	checkout, err := realPath(options.Top)
	if err != nil {
		return nil, fmt.Errorf("cannot make a workspace for %s: %w", options.Top, err)
	}
	common, err := gitPath(ctx, checkout, "--git-common-dir")
	if err != nil {
		return nil, fmt.Errorf("a workspace needs a git repository; run `git init` in %s: %w", checkout, err)
	}
	slot, err := takeSlot(checkout, options.Role)
	if err != nil {
		return nil, fmt.Errorf("cannot make a workspace in your cache folder (XDG_CACHE_HOME moves it): %w", err)
	}
	w := &Workspace{
		options: options, checkout: checkout, common: common, slot: slot,
		outside: map[string]bool{}, crates: map[string]string{}, warned: map[string]bool{}, unattended: true,
	}
	w.top = filepath.Join(w.mirror(filepath.Dir(checkout)), filepath.Base(checkout))
	w.loading.Go(func() { w.state = loadState(slot) })
	return w, nil
}

func (o *Options) normalize() error {
	if o.Role != roleAgent && o.Role != roleVerify {
		return fmt.Errorf("a workspace's role is %q or %q, not %q", roleAgent, roleVerify, o.Role)
	}
	if o.Project = path.Clean(o.Project); !filepath.IsLocal(o.Project) {
		return fmt.Errorf("the project %s is outside the repository", o.Project)
	}
	for _, pattern := range o.Carry {
		switch {
		case pattern == "" || !doublestar.ValidatePattern(pattern):
			return fmt.Errorf("workspace.carry: %q is not a valid glob; write one such as .env or config/*.local.json", pattern)
		case path.IsAbs(pattern) || !filepath.IsLocal(path.Join(o.Project, pattern)):
			return fmt.Errorf("workspace.carry: %q must be relative to the project, and stay inside the repository", pattern)
		}
	}
	if o.SetupTimeout <= 0 {
		o.SetupTimeout = 15 * time.Minute
	}
	if o.Log == nil {
		o.Log = io.Discard
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	return nil
}

// Release unlocks the workspace, whose files stay for the next run. It may be called twice.
func (w *Workspace) Release() {
	if w.slot.lock.Locked() {
		w.loading.Wait()
		w.sealCaches()
		w.state.save(w.slot)
		w.slot.moveOut()
		_ = w.slot.lock.Close() // Exiting unlocks it too.
	}
}

// Top returns the top of the worktree, free of links.
func (w *Workspace) Top() string { return w.top }

// Dir returns the project's folder in the worktree.
func (w *Workspace) Dir() string { return w.path(w.options.Project) }

func (w *Workspace) path(file string) string { return filepath.Join(w.top, file) }

func (w *Workspace) logf(format string, args ...any) {
	_, _ = fmt.Fprintf(w.options.Log, format+"\n", args...)
}
