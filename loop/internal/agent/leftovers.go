package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// watchLeftovers returns a function that removes the history and caches that aider has left since.
func watchLeftovers(dir string) (remove func()) {
	before := leftovers(dir)
	return func() {
		for _, path := range leftovers(dir) {
			if !slices.Contains(before, path) {
				_ = os.RemoveAll(path)
			}
		}
	}
}

// leftovers looks in dir and at the top of its worktree, where aider keeps its files.
func leftovers(dir string) []string {
	folders := []string{dir}
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			folders = append(folders, top)
			break
		}
	}
	var paths []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), ".aider") {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths
}
