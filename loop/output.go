package loop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// CanWrite refuses, before a long run, a path to which its output could not be written.
func CanWrite(flag, file string) error {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() || strings.HasSuffix(file, "/") {
		return Usagef("%s %s is a folder or a device; name a file", flag, file)
	}
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if err == nil {
		var trial *renameio.PendingFile
		if trial, err = renameio.NewPendingFile(file); err == nil {
			err = trial.Cleanup()
		}
	}
	if err != nil {
		return Usagef("%s %s cannot be written: %w; name another place", flag, file, err)
	}
	return nil
}

// WriteOutput replaces a file in one step, so that nobody reads half of it.
func WriteOutput(file string, content []byte) error {
	err := os.MkdirAll(filepath.Dir(file), 0o755) // A test may have removed it.
	if err == nil {
		err = renameio.WriteFile(file, content, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}

// writeInto goes through os.Root, so that a link in the tree cannot lead a write out of the folder.
func writeInto(dir string, files map[string][]byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for file, content := range files {
		if err := root.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(file, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
