package agent

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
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
