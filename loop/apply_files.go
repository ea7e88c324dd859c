package loop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/google/renameio/v2"

	"truegreen/loop/repo"
)

// writeEdits makes all the edits, or none. Both versions of every file are first
// written to a folder outside the checkout, so that a kill leaves only whole
// files there, and a full disk is met before anything has changed.
func writeEdits(top, staging string, edits []repo.Edit) error {
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	defer os.RemoveAll(staging)
	// Deletions go first, since a folder may take a file's place.
	slices.SortStableFunc(edits, func(a, b repo.Edit) int { return presence(a.New) - presence(b.New) })
	staged := func(side string, i int) string { return filepath.Join(staging, side+strconv.Itoa(i)) }
	for i, edit := range edits {
		if err := errors.Join(writeVersion(staged("old", i), edit.Old), writeVersion(staged("new", i), edit.New)); err != nil {
			return fmt.Errorf("cannot prepare %s, so nothing was changed: %w", edit.Path, err)
		}
	}
	for i, edit := range edits {
		if err := putInPlace(top, edit.Path, staged("new", i), edit.New); err != nil {
			for j, done := range slices.Backward(edits[:i]) {
				err = errors.Join(err, putInPlace(top, done.Path, staged("old", j), done.Old))
			}
			return fmt.Errorf("cannot write %s, so the files already written were put back: %w", edit.Path, err)
		}
	}
	return nil
}

func presence(version *repo.Version) int {
	if version == nil {
		return 0
	}
	return 1
}

// putInPlace replaces one file, named from the top, in a single step. A nil version deletes it.
func putInPlace(top, name, staged string, version *repo.Version) error {
	file := filepath.Join(top, name)
	if version == nil {
		err := os.Remove(file)
		for dir := filepath.Dir(file); dir != top && os.Remove(dir) == nil; { // Only empty folders go.
			dir = filepath.Dir(dir)
		}
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	if err := os.Rename(staged, file); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	return writeVersion(file, version) // A linked worktree can be on another disk.
}

func writeVersion(file string, version *repo.Version) error {
	switch {
	case version == nil:
		return nil
	case version.Mode&fs.ModeSymlink != 0:
		return renameio.Symlink(string(version.Content), file)
	}
	return renameio.WriteFile(file, version.Content, version.Mode, renameio.WithStaticPermissions(version.Mode), renameio.WithTempDir(filepath.Dir(file)))
}
