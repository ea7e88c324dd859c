package loop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"truegreen/loop/guard"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/layers"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

// divider puts the guard to work on git trees, all against one base.
type divider struct {
	project Project
	base    string
	tree    *repo.Tree
	rules   guard.Rules
	guard   *guard.Guard
	// dismissed holds ids of findings, each true once the run has said that it left that one out.
	dismissed map[string]bool
	note      func(format string, args ...any)
}

// division is a submitted tree, taken apart. The trees are git tree ids.
type division struct {
	// product has the base's tests, and tests the base's product code.
	// proposed is product with the test edits that weaken nothing.
	product, tests, proposed string
	productChanges           []guard.Change
	// The files are relative to the project's root.
	editedTests, proposal []string
	weakenings            []result.Finding
	// weakened lists the files with a weakening, dismissed or not.
	weakened []string
	// testEdits tells these edits to the tests from any others.
	testEdits string
}

func (r *run) openDivider(ctx context.Context, base string, layer layers.Layer, reported []result.Case) (*divider, error) {
	choices, err := r.Store.Choices()
	if err != nil {
		return nil, err
	}
	tree, err := r.OpenTree(ctx, base)
	if err != nil {
		return nil, err
	}
	d := &divider{project: r.Project, base: base, tree: tree, rules: r.rules(r.config, layer, reported), dismissed: map[string]bool{}, note: r.note}
	d.guard = guard.New(tree, d.rules)
	for _, id := range slices.Concat(choices.Dismissed, r.config.Dismissed) {
		d.dismissed[id] = false
	}
	return d, nil
}

func (d *divider) close() { d.tree.Close() }

func (d *divider) divide(ctx context.Context, submitted string) (division, error) {
	changes, err := d.changes(ctx, submitted)
	if err != nil {
		return division{}, err
	}
	var divided division
	var product, tests, proposed []workspace.FileChange
	for _, edit := range d.guard.Split(changes) {
		file := edit.Submitted.Path
		whole := workspace.FileChange{Path: file, Deleted: edit.Submitted.Deleted, ModeFrom: submitted}
		if edit.Product != nil {
			divided.productChanges = append(divided.productChanges, *edit.Product)
		}
		if edit.Tests == nil && !d.guard.Protects(file) {
			product, proposed = append(product, whole), append(proposed, whole)
			continue
		}
		divided.editedTests = append(divided.editedTests, d.project.FromRoot(file))
		divided.testEdits = fmt.Sprintf("%x", sha256.Sum256(slices.Concat([]byte(divided.testEdits+file), cmp.Or(edit.Tests, &edit.Submitted).Content)))
		if len(edit.Weakenings) > 0 {
			divided.weakened = append(divided.weakened, d.project.FromRoot(file))
		}
		weakenings := d.publish(findingsOf(edit.Weakenings))
		divided.weakenings = append(divided.weakenings, weakenings...)
		if edit.Product == nil {
			tests = append(tests, whole)
		} else {
			product, tests = append(product, fileChange(edit.Product)...), append(tests, fileChange(edit.Tests)...)
		}
		if len(weakenings) == 0 {
			proposed, divided.proposal = append(proposed, whole), append(divided.proposal, d.project.FromRoot(file))
		} else {
			proposed = append(proposed, fileChange(edit.Product)...)
		}
	}
	var productErr, testsErr, proposedErr error
	divided.product, productErr = workspace.EditTree(ctx, d.project.Top, d.base, product)
	divided.tests, testsErr = workspace.EditTree(ctx, d.project.Top, d.base, tests)
	divided.proposed, proposedErr = workspace.EditTree(ctx, d.project.Top, d.base, proposed)
	return divided, errors.Join(d.tree.Err(), productErr, testsErr, proposedErr)
}

func (d *divider) changes(ctx context.Context, submitted string) ([]guard.Change, error) {
	differences, err := d.project.Differences(ctx, d.base, submitted)
	if err != nil {
		return nil, err
	}
	tree, err := d.project.OpenTree(ctx, submitted)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	changes := make([]guard.Change, len(differences))
	for i, difference := range differences {
		content, _ := tree.Read(difference.Path)
		changes[i] = guard.Change{Path: difference.Path, Content: content, Deleted: difference.Deleted()}
	}
	return changes, tree.Err()
}

func fileChange(change *guard.Change) []workspace.FileChange {
	if change == nil {
		return nil
	}
	// The content is never nil, which would stand for an entry taken whole.
	return []workspace.FileChange{{Path: change.Path, Content: append([]byte{}, change.Content...), Deleted: change.Deleted}}
}

// ownSkips lists the cases that the base could not run and that now skip themselves, whatever the product does.
func (d *divider) ownSkips(base, now result.Gate, divided division) []string {
	old := base.ByID()
	var ids []string
	for _, c := range now.Cases() {
		id := c.ID
		if _, known := old[id]; !known {
			id = c.Parent
		}
		c.Declared.File = d.project.FromTop(c.Declared.File)
		if c.Status == result.Skipped && old[id].Status == result.NotRun && d.guard.SkipsItself(c, divided.productChanges) {
			ids = append(ids, id)
		}
	}
	return ids
}
