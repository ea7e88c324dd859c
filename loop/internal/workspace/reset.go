package workspace

import (
	"context"
	"fmt"
	"os"
)

// Reset leaves the workspace detached at exactly that commit, with its
// dependencies, whatever was done in it before. A failure of the setup command
// is a *SetupError.
//
// The first Reset decides which of the user's dependencies a workspace has. For
// a verify workspace it must come before any agent runs.
func (w *Workspace) Reset(ctx context.Context, commit string) error {
	w.base = nil
	l, err := list(ctx, w.checkout, commit)
	if err != nil {
		return err
	}
	first := w.supply == nil
	if first {
		if w.supply, err = w.planSupply(ctx); err != nil {
			return err
		}
		w.loading.Wait()
		defer w.state.save(w.slot)
	}
	w.latest = l
	if w.options.Role == roleVerify && w.unattended {
		w.distrustOutput(l)
	}
	w.notePythonPaths()
	w.noteCrates(l) // Cargo may have written a lock file that is about to be removed.
	if err := w.noteConversion(ctx); err != nil {
		return err
	}
	key := w.setupKey(l)
	if key != w.state.Setup.Key || w.state.Setup.outdatedBy(l) {
		w.forgetSetup()
	}
	if err := w.restore(ctx, l); err != nil {
		return err
	}
	if err := w.checkDownloads(ctx, l); err != nil {
		return err
	}
	if key != w.state.Setup.Key {
		if err := w.runSetup(ctx, l, key); err != nil {
			return err
		}
		// Setup may have changed the commit's files, as `npm install` does its lock file.
		if err := w.restore(ctx, l); err != nil {
			return err
		}
	}
	if err := w.refreshCopies(l); err != nil {
		return err
	}
	if w.base = l; first && w.options.Role == roleVerify {
		w.warnOfStaleCode(ctx)
	}
	return nil
}

// restore removes every file that it cannot vouch for, and then puts back what is missing.
func (w *Workspace) restore(ctx context.Context, l *listing) error {
	if err := w.clearSurroundings(); err != nil {
		return fmt.Errorf("cannot clean the workspace; remove %s: %w", w.slot.dir, err)
	}
	if err := w.attach(ctx, l.commit); err != nil {
		return err
	}
	if err := w.sweep(l); err != nil {
		return fmt.Errorf("cannot clean the workspace; remove %s: %w", w.slot.dir, err)
	}
	if err := w.checkOut(ctx, l); err != nil {
		return err
	}
	if err := w.connect(ctx, l); err != nil {
		return err
	}
	if err := w.copySupply(ctx, l); err != nil {
		return err
	}
	// An earlier commit may lack the project, and then has no tests rather than no folder.
	if !l.displaces(w.options.Project, true) {
		if err := os.MkdirAll(w.Dir(), 0o755); err != nil {
			return err
		}
	}
	if err := w.buildEnv(l); err != nil {
		return err
	}
	return w.slot.awaitTick()
}
