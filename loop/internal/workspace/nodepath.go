package workspace

import (
	"errors"
	"os"
	"path/filepath"
)

// linksBack maps the packages of a folder such as node_modules that are links into the checkout to their places in the workspace.
func (w *Workspace) linksBack(folder string) map[string]string {
	links := map[string]string{}
	if _, inside := w.supply.mover.path(filepath.Clean(folder)); inside || !filepath.IsAbs(folder) {
		return links
	}
	for _, pattern := range []string{"*", "@*/*"} {
		packages, _ := filepath.Glob(filepath.Join(escapeGlob(folder), pattern))
		for _, file := range packages {
			if moved, ok := w.supply.mover.path(file); ok && stampAt(file).isLink() {
				name, _ := filepath.Rel(folder, file)
				links[name] = moved
			}
		}
	}
	return links
}

// redirectNodePath puts stand-ins first for what `npm link` has left in a global folder.
func (w *Workspace) redirectNodePath(env map[string]string) (err error) {
	dir := w.slot.path("node-path")
	for _, folder := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		for name, moved := range w.linksBack(folder) {
			if link := filepath.Join(dir, name); !exists(link) {
				err = errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(moved, link))
			}
		}
	}
	if exists(dir) {
		prependPath(env, "NODE_PATH", dir)
	}
	return err
}
