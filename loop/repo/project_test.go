package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"truegreen/internal/testenv"
)

func TestFind(t *testing.T) {
	const files = "-- café app/truegreen.json --\n{}\n-- café app/src/a.go --\n-- tool/go.mod --\n-- tool/cmd/b.go --\n"
	inGit, loose := testenv.Repository(t, files), testenv.Folder(t, files)
	for _, c := range []struct{ top, from, root string }{
		{inGit, "café app/src", "café app"}, {inGit, "tool/cmd", "."},
		{loose, "café app/src", "café app"}, {loose, "tool/cmd", "tool"},
	} {
		project := open(t, filepath.Join(c.top, c.from))
		if project.Root != filepath.Join(c.top, c.root) || project.HasRepository() != (c.top == inGit) {
			t.Errorf("from %s: got %+v, want the root %s", c.from, project, c.root)
		}
	}
}

func TestFilesLeaveOutWhatToolsMake(t *testing.T) {
	dir := testenv.Repository(t, "-- Cargo.toml --\n-- src/target/mod.rs --\n")
	for _, file := range []string{"target/debug/app", "env/pyvenv.cfg", "env/bin/python", "web/node_modules/a/index.js", "web/target/new.js"} {
		testenv.Write(t, dir, file, "")
	}
	got, err := open(t, dir).Files(t.Context())
	if want := []string{"Cargo.toml", "src/target/mod.rs", "web/target/new.js"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestATreeIsReadInEitherObjectFormat(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		dir := testenv.Folder(t, "-- a b.txt --\none\n")
		testenv.Git(t, dir, "init", "-q", "--object-format", format)
		testenv.Git(t, dir, "add", "-A")
		testenv.Git(t, dir, "commit", "-qm", "Start")
		tree, err := open(t, dir).OpenTree(t.Context(), "HEAD")
		if err != nil {
			t.Fatal(err)
		}
		if content, ok := tree.Read("a b.txt"); !ok || string(content) != "one\n" || tree.Err() != nil {
			t.Errorf("%s: got %q, %v", format, content, tree.Err())
		}
		tree.Close()
	}
}

func TestARevisionIsNeverAnOption(t *testing.T) {
	if id, err := open(t, testenv.Repository(t, "")).Commit(t.Context(), "--all"); err == nil {
		t.Errorf("got %q", id)
	}
}

func TestACancelledGitLeavesNoLock(t *testing.T) {
	dir := testenv.Repository(t, "")
	orders, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer orders.Close()
	defer feed.Close()
	_, _ = feed.WriteString("start\ncreate refs/heads/new HEAD\nprepare\n")
	ctx, cancel := context.WithCancel(t.Context())
	lock := filepath.Join(dir, ".git/refs/heads/new.lock")
	if exists(filepath.Join(dir, ".git/reftable")) {
		lock = filepath.Join(dir, ".git/reftable/tables.list.lock")
	}
	go func() {
		for !exists(lock) && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	if _, err := (Git{Dir: dir, Stdin: orders}).Output(ctx, "update-ref", "--stdin"); !errors.Is(err, context.Canceled) || exists(lock) {
		t.Errorf("it ended with %v; the lock is left: %v", err, exists(lock))
	}
}
