// Package gotest builds Go test programs outside the project, and runs them
// directly, which takes milliseconds where a whole `go test` takes a second.
package gotest

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/modfile"

	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
)

const buildLimit = 3 * time.Minute

// Builder makes the test programs of one project. Its folders are relative to Root.
type Builder struct {
	Root *os.Root
	Env  []string
	// Flags are the project's own build flags.
	Flags []string

	mu      sync.Mutex // guards the fields below
	scratch string
	made    int
}

// Package returns the folder of a Go test, or "" for any other case.
func Package(c result.Case) string {
	if c.Fault || !strings.HasSuffix(c.Declared.File, "_test.go") {
		return ""
	}
	return path.Dir(c.Declared.File)
}

// Abs returns the absolute path of a file of the project.
func (b *Builder) Abs(file string) string {
	return filepath.Join(b.Root.Name(), filepath.FromSlash(file))
}

// Temp returns a new path in the scratch folder.
func (b *Builder) Temp(suffix string) (name string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.scratch == "" {
		b.scratch, err = os.MkdirTemp("", "truegreen-go-")
	}
	b.made++
	return filepath.Join(b.scratch, strconv.Itoa(b.made)+suffix), err
}

// Close removes all that was built.
func (b *Builder) Close() {
	if b.scratch != "" {
		_ = os.RemoveAll(b.scratch) // The system clears its temporary folder in the end.
	}
}

// Build returns the test program of a folder, or "". Each line of the compiler's output goes to said.
func (b *Builder) Build(ctx context.Context, folder string, said func(line []byte), flags ...string) string {
	program, err := b.Temp(".test")
	if err != nil {
		return ""
	}
	output := proc.Lines(said)
	exit, err := proc.Run(ctx, proc.Command{
		Argv: slices.Concat([]string{"go", "test", "-c", "-vet=off", "-ldflags=-w", "-o", program}, b.Flags, flags),
		Dir:  b.Abs(folder), Env: b.Env, Output: output, Timeout: buildLimit,
	})
	if output.Close() != nil || err != nil || exit.Code != 0 {
		return ""
	}
	return program
}

// Command runs a folder's program as `go test` would, with temporary files that go when the builder closes.
func (b *Builder) Command(program, folder string, env []string, flags ...string) proc.Command {
	return proc.Command{
		Argv: append([]string{program, "-test.paniconexit0"}, flags...),
		Dir:  b.Abs(folder), Env: slices.Concat(b.Env, env, []string{"TMPDIR=" + filepath.Dir(program)}),
	}
}

// ModuleOf returns the folder and the path of the module that holds a folder.
func (b *Builder) ModuleOf(folder string) (top, module string) {
	for top = folder; ; top = path.Dir(top) {
		if content, err := b.Root.ReadFile(path.Join(top, "go.mod")); err == nil || top == "." {
			return top, modfile.ModulePath(content)
		}
	}
}

// Overlay writes the file that makes the go command read these contents in place of the project's own.
func (b *Builder) Overlay(contents map[string][]byte) (_ string, err error) {
	replace := map[string]string{}
	for file, content := range contents {
		if replace[b.Abs(file)], err = b.save(content); err != nil {
			return "", err
		}
	}
	description, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	return b.save(description)
}

func (b *Builder) save(content []byte) (string, error) {
	file, err := b.Temp(".txt")
	if err != nil {
		return "", err
	}
	return file, os.WriteFile(file, content, 0o600)
}
