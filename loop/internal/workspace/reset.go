package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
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
		defer func() { w.state.save(w.slot.path(stateFile)) }()
	}
	w.latest = l
	if w.options.Role == roleVerify && w.unattended {
		w.distrustOutput(l)
	}
	w.notePythonPaths()
	w.noteCrates(l) // Cargo may have written a lock file that is about to be removed.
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
		w.warnOfStaleCode(ctx, l)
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

// scan returns all that is in the worktree, but for its .git file and its build caches.
func (w *Workspace) scan(l *listing) map[string]stamp {
	present := make(map[string]stamp, len(w.state.Files))
	walkAhead(w.top, "", func(file string, info fs.FileInfo) bool {
		if file == ".git" || info.IsDir() && l.isBuildCache(file) && !w.supply.reaches(file) {
			return false
		}
		if info.IsDir() {
			openUp(w.path(file), info)
		}
		present[file] = stampOf(info)
		return true
	})
	return present
}

// sweep removes files rather than rewrites them, so that whatever comes back
// has a new time, and build tools that go by times notice it.
func (w *Workspace) sweep(l *listing) error {
	present := w.scan(l)
	if w.setupDamaged(l, present) {
		w.forgetSetup()
	}
	converted := w.attributesChanged(l)
	maps.DeleteFunc(w.state.Files, func(file string, r record) bool {
		return present[file] != r.Stamp || !w.wants(l, file, r) || converted && r.Origin == fromCommit
	})
	folders := maps.Clone(l.folders)
	for file := range w.state.Files {
		addParents(folders, file)
	}
	var strays []string
	for file, s := range present {
		if _, kept := w.state.Files[file]; !kept && (s != folderStamp || !folders[file]) {
			strays = append(strays, file)
		}
	}
	// Backwards, a folder comes after what is in it.
	slices.Sort(strays)
	var err error
	for _, file := range slices.Backward(strays) {
		err = errors.Join(err, removeAll(w.path(file)))
	}
	return err
}

// wants reports whether an untouched file is still the right one for its path.
func (w *Workspace) wants(l *listing, file string, r record) bool {
	switch r.Origin {
	case fromCommit:
		return l.files[file] == r.Entry
	case fromCheckout:
		return w.supply.files[file].stamp == r.Source && !l.displaces(file, r.Stamp == folderStamp)
	default:
		return !l.displaces(file, r.Stamp == folderStamp)
	}
}

// attributesChanged reports whether git would now write the same files differently.
func (w *Workspace) attributesChanged(l *listing) bool {
	for file, e := range l.files {
		if path.Base(file) == ".gitattributes" && w.state.Files[file].Entry != e {
			return true
		}
	}
	for file, r := range w.state.Files {
		if r.Origin == fromCommit && path.Base(file) == ".gitattributes" && !l.has(file) {
			return true
		}
	}
	return false
}
