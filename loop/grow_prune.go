package loop

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"truegreen/loop/guard"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// withoutIdlers takes out the new tests that catch nothing, and then examines and proves the rest again.
func (g *grower) withoutIdlers(ctx context.Context, round *journal.Round, e *entry) (*entry, error) {
	idle := slices.DeleteFunc(slices.Clone(e.entrants), func(one *entrant) bool { return one.proof != nil || !one.isNew })
	if len(idle) == 0 {
		return e, nil
	}
	refused := &rejection{result.Catching, idleness(idle) + "; send only tests that catch something"}
	tree, err := g.prune(ctx, e, idle)
	if err != nil || tree == "" {
		return nil, cmp.Or(err, error(refused))
	}
	trial := journal.Round{Number: round.Number}
	pruned, err := g.admit(ctx, &trial, tree)
	if err == nil {
		err = g.examine(ctx, &trial, pruned)
	}
	if err == nil {
		err = g.proveAgain(ctx, e, pruned)
	}
	if errors.As(err, new(*rejection)) {
		g.offer, g.growth.Failing, g.lastHarm = nil, nil, nil
		return nil, refused
	}
	g.note("Round %d: left out of the commit, because %s.", round.Number, idleness(idle))
	return pruned, err
}

// prune returns the round's tree without some tests, or "" if they cannot be told from the rest.
func (g *grower) prune(ctx context.Context, e *entry, idle []*entrant) (string, error) {
	tree, err := g.OpenTree(ctx, e.commit)
	if err != nil {
		return "", err
	}
	defer tree.Close()
	byFile := map[string][]guard.Test{}
	for _, one := range idle {
		file := g.FromTop(one.cases[0].Declared.File)
		switch {
		case one.test != nil:
			byFile[file] = append(byFile[file], *one.test)
		case g.check(one.cases[0].Check).Plays():
			byFile[file] = nil
		default:
			return "", nil
		}
	}
	var edits []workspace.FileChange
	for file, tests := range byFile {
		source, _ := tree.Read(file)
		_, old := g.divider.tree.Read(file)
		edits = append(edits, workspace.FileChange{Path: file, Content: guard.WithoutTests(file, source, tests), Deleted: !old && len(tests) == len(guard.Tests(file, source))})
	}
	return workspace.EditTree(ctx, g.Top, e.commit, edits)
}

// proveAgain carries proofs over to a tree with fewer tests, where they must hold as they did.
func (g *grower) proveAgain(ctx context.Context, before, now *entry) error {
	for _, one := range now.entrants {
		at := slices.IndexFunc(before.entrants, func(old *entrant) bool { return old.cases[0].ID == one.cases[0].ID && old.proof != nil })
		if at >= 0 {
			if err := g.confirm(ctx, now, one, before.entrants[at].proof); err != nil {
				return err
			}
		}
		if one.proof == nil && (one.isNew || at >= 0) {
			return &rejection{result.Catching, idleness([]*entrant{one})}
		}
	}
	if !slices.ContainsFunc(now.entrants, func(one *entrant) bool { return one.proof != nil }) {
		return &rejection{result.Catching, "no test is left"}
	}
	return nil
}
