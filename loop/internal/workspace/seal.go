package workspace

import (
	"fmt"
	"path"
	"slices"
)

// Build caches are the only files that a Reset does not put back. Verification
// seals them whenever it steps away, and builds anew if a seal is broken.

func (w *Workspace) sealCaches() {
	if w.options.Role != roleVerify || w.unattended || w.latest == nil {
		return
	}
	w.state.Seals, w.unattended = map[string]string{}, true
	for _, dir := range w.buildCaches(w.latest) {
		w.state.Seals[dir] = treeDigest(dir)
	}
}

// distrustOutput discards what others may have rebuilt while verification was away.
func (w *Workspace) distrustOutput(l *listing) {
	if buildingCommand.MatchString(w.options.Setup) {
		w.forgetSetup()
	}
	for _, dir := range w.buildCaches(l) {
		if w.state.Seals[dir] != treeDigest(dir) {
			w.dropCache(dir)
		}
	}
	w.state.Seals, w.unattended = nil, false
}

func (w *Workspace) dropCache(dir string) {
	// A link above the cache would lead the removal out of the workspace. The sweep removes that link.
	if parent, err := realPath(path.Dir(dir)); err == nil && parent == path.Dir(dir) {
		w.logf("%s cannot be trusted, and is removed", dir)
		_ = removeAll(dir) // The build reports what is left in the way.
	}
}

// buildCaches returns the absolute paths of those that exist.
func (w *Workspace) buildCaches(l *listing) []string {
	caches := []string{w.slot.path(cargoFolder)}
	for _, manifest := range slices.Concat(l.named("Cargo.toml"), l.named("settings.gradle*")) {
		for _, name := range []string{"target", ".gradle"} {
			if dir := path.Join(path.Dir(manifest), name); l.isBuildCache(dir) {
				caches = append(caches, w.path(dir))
			}
		}
	}
	return slices.DeleteFunc(caches, func(dir string) bool { return !exists(dir) })
}

// treeDigest changes when any file below dir does.
func treeDigest(dir string) string {
	stamps := []string{fmt.Sprint(stampAt(dir))}
	walk(dir, "", func(file string, at stamp) bool {
		stamps = append(stamps, fmt.Sprint(file, at))
		return true
	})
	slices.Sort(stamps)
	return digest(stamps...)
}
