package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Clean deletes the free workspaces of some checkouts, and those that are abandoned, unless dryRun is true.
// It calls found first with the folder of each, and returns the folders of those that are in use.
func Clean(checkouts []string, common string, dryRun bool, found func(dir string)) (locked []string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, nil // Then no workspace was ever made.
	}
	root, err := realPath(filepath.Join(cache, "truegreen", "workspaces"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		own := slices.ContainsFunc(checkouts, func(checkout string) bool {
			checkout, _ = realPath(checkout)
			return strings.HasPrefix(entry.Name(), digest(checkout)[:12]+"-")
		})
		if !entry.IsDir() || !own && !abandoned(dir) {
			continue
		}
		s, lockErr := trySlot(dir)
		if s == nil {
			locked, err = append(locked, dir), errors.Join(err, lockErr)
			continue
		}
		if found(dir); !dryRun {
			err = errors.Join(err, s.unregister(common), removeAll(dir), os.Remove(s.lock.Path()))
		}
		_ = s.lock.Close()
	}
	return locked, err
}

// unregister takes the slot's worktree off a repository's list. `git worktree prune` would take the user's own too.
func (s *slot) unregister(common string) error {
	if common == "" {
		return nil
	}
	return errors.Join(removeAll(adminFolder(common, s.dir, roleAgent)), removeAll(adminFolder(common, s.dir, roleVerify)))
}
