package loop

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/shard"
	"truegreen/loop/journal"
	"truegreen/loop/result"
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

// Timings returns the file that balances the shards of later gates like a run's.
func Timings(run journal.Run) ([]byte, error) {
	if gate := run.Gate(); gate.Whole {
		return shard.TimingsOf(gate), nil
	}
	return nil, fmt.Errorf("run %s gated no whole layer, so it has no timings; take them from `truegreen merge`, or from a whole gate", run.ID)
}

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
		untracked, edited = p.gitPaths(ctx, "ls-files", "-z", "--others", "--exclude-standard"), p.gitPaths(ctx, "diff-index", "-z", "--name-only", "HEAD")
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

// relink returns checks in which the paths of logs and transcripts are replaced.
func relink(checks []result.Check, replace func(path string, failed bool) string) []result.Check {
	checks = slices.Clone(checks)
	for i := range checks {
		check := &checks[i]
		check.Log, check.Cases = replace(check.Log, !result.Gate{Checks: checks[i : i+1]}.Green()), slices.Clone(check.Cases)
		for j, c := range check.Cases {
			check.Cases[j].Transcript = replace(c.Transcript, c.Status.Red() || c.Status == result.Flaky)
		}
	}
	return checks
}

// pack takes along the ends of the logs and transcripts of failures, since the shard's machine may soon be gone.
func pack(checks []result.Check) ([]result.Check, map[string]string) {
	const longest, most = 256 << 10, 200
	files := map[string]string{}
	return relink(checks, func(file string, failed bool) string {
		if !failed || len(files) == most {
			return ""
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return ""
		}
		name := strconv.Itoa(len(files)) + filepath.Ext(file)
		files[name] = string(content[max(0, len(content)-longest):])
		return name
	}), files
}

// unpack keeps a shard's logs and transcripts with this run, under names of its own.
func (r *run) unpack(from shard.Result) []result.Check {
	return relink(from.Checks, func(name string, _ bool) string {
		content, packed := from.Files[name]
		if !packed {
			return ""
		}
		file := r.nextLog("shard " + strconv.Itoa(from.ID.Index))
		if path.Ext(name) == ".md" {
			file = strings.TrimSuffix(file, ".log") + ".md"
		}
		if os.WriteFile(file, []byte(secret.Clean(content)), 0o600) != nil {
			return ""
		}
		return file
	})
}
