package workspace

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"truegreen/loop/repo"
)

// plainIndex makes git keep a whole index in one file, and believe only what stat shows.
var plainIndex = []string{
	"core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false", "core.untrackedCache=false",
	"core.ignoreStat=false", "core.trustctime=true", "core.checkStat=default", "core.safecrlf=false", "submodule.recurse=false",
}

// withSettings puts plainIndex, and any others, before git's arguments.
func withSettings(settings []string, args ...string) []string {
	settings = slices.Concat(plainIndex, settings)
	if _, err := exec.LookPath("git-lfs"); err != nil {
		// Pointer files are then left as they are, which most tests can live with.
		settings = append(settings, "filter.lfs.required=false", "filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.clean=")
	}
	var all []string
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	return append(all, args...)
}

// inCache is withSettings for a worktree in the cache, which has modes and links even where the user's has not.
func inCache(args ...string) []string {
	return withSettings([]string{"core.fileMode=true", "core.symlinks=true"}, args...)
}

// gitPath asks rev-parse for a path, which is absolute and free of links.
func gitPath(ctx context.Context, dir string, args ...string) (string, error) {
	return repo.Git{Dir: dir}.Line(ctx, append([]string{"rev-parse", "--path-format=absolute"}, args...)...)
}

// updateIndex gives the files, if there are any, to a command that reads them with --stdin.
func updateIndex(ctx context.Context, git repo.Git, files, args []string) error {
	if len(files) == 0 {
		return nil
	}
	git.Stdin = nulSeparated(files)
	_, err := git.Output(ctx, slices.Concat(args, []string{"-z", "--stdin"})...)
	return err
}

// setEntries writes lines of mode, object and path to the index. Mode 0 removes.
func setEntries(ctx context.Context, git repo.Git, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	git.Stdin = nulSeparated(lines)
	_, err := git.Output(ctx, withSettings(nil, "update-index", "--add", "--replace", "-z", "--index-info")...)
	return err
}

// nulSeparated is the input of a command that is given -z.
func nulSeparated(items []string) io.Reader {
	return strings.NewReader(strings.Join(items, "\x00") + "\x00")
}

// copyIndex keeps the index's time, by which git knows which of its entries to distrust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(replaceFile(to, content), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
