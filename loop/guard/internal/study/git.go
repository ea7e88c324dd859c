package main

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/repo"
)

type commit struct{ hash, subject string }

// history lists the commits that have exactly one parent, newest first.
func history(ctx context.Context, project repo.Project) ([]commit, error) {
	log, err := project.Git().Line(ctx, "log", "--min-parents=1", "--max-parents=1", "--format=%H %s")
	var commits []commit
	for line := range strings.Lines(log) {
		hash, subject, _ := strings.Cut(line, " ")
		commits = append(commits, commit{hash, subject})
	}
	return commits, err
}

// changesOf lists what a commit changes in the files of its parent.
func changesOf(ctx context.Context, project repo.Project, hash string, parent guard.Tree) ([]guard.Change, error) {
	differences, err := project.Differences(ctx, hash+"^", hash)
	if err != nil {
		return nil, err
	}
	tree, err := project.OpenTree(ctx, hash)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	var changes []guard.Change
	for _, d := range differences {
		old, existed := parent.Read(d.Path)
		content, exists := tree.Read(d.Path)
		if exists != existed || !bytes.Equal(old, content) { // That leaves out modes and submodules.
			changes = append(changes, guard.Change{Path: d.Path, Content: content, Deleted: !exists})
		}
	}
	return changes, nil
}

// overlay is a tree with some changes laid over it.
type overlay struct {
	under   guard.Tree
	changes map[string]guard.Change
}

func with(tree guard.Tree, changes []guard.Change) overlay {
	o := overlay{tree, map[string]guard.Change{}}
	for _, change := range changes {
		o.changes[change.Path] = change
	}
	return o
}

func (o overlay) Paths() []string {
	paths := slices.AppendSeq(slices.Clone(o.under.Paths()), maps.Keys(o.changes))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(file string) bool { return o.changes[file].Deleted })
}

func (o overlay) Read(file string) ([]byte, bool) {
	if change, ok := o.changes[file]; ok {
		return change.Content, !change.Deleted
	}
	return o.under.Read(file)
}
