package loop

import (
	"context"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/internal/shard"
)

// sharedTree names the checkout as it is on any machine: without the untracked results and timings that CI puts in it.
// The path of the timings starts at Root, and may be empty.
func (p Project) sharedTree(ctx context.Context, timings string) (tree shard.Result, err error) {
	sums, err := p.Store.Sums(ctx)
	if err != nil {
		return tree, err
	}
	untracked, edited := slices.Sorted(maps.Keys(sums)), []string(nil)
	if p.HasRepository() {
		tree.Head, _ = p.Commit(ctx, "HEAD") // A new repository has none.
		untracked, edited = p.gitPaths(ctx, "ls-files", "-z", "--others", "--exclude-standard"), p.gitPaths(ctx, "diff-index", "-z", "--name-only", "HEAD", "--")
	}
	for _, file := range untracked {
		if file == p.FromTop(timings) || isOutput(filepath.Join(p.Top, file)) {
			delete(sums, file)
		} else if p.HasRepository() {
			edited = append(edited, file)
		}
	}
	const named = 20
	tree.TimingsFile = timings
	tree.Tree, tree.Edited = sums.Fingerprint(), edited[:min(len(edited), named)]
	return tree, nil
}

// gitPaths lists nothing where git fails, which can only make two trees differ.
func (p Project) gitPaths(ctx context.Context, args ...string) []string {
	out, _ := p.Git().Output(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

func isOutput(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || !slices.Contains([]string{".json", ".xml", ".sarif"}, path.Ext(name)) {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256))
	return shard.IsOutput(start)
}
