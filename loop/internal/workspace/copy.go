package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const copiers = 4

// copySupply copies the dependencies and carried files that the worktree lacks.
func (w *Workspace) copySupply(ctx context.Context, l *listing) error {
	var missing []string
	for file, from := range w.supply.files {
		if !w.state.files.has(file) && !w.state.Setup.Removed[file] && !l.displaces(file, from.stamp == folderStamp) {
			missing = append(missing, file)
		}
	}
	// Sorted, a link comes before what a glob found behind it, so nothing is written through one.
	slices.Sort(missing)
	records := make([]record, len(missing))
	links := map[string]bool{}
	group, copying := errgroup.WithContext(ctx)
	group.SetLimit(copiers)
	for i, file := range missing {
		if copying.Err() != nil || slices.ContainsFunc(slices.Collect(parents(file)), func(dir string) bool { return links[dir] }) {
			continue
		}
		links[file] = w.supply.files[file].stamp.isLink()
		group.Go(func() (err error) {
			records[i], err = w.copyIn(file)
			return err
		})
	}
	err := errors.Join(group.Wait(), ctx.Err())
	for _, r := range records {
		if r.Origin != 0 {
			w.state.files.put(r)
		}
	}
	w.supply.delivered = w.supply.delivered || err == nil
	return err
}

// copyIn returns the zero record for a file that it leaves out.
func (w *Workspace) copyIn(file string) (record, error) {
	from, to := w.supply.files[file], w.path(file)
	if from.stamp == folderStamp {
		return record{Path: file, Origin: fromCheckout, Stamp: folderStamp, Source: folderStamp}, os.MkdirAll(to, 0o755)
	}
	err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), w.copyContent(file, from))
	// Looking afterwards also catches a change made during the copy.
	now := stampAt(from.path)
	frozen := w.options.Role == roleVerify && w.supply.delivered
	switch {
	case now != from.stamp && (isBytecode(file) || !frozen && err != nil):
		return record{}, os.RemoveAll(to)
	case now != from.stamp && frozen:
		return record{}, fmt.Errorf("cannot restore %s in the workspace: it also changed in your checkout during this run, "+
			"perhaps at an agent's hand; check or reinstall it, and run again", file)
	case err != nil:
		return record{}, fmt.Errorf("cannot copy %s to the workspace: %w", file, err)
	}
	return record{Path: file, Origin: fromCheckout, Stamp: stampAt(to), Source: from.stamp}, nil
}

func (w *Workspace) copyContent(file string, from source) error {
	to, mode := w.path(file), from.stamp.Mode.Perm()
	if from.stamp.isLink() {
		target, err := w.copiedLink(file, from.path)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	if path.Base(file) == "go.work" && w.supply.roots[file] {
		if moved, ok := w.movedGoWork(filepath.Join(w.checkout, file)); ok {
			return os.WriteFile(to, moved, mode)
		}
	}
	if holdsPaths(file) && from.stamp.Size <= maxScript {
		content, err := os.ReadFile(from.path)
		if err != nil {
			return err
		}
		if moved := w.supply.mover.script(string(content)); moved != string(content) {
			return os.WriteFile(to, []byte(moved), mode)
		}
	}
	if err := cloneFile(from.path, to, mode); err != nil || !strings.HasSuffix(file, ".py") {
		return err
	}
	// Bytecode is valid only while its source keeps its time.
	return os.Chtimes(to, time.Time{}, time.Unix(0, from.stamp.Modified))
}

// copiedLink returns the target for the copy of a link: the workspace's own file if it has one, else the same file as before.
func (w *Workspace) copiedLink(file, original string) (string, error) {
	target, err := os.Readlink(original)
	if err != nil {
		return "", err
	}
	// An environment's interpreter is never the project's code, wherever it is installed.
	if filepath.IsAbs(target) && matchesAny([]string{"python*", "pypy*"}, path.Base(file)) && isEnvironment(filepath.Dir(filepath.Dir(original))) {
		return target, nil
	}
	absolute := resolve(filepath.Dir(original), target)
	if moved, ok := w.supply.mover.path(absolute); ok {
		return filepath.Rel(filepath.Dir(w.path(file)), moved)
	}
	return absolute, nil
}

// holdsPaths reports whether installers write absolute paths into such a file.
func holdsPaths(file string) bool {
	switch path.Base(path.Dir(file)) {
	case "bin", ".bin", "site-packages", ".cargo":
		return true
	}
	return matchesAny([]string{"direct_url.json", ".env*", "*.env", ".modules.yaml", ".pnpm-workspace-state*.json"}, path.Base(file))
}
