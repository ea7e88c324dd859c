package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"truegreen/loop/repo"
)

// NoteTree is a Snapshot that may never be needed. It returns a tree whose new
// objects are in the given folder, and not in the repository, until CommitNoted.
func NoteTree(ctx context.Context, top, head, objects string) (string, error) {
	index, err := gitPath(ctx, top, "--git-path", "index")
	if err != nil {
		return "", err
	}
	env, err := quarantine(ctx, top, objects)
	if err != nil {
		return "", err
	}
	return snapshotTree(ctx, top, index, head, env...)
}

// CommitNoted brings a noted tree into the repository, and returns the commit that Snapshot would have.
func CommitNoted(ctx context.Context, top, head, objects, tree string) (string, error) {
	if isTreeOf(ctx, top, head, tree) {
		return head, nil
	}
	env, err := quarantine(ctx, top, objects)
	if err != nil {
		return "", err
	}
	packer, prefix := repo.Git{Dir: top, Env: env, Stdin: strings.NewReader(tree + "\n")}, filepath.Join(objects, "noted")
	// One pack is wanted, and nothing of what a partial clone has yet to fetch.
	name, err := packer.Line(ctx, "-c", "pack.packSizeLimit=0", "pack-objects", "--quiet", "--revs", "--local", "--missing=allow-promisor", "--window=0", prefix)
	if err != nil {
		return "", err
	}
	pack, err := os.Open(prefix + "-" + name + ".pack")
	if err != nil {
		return "", err
	}
	defer pack.Close()
	if _, err := (repo.Git{Dir: top, Stdin: pack}).Output(ctx, "unpack-objects", "-q"); err != nil {
		return "", err
	}
	return commitSnapshot(ctx, top, head, tree)
}

// quarantine returns the variables with which git reads the repository's objects, and writes to a folder.
func quarantine(ctx context.Context, top, objects string) ([]string, error) {
	own, err := gitPath(ctx, top, "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	// Quoted, since a colon would split the path.
	alternate := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(own) + `"`
	return []string{"GIT_OBJECT_DIRECTORY=" + objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + alternate}, os.MkdirAll(objects, 0o700)
}
