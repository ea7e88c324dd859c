package workspace

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"truegreen/loop/repo"
)

// FileChange is one edit to a git tree.
type FileChange struct {
	// Path is a slash path from the top of the repository.
	Path string
	// Content is stored as it is, without git's filters. If it is nil and the
	// file is not Deleted, the file is taken whole from ModeFrom.
	Content []byte
	Deleted bool
	// ModeFrom is a tree-ish whose mode for Path is used. Without one the mode is the edited tree's, or 100644.
	ModeFrom string
}

// EditTree returns a tree with the changes made to it.
func EditTree(ctx context.Context, top, tree string, changes []FileChange) (string, error) {
	dir, remove, err := scratch()
	if err != nil {
		return "", err
	}
	defer remove()
	git := repo.Git{Dir: top, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}}
	if _, err := git.Output(ctx, withSettings(nil, "read-tree", "--end-of-options", tree)...); err != nil {
		return "", err
	}
	trees := map[string]map[string]entry{"": nil}
	var lines []string
	for _, change := range changes {
		for _, treeish := range []string{tree, change.ModeFrom} {
			if _, read := trees[treeish]; !read {
				if trees[treeish], err = readTree(ctx, git, treeish); err != nil {
					return "", err
				}
			}
		}
		line, err := change.indexLine(ctx, git, trees[tree][change.Path], trees[change.ModeFrom][change.Path])
		if err != nil {
			return "", err
		}
		lines = append(lines, line)
	}
	if err := setEntries(ctx, git, lines); err != nil {
		return "", err
	}
	return git.Line(ctx, withSettings(nil, "write-tree")...)
}

func (c FileChange) indexLine(ctx context.Context, git repo.Git, current, model entry) (string, error) {
	// Git would pass over such a path with no more than a warning.
	if !filepath.IsLocal(c.Path) || c.Path != path.Clean(c.Path) || c.Path == "." || hasFolder(strings.ToLower(c.Path), ".git") || strings.ContainsRune(c.Path, 0) {
		return "", fmt.Errorf("%q is not a path inside the repository", c.Path)
	}
	e := cmp.Or(model, current, entry{Mode: modeFile})
	if c.Content == nil && !c.Deleted && c.ModeFrom != "" {
		if model == (entry{}) {
			return "", fmt.Errorf("cannot take %s from %s, which has no such file", c.Path, c.ModeFrom)
		}
		return e.Mode + " " + e.Object + "\t" + c.Path, nil
	}
	if c.Deleted {
		e.Mode = "0"
	}
	var err error
	if !c.Deleted || e.Object == "" { // Even a removal has to name some object.
		git.Stdin = bytes.NewReader(c.Content)
		e.Object, err = git.Line(ctx, "hash-object", "-w", "--no-filters", "--stdin")
	}
	return e.Mode + " " + e.Object + "\t" + c.Path, err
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

// CommitTree makes a commit without hooks or a signature. An empty parent makes a root commit.
func CommitTree(ctx context.Context, top, tree, parent, message string) (string, error) {
	return commitUnsigned(ctx, top, draft{tree, parent, tidyMessage(message)})
}

func commitUnsigned(ctx context.Context, top string, d draft, env ...string) (string, error) {
	git := repo.Git{Dir: top, Env: append(identity(ctx, top), env...), Stdin: strings.NewReader(d.message)}
	return git.Line(ctx, d.arguments("--no-gpg-sign")...)
}

// draft is a commit that is yet to be made.
type draft struct{ tree, parent, message string }

// arguments are those with which git makes the commit, given its message as input.
func (d draft) arguments(signing string) []string {
	// Git labels a message with the user's encoding, and does not convert it.
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", signing, d.tree}
	if d.parent != "" {
		args = append(args, "-p", d.parent)
	}
	return args
}

func tidyMessage(message string) string {
	return strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
}

// identity returns the variables that stand in for the parts of an identity that git does not know.
func identity(ctx context.Context, top string) []string {
	git := repo.Git{Dir: top}
	var env []string
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if _, err := git.Output(ctx, "var", role+"_IDENT"); err != nil {
			name, _ := git.Line(ctx, "config", "user.name")
			email, _ := git.Line(ctx, "config", "user.email")
			env = append(env, role+"_NAME="+cmp.Or(name, "Truegreen"), role+"_EMAIL="+cmp.Or(email, "truegreen@localhost"))
		}
	}
	return env
}
