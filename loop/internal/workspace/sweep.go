package workspace

import (
	"errors"
	"maps"
	"slices"
)

// scan visits all that is in the worktree, but for its .git file and its build caches.
func (w *Workspace) scan(l *listing, visit func(file string, at stamp)) {
	walk(w.top, "", func(file string, at stamp) bool {
		if file == ".git" || at == folderStamp && l.isBuildCache(file) && !w.supply.reaches(file) {
			return false
		}
		if at == folderStamp {
			openUp(w.path(file))
		}
		visit(file, at)
		return true
	})
}

// sweep removes files rather than rewrites them, so that whatever comes back
// has a new time, and build tools that go by times notice it.
func (w *Workspace) sweep(l *listing) error {
	altered, strays := w.state.files.compare(func(visit func(string, stamp)) { w.scan(l, visit) })
	outdated := map[origin]bool{fromSetup: w.setupDamaged(l, altered), fromCommit: w.attributesChanged(l)}
	w.state.files.drop(func(r *record) bool {
		if altered[r.Path] {
			return true
		}
		unwanted := outdated[r.Origin] || !w.wants(l, r)
		if unwanted {
			strays[r.Path] = r.Stamp
		}
		return unwanted
	})
	if outdated[fromSetup] {
		w.forgetSetup()
	}
	folders := maps.Clone(l.folders)
	for r := range w.state.files.all() {
		addParents(folders, r.Path)
	}
	maps.DeleteFunc(strays, func(file string, at stamp) bool { return at == folderStamp && folders[file] })
	var err error
	// Backwards, a folder comes after what is in it.
	for _, file := range slices.Backward(slices.Sorted(maps.Keys(strays))) {
		err = errors.Join(err, removeAll(w.path(file)))
	}
	return err
}

// wants reports whether an untouched file is still the right one for its path.
func (w *Workspace) wants(l *listing, r *record) bool {
	switch r.Origin {
	case fromCommit:
		return l.files[r.Path] == r.Entry
	case fromCheckout:
		return w.supply.files[r.Path].stamp == r.Source && !l.displaces(r.Path, r.Stamp == folderStamp)
	default:
		return !l.displaces(r.Path, r.Stamp == folderStamp)
	}
}
