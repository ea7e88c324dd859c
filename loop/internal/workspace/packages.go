package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// nodePackage is what a package.json says of a package and its dependencies.
type nodePackage struct {
	Name                                                string
	Dependencies, DevDependencies, OptionalDependencies map[string]string
}

// refreshCopies updates the copies of the project's own packages that Yarn and
// pnpm put in node_modules, where npm would put links. Tests would else run the
// code as it was at the last install.
func (w *Workspace) refreshCopies(l *listing) error {
	packages, homes := map[string]nodePackage{}, map[string]string{}
	for _, file := range l.named("package.json") {
		var p nodePackage
		content, _ := os.ReadFile(w.path(file))
		_ = json.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), &p) // What it could read is enough.
		packages[path.Dir(file)], homes[p.Name] = p, path.Dir(file)
	}
	sources := map[string]string{}
	for dir, p := range packages {
		for _, group := range []map[string]string{p.Dependencies, p.DevDependencies, p.OptionalDependencies} {
			for name, wanted := range group {
				source := ""
				if relative, ok := strings.CutPrefix(wanted, "file:"); ok || strings.HasPrefix(wanted, ".") {
					source = path.Join(dir, relative)
				} else if strings.HasPrefix(wanted, "workspace:") {
					source = homes[name]
				}
				if _, own := packages[source]; own {
					sources[w.installedCopy(dir, name)] = source
				}
			}
		}
	}
	delete(sources, "")
	for _, installed := range slices.Sorted(maps.Keys(sources)) {
		if err := w.refreshCopy(l, sources[installed], installed); err != nil {
			return fmt.Errorf("cannot update the copy of %s in %s: %w", sources[installed], installed, err)
		}
	}
	return nil
}

// installedCopy returns the folder that a package's name resolves to from dir, if that is a copy in the workspace.
func (w *Workspace) installedCopy(dir, name string) string {
	for _, parent := range append(slices.Collect(parents(dir+"/x")), ".") {
		if resolved, err := realPath(w.path(path.Join(parent, "node_modules", name))); err == nil {
			if inside, ok := below(w.top, resolved); ok && hasFolder(inside, "node_modules") {
				return inside
			}
			break
		}
	}
	return ""
}

func (w *Workspace) refreshCopy(l *listing, source, installed string) error {
	// Going through a root keeps a link in the copy from leading a write out of it.
	root, err := os.OpenRoot(w.path(installed))
	if err != nil {
		return err
	}
	defer root.Close()
	walk(w.path(installed), "", func(name string, at stamp) bool {
		file := path.Join(source, name)
		built := exists(filepath.Join(w.checkout, file)) && !w.supply.survey.own[file]
		if at != folderStamp && !built && !exists(w.path(file)) {
			err = errors.Join(err, root.Remove(name))
		}
		return path.Base(name) != "node_modules"
	})
	for file, e := range l.files {
		name, ok := below(source, file)
		if source == "." {
			name, ok = file, true
		}
		if !ok || e.Mode == modeLink {
			continue
		}
		content, readErr := os.ReadFile(w.path(file))
		if old, missing := root.ReadFile(name); missing != nil || !bytes.Equal(old, content) {
			// The old file may be a hard link to its source.
			err = errors.Join(err, readErr, root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, stampAt(w.path(file)).Mode.Perm()))
		}
	}
	return err
}
