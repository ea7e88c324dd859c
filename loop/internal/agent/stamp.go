package agent

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stamp sums up files by their size, mode and time, so that a change to any changes it.
func stamp(dir string, files []string) uint64 {
	sum := fnv.New64a()
	for _, file := range files {
		if info, err := os.Lstat(filepath.Join(dir, file)); err == nil {
			_, _ = fmt.Fprintln(sum, file, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	return sum.Sum64()
}

// stampAll includes new and ignored files, such as installed packages.
func stampAll(dir string) uint64 {
	var files []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return nil
	})
	return stamp(dir, files)
}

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
