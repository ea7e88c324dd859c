package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Version is a file as it stands in a checkout. A link's content is its target.
type Version struct {
	Content []byte
	Mode    fs.FileMode
}

// Edit changes one file, named from Top. Old is nil for a new file, and New for a deleted one.
type Edit struct {
	Path     string
	Old, New *Version
}

// ConflictError lists the files, from Top, that changed in ways that cannot be merged.
type ConflictError struct{ Paths []string }

func (e *ConflictError) Error() string {
	return "your own changes conflict with it in " + strings.Join(e.Paths, ", ") + "; nothing was changed"
}

// Merge works out, three ways, how to bring the change from base to candidate
// into the user's files. It writes none of them. Buffers holds an editor's
// text, by path from Top, to be used in place of what is saved.
func (p Project) Merge(ctx context.Context, base, candidate string, buffers map[string][]byte) ([]Edit, error) {
	differences, err := p.Differences(ctx, base, candidate)
	if err != nil {
		if _, gone := p.Git().Output(ctx, "cat-file", "-e", candidate); gone != nil && ctx.Err() == nil {
			err = fmt.Errorf("git no longer has the commit %.12s, as happens once its branch is deleted; `git apply` takes the patch that the run's report names", candidate)
		}
		return nil, err
	}
	var edits []Edit
	var conflicts []string
	deleted := map[string]bool{}
	for _, difference := range differences {
		deleted[difference.Path] = difference.Deleted()
	}
	for _, difference := range differences {
		edit, err := p.mergeFile(ctx, difference, buffers)
		switch {
		case errors.Is(err, errConflict), err == nil && edit.New != nil && p.obstructed(edit.Path, deleted):
			conflicts = append(conflicts, difference.Path)
		case err != nil:
			return nil, err
		case !same(edit.Old, edit.New):
			edits = append(edits, edit)
		}
	}
	if conflicts != nil {
		return nil, cmp.Or[error](p.outsideSparseCheckout(ctx, conflicts), &ConflictError{conflicts})
	}
	return edits, nil
}

// outsideSparseCheckout tells a file that git left out from one that the user deleted.
func (p Project) outsideSparseCheckout(ctx context.Context, files []string) error {
	entries, _ := p.Git().List(ctx, "ls-files", "-t", "-z") // Without an answer, it is a conflict like any other.
	for _, file := range files {
		if slices.Contains(entries, "S "+file) && !exists(filepath.Join(p.Top, file)) {
			return fmt.Errorf("the change edits %s, which is outside your sparse checkout; nothing was changed. Add its folder with `git sparse-checkout add`, and apply again", file)
		}
	}
	return nil
}

var errConflict = errors.New("conflict")

// obstructed reports whether a file or a link stands where one of a path's folders must be.
func (p Project) obstructed(file string, deleted map[string]bool) bool {
	for dir := filepath.Dir(file); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(p.Top, dir)); err == nil && !info.IsDir() && !deleted[dir] {
			return true
		}
	}
	return false
}

func (p Project) mergeFile(ctx context.Context, d Difference, buffers map[string][]byte) (Edit, error) {
	if d.from.mode == modeSubmodule || d.to.mode == modeSubmodule {
		return Edit{}, fmt.Errorf("the change moves the submodule %s; merge its branch with git instead", d.Path)
	}
	ours, oursErr := readVersion(filepath.Join(p.Top, d.Path))
	base, baseErr := p.checkedOut(ctx, d.Path, d.from)
	theirs, theirsErr := p.checkedOut(ctx, d.Path, d.to)
	if err := errors.Join(oursErr, baseErr, theirsErr); err != nil {
		return Edit{}, err
	}
	if text, open := buffers[d.Path]; open && ours != nil {
		ours.Content = text
	}
	if ours != nil && base != nil && !isBinary(ours) {
		matchLineEndings(ours, base, theirs)
	}
	edit := Edit{Path: d.Path, Old: ours, New: theirs}
	switch {
	case same(ours, theirs):
		return edit, nil
	case ours == nil || base == nil || theirs == nil || (ours.Mode|base.Mode|theirs.Mode)&fs.ModeSymlink != 0:
		if same(ours, base) {
			return edit, nil
		}
		return edit, errConflict
	}
	content, err := mergeText(ctx, ours.Content, base.Content, theirs.Content)
	edit.New = &Version{content, ours.Mode}
	if base.Mode != theirs.Mode {
		edit.New.Mode = ours.Mode&^0o111 | theirs.Mode&0o111
	}
	return edit, err
}

func same(a, b *Version) bool {
	if a == nil || b == nil {
		return a == b
	}
	return kindOf(a.Mode) == kindOf(b.Mode) && bytes.Equal(a.Content, b.Content)
}

func isBinary(v *Version) bool { return bytes.IndexByte(v.Content, 0) >= 0 }

// matchLineEndings gives both sides of the change the user's line endings, where git would write others.
func matchLineEndings(ours, base, theirs *Version) {
	from, to := lineEnding(base.Content), lineEnding(ours.Content)
	if from == "" || to == "" || from == to {
		return
	}
	for _, version := range []*Version{base, theirs} {
		if version != nil && lineEnding(version.Content) == from {
			version.Content = bytes.ReplaceAll(version.Content, []byte(from), []byte(to))
		}
	}
}

// lineEnding returns the one that a text uses throughout, or "".
func lineEnding(text []byte) string {
	switch lines, crlf := bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r\n")); {
	case lines > 0 && crlf == 0:
		return "\n"
	case lines > 0 && crlf == lines:
		return "\r\n"
	}
	return ""
}

func readVersion(file string) (*Version, error) {
	info, err := os.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(file)
		return &Version{[]byte(target), fs.ModeSymlink}, err
	case !info.Mode().IsRegular():
		return nil, errConflict
	}
	content, err := os.ReadFile(file)
	return &Version{content, info.Mode().Perm()}, err
}

// checkedOut returns an entry as git would write it to the checkout.
func (p Project) checkedOut(ctx context.Context, file string, e entry) (*Version, error) {
	mode, args := fs.FileMode(0o644), []string{"cat-file", "--filters", "--path=" + file, e.object}
	switch e.mode {
	case modeAbsent:
		return nil, nil
	case modeLink:
		mode, args = fs.ModeSymlink, []string{"cat-file", "blob", e.object}
	case modeExecutable:
		mode = 0o755
	}
	content, err := p.Git().Output(ctx, args...)
	return &Version{content, mode}, err
}

func mergeText(ctx context.Context, ours, base, theirs []byte) ([]byte, error) {
	switch {
	case bytes.Equal(ours, base):
		return theirs, nil
	case bytes.Equal(theirs, base):
		return ours, nil
	}
	dir, err := os.MkdirTemp("", "truegreen-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, content := range map[string][]byte{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	merged, err := Git{Dir: dir}.Output(ctx, "merge-file", "--stdout", "ours", "base", "theirs")
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.Exited() {
		return nil, errConflict // git also declines binary files this way.
	}
	return merged, err
}
