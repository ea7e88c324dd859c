package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/repo"
)

func (w *Watcher) observe(ctx context.Context) observation {
	o := observation{values: map[subject]string{}, unreadable: map[string]error{}}
	for kind, observe := range map[string]func(context.Context, map[subject]string) error{
		"checkout": w.observeCheckout, "refs": w.observeRefs, "config": w.observeConfig, "hooks": w.observeHooks,
	} {
		if err := observe(ctx, o.values); err != nil {
			o.unreadable[kind] = err
		}
	}
	w.shared(o.values)
	return o
}

func (w *Watcher) observeCheckout(ctx context.Context, values map[subject]string) error {
	found, err := surveyCheckout(ctx, w.top)
	if err != nil {
		return err
	}
	for _, file := range slices.AppendSeq(slices.DeleteFunc(slices.Clone(found.extras), isCache), maps.Keys(found.own)) {
		if at := stampAt(filepath.Join(w.top, file)); at.isContent() {
			values[subject{kind: "checkout", name: file}] = fmt.Sprint(at)
		}
	}
	for _, root := range found.dependencies() {
		var stamps []string
		walk(filepath.Join(w.top, root), root, func(file string, at stamp) bool {
			// Change times are left out, since pnpm and uv move them by linking the same files elsewhere.
			if at.isContent() {
				stamps = append(stamps, fmt.Sprint(file, at.Mode, at.Size, at.Modified, at.Inode))
			}
			return !isVolatile(file) && !isBytecode(file)
		})
		if slices.Sort(stamps); len(stamps) > 0 {
			values[subject{kind: "checkout", name: root}] = digest(stamps...)
		}
	}
	// The entries, since the file itself is rewritten by any `git status`.
	staged, err := repo.Git{Dir: w.top}.Output(ctx, "ls-files", "-z", "-v", "--stage")
	values[subject{kind: "checkout", name: "git's index"}] = digest(string(staged))
	return err
}

func (w *Watcher) observeRefs(ctx context.Context, values map[subject]string) error {
	git := repo.Git{Dir: w.top}
	out, err := git.Line(ctx, "for-each-ref", "--format=%(objectname) %(refname)")
	for line := range strings.Lines(out) {
		object, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.HasPrefix(ref, "refs/heads/truegreen/") && !strings.HasPrefix(ref, "refs/truegreen/") {
			values[subject{"refs", ref, strings.HasPrefix(ref, "refs/replace/")}] = object
		}
	}
	head, detached := git.Line(ctx, "symbolic-ref", "--quiet", "HEAD")
	if detached != nil {
		head, _ = repo.Project{Top: w.top}.Commit(ctx, "HEAD")
	}
	values[subject{kind: "refs", name: "HEAD"}] = head
	return err
}

// graveSettings are the starts and ends of the names of settings that make git run a program, or write other content.
var graveSettings = [][2]string{
	{"core.", ""}, {"filter.", ""}, {"include.", ""}, {"includeif.", ""}, {"extensions.", ""}, {"hook.", ""}, {"attr.", ""}, {"gpg.", ""},
	{"lfs.", ".path"}, {"lfs.extension.", ""}, {"diff.", ".textconv"}, {"diff.", ".command"}, {"diff.external", ""}, {"merge.", ".driver"},
	{"submodule.", ".update"}, {"init.templatedir", ""},
}

func (w *Watcher) observeConfig(ctx context.Context, values map[subject]string) error {
	git := repo.Git{Dir: w.top}
	settings, err := git.List(ctx, "config", "--list", "-z")
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "\n")
		grave := slices.ContainsFunc(graveSettings, func(ends [2]string) bool {
			return strings.HasPrefix(name, ends[0]) && strings.HasSuffix(name, ends[1])
		})
		values[subject{"config", name, grave}] += value + "\x00"
	}
	// Housekeeping rewrites info/refs, so the others are named.
	for name, grave := range map[string]bool{
		"info/attributes": true, "info/grafts": true, "objects/info/alternates": true, "info/exclude": false, "info/sparse-checkout": false,
	} {
		observeFile(values, subject{"config", name, grave}, filepath.Join(w.common, name))
	}
	observeFile(values, subject{"config", "the global attributes file", true}, globalAttributes(ctx, git, settings))
	return err
}

func (w *Watcher) observeHooks(ctx context.Context, values map[subject]string) error {
	folder, _ := hooksFolder(ctx, w.top, w.common)
	entries, _ := os.ReadDir(folder) // There need be none.
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".sample") {
			observeFile(values, subject{"hooks", entry.Name(), true}, filepath.Join(folder, entry.Name()))
		}
	}
	return nil
}

// observeFile goes by content, since installers rewrite hooks that are already there.
func observeFile(values map[subject]string, s subject, file string) {
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		content, _ := os.ReadFile(file)
		values[s] = digest(info.Mode().String(), string(content))
	}
}
