package repo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// TreeFile is a file, link or submodule of a tree, by its path from the top.
type TreeFile struct{ Path, Mode, Object string }

// TreeFiles lists all that a commit or tree holds, at any depth.
func (g Git) TreeFiles(ctx context.Context, treeish string) ([]TreeFile, error) {
	lines, err := g.List(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", treeish)
	files := make([]TreeFile, len(lines))
	for i, line := range lines {
		head, file, _ := strings.Cut(line, "\t")
		mode, rest, _ := strings.Cut(head, " ")
		_, object, _ := strings.Cut(rest, " ")
		files[i] = TreeFile{file, mode, object}
	}
	return files, err
}

// Tree reads the files of one commit or tree, by their paths from Top.
type Tree struct {
	blobs map[string]string
	paths []string

	mu       sync.Mutex // guards the conversation with git, and err
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	err      error
}

// OpenTree starts reading a tree. The caller must Close it.
func (p Project) OpenTree(ctx context.Context, treeish string) (*Tree, error) {
	files, err := p.Git().TreeFiles(ctx, treeish)
	if err != nil {
		return nil, err
	}
	tree := &Tree{blobs: make(map[string]string, len(files)), git: p.Git().command(ctx, "cat-file", "--batch")}
	for _, file := range files {
		if file.Mode != modeSubmodule {
			tree.blobs[file.Path], tree.paths = file.Object, append(tree.paths, file.Path)
		}
	}
	slices.Sort(tree.paths)
	tree.paths = slices.Compact(tree.paths)
	if tree.requests, err = tree.git.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := tree.git.StdoutPipe()
	if err != nil {
		return nil, err
	}
	tree.replies = bufio.NewReader(replies)
	return tree, tree.git.Start()
}

// Paths lists every file, sorted.
func (t *Tree) Paths() []string { return t.paths }

// Read returns a file's content, and whether the tree has it. Err tells of a failed read.
func (t *Tree) Read(file string) ([]byte, bool) {
	blob, ok := t.blobs[file]
	if !ok {
		return nil, false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	content, err := t.fetch(blob)
	if err != nil && t.err == nil {
		t.err = fmt.Errorf("git cannot read %s (%w); check the repository with `git fsck`", file, err)
	}
	return content, true
}

func (t *Tree) fetch(blob string) ([]byte, error) {
	if _, err := fmt.Fprintln(t.requests, blob); err != nil {
		return nil, err
	}
	header, err := t.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, blob+" blob ")))
	if err != nil {
		return nil, fmt.Errorf("object %s", strings.TrimSpace(header))
	}
	content := make([]byte, size+1) // A newline follows each object.
	_, err = io.ReadFull(t.replies, content)
	return content[:size], err
}

// Err returns the first failure of a Read.
func (t *Tree) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// Close ends the git process behind the tree.
func (t *Tree) Close() {
	_ = t.requests.Close()
	_ = t.git.Wait()
}
