package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

func realPath(file string) (string, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// openUp lets the owner list and change a folder.
func openUp(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700) // What needs it reports the failure.
	}
}

// removeAll is os.RemoveAll for folders that may be read-only.
func removeAll(file string) error {
	err := os.RemoveAll(file)
	if info, statErr := os.Lstat(file); err == nil || statErr != nil || !info.IsDir() {
		return err
	}
	_ = os.Chmod(file, 0o700)
	walk(file, file, func(inner string, at stamp) bool {
		if at == folderStamp {
			openUp(inner)
		}
		return true
	})
	return os.RemoveAll(file)
}

// makeFolder leaves a real, writable folder at dir, whatever was there.
func makeFolder(dir string) error {
	if stampAt(dir) == folderStamp {
		openUp(dir)
		return nil
	}
	return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755))
}

// emptyExcept removes all that is in dir but the named entries.
func emptyExcept(dir string, keep ...string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !slices.Contains(keep, entry.Name()) {
			err = errors.Join(err, removeAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// replaceFile writes a new file in one step, and never through a link.
func replaceFile(file string, content []byte) error {
	temporary := file + ".new"
	if err := errors.Join(removeAll(temporary), os.WriteFile(temporary, content, 0o644)); err != nil {
		return err
	}
	if stampAt(file) == folderStamp {
		_ = removeAll(file) // Rename reports what is left in the way.
	}
	return os.Rename(temporary, file)
}

// scratch makes a temporary folder, and returns a function that removes it.
func scratch() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", "truegreen-")
	return dir, func() { _ = removeAll(dir) }, err
}
