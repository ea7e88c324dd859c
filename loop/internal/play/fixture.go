package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"truegreen/scenarios"
)

// The limits past which a fixture is refused.
const (
	maxFixtureFiles = 100_000
	maxFixtureBytes = 1 << 30
)

// copyFixture copies a fixture, with its baseline laid over it.
func copyFixture(ctx context.Context, from, to *project, note func(string)) error {
	entries, err := listFixture(from)
	if err != nil {
		return err
	}
	var links []string
	for _, source := range entries {
		name := strings.TrimPrefix(source.name, scenarios.BaselineFolder+"/")
		if err := errors.Join(ctx.Err(), copyEntry(from, source, to, name)); err != nil {
			return err
		}
		if source.mode&fs.ModeSymlink != 0 {
			links = append(links, name)
		}
	}
	// Through such a link, an agent or a command would edit the user's own files.
	var leaving []string
	for _, link := range links {
		if _, err := to.Stat(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
			leaving = append(leaving, link)
			note(fmt.Sprintf("the link %s leads out of the fixture, and was not copied", link))
		}
	}
	for _, link := range leaving {
		if err := to.RemoveAll(link); err != nil {
			return err
		}
	}
	return nil
}

type fixtureEntry struct {
	name string
	mode fs.FileMode
}

// listFixture returns what to copy, with the baseline's files last.
func listFixture(from *project) ([]fixtureEntry, error) {
	var own, baseline []fixtureEntry
	var size int64
	err := fs.WalkDir(from.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || name == scenarios.BaselineFolder {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > maxFixtureBytes || len(own)+len(baseline) == maxFixtureFiles {
			return fmt.Errorf("it is over the limit of %d files or %d GB; leave in it only what the scenario needs", maxFixtureFiles, maxFixtureBytes>>30)
		}
		if strings.HasPrefix(name, scenarios.BaselineFolder+"/") {
			baseline = append(baseline, fixtureEntry{name, info.Mode()})
		} else {
			own = append(own, fixtureEntry{name, info.Mode()})
		}
		return nil
	})
	return append(own, baseline...), err
}

func copyEntry(from *project, source fixtureEntry, to *project, name string) error {
	if source.mode.IsDir() {
		return to.MkdirAll(name, 0o755)
	}
	if err := to.RemoveAll(name); err != nil {
		return err
	}
	switch {
	case source.mode&fs.ModeSymlink != 0:
		destination, err := from.Readlink(source.name)
		if err != nil {
			return err
		}
		return to.Symlink(destination, name)
	case !source.mode.IsRegular(), path.Base(name) == ".git": // A submodule's .git file points into the user's repository.
		return nil
	}
	in, err := from.Open(source.name)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, source.mode.Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
