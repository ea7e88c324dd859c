package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The worktree lies as deep in its slot as the checkout does in the file
// system. A relative path that leaves the repository therefore stays in the
// slot, where a link can lead it on to what the user has there.

// mirror returns the stand-in for a folder above the user's checkout.
func (w *Workspace) mirror(ancestor string) string {
	depth := strings.Count(strings.TrimSuffix(ancestor, "/"), "/") + 1
	return filepath.Join(w.slot.dir, strings.Repeat(placeholder+"/", depth))
}

// clearSurroundings empties the folders above the worktree, where tools would find a go.work or a conftest.py.
func (w *Workspace) clearSurroundings() error {
	dir := w.slot.dir
	err := errors.Join(makeFolder(dir), emptyExcept(dir, placeholder, originFile, tenancyFile, stateFile, passingFile, indexFile, cargoFolder))
	inside, _ := below(dir, w.top)
	for i, name := range strings.Split(inside, "/") {
		if i > 0 && err == nil {
			err = emptyExcept(dir, name)
		}
		if dir = filepath.Join(dir, name); err == nil {
			err = makeFolder(dir)
		}
	}
	return err
}

// connect records the commit's files, and makes its links and manifests lead where they should.
func (w *Workspace) connect(ctx context.Context, l *listing) error {
	var relinked []string
	for file, e := range l.files {
		r := w.state.files.get(file)
		known := r.Origin != 0
		if e.Mode == modeLink {
			link, err := w.connectLink(file)
			if err != nil {
				return fmt.Errorf("cannot make the link %s resolve in the workspace: %w", file, err)
			}
			if known = false; link != "" && e.Module == "" {
				relinked = append(relinked, file)
			}
			r.Link = link
		}
		if !known {
			w.state.files.put(record{Path: file, Origin: fromCommit, Stamp: stampAt(w.path(file)), Entry: e, Link: r.Link})
		}
	}
	// An agent should not see these as changes to undo.
	if err := updateIndex(ctx, w.git(w.ownIndex()), relinked, inCache("update-index", "--assume-unchanged")); err != nil {
		return err
	}
	return w.connectManifests(l)
}

// connectLink returns the link's new target, if it had to be given one.
func (w *Workspace) connectLink(file string) (string, error) {
	target, err := os.Readlink(w.path(file))
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		return "", w.reach(filepath.Dir(filepath.Join(w.checkout, file)), target)
	}
	moved, ok := w.supply.mover.path(filepath.Clean(target))
	if !ok {
		return "", nil
	}
	return moved, errors.Join(os.Remove(w.path(file)), os.Symlink(moved, w.path(file)))
}

// reach makes a relative path, as seen from one of the user's folders, resolve from that folder's stand-in.
func (w *Workspace) reach(from, relative string) error {
	dir, rest := from, filepath.Clean(relative)
	for rest == ".." || strings.HasPrefix(rest, "../") {
		dir, rest = filepath.Dir(dir), strings.TrimPrefix(rest[len(".."):], "/")
	}
	for name := range strings.SplitSeq(rest, "/") {
		if name == "" || !w.isAncestor(dir) {
			break
		}
		if err := w.linkEntry(dir, name); err != nil {
			return err
		}
		dir = filepath.Join(dir, name)
	}
	return w.linkEntries(dir)
}

func (w *Workspace) isAncestor(dir string) bool {
	return dir != w.checkout && within(dir, w.checkout)
}

// linkEntries serves a path that names a folder above the checkout, and so all that is in it.
func (w *Workspace) linkEntries(dir string) error {
	if !w.isAncestor(dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			err = errors.Join(err, w.linkEntry(dir, entry.Name()), w.linkEntries(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// linkEntry gives one entry of a folder above the checkout its place in that folder's stand-in.
func (w *Workspace) linkEntry(dir, name string) error {
	target := filepath.Join(dir, name)
	if !exists(target) {
		return nil
	}
	if w.isAncestor(target) {
		target = w.mirror(target)
	} else if moved, ok := w.supply.mover.path(target); ok {
		target = moved
	}
	if err := os.Symlink(target, filepath.Join(w.mirror(dir), name)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
