package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/guard"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// entry is a round's commit, which changes tests alone, and what has been measured of it.
type entry struct {
	commit  string
	divided division
	// strays are the new files that were left out, as they are neither tests nor code.
	strays   []string
	whole    result.Gate
	entrants []*entrant
}

// admit formats and commits a round that leaves the product as it is, and weakens no test.
func (g *grower) admit(ctx context.Context, round *journal.Round, submitted string) (*entry, error) {
	admitted := &entry{}
	divided, err := g.divider.divide(ctx, submitted)
	if err != nil {
		return nil, err
	}
	var strays []workspace.FileChange
	for _, change := range divided.productChanges {
		if _, old := g.divider.tree.Read(change.Path); !old && syntax.LanguageOf(change.Path) == "" {
			strays, admitted.strays = append(strays, workspace.FileChange{Path: change.Path, Deleted: true}), append(admitted.strays, g.FromRoot(change.Path))
		}
	}
	round.SetAside = append(round.SetAside, admitted.strays...)
	if submitted, err = workspace.EditTree(ctx, g.Top, submitted, strays); err != nil {
		return nil, err
	}
	if _, err := g.onlyStrengthens(ctx, round, submitted); err != nil {
		return nil, err
	}

	tree, err := g.format(ctx, submitted, g.base)
	if err == nil {
		message := fmt.Sprintf("Add tests to %s, round %d\n\nMade by %s in Truegreen run %s.", g.layer.Name, round.Number, g.agent.Name(), g.journal.ID())
		admitted.commit, err = g.desk.Commit(ctx, tree, g.base, message)
	}
	err = g.notCommitted(ctx, err, round.Number, submitted)
	if refused, ok := errors.AsType[*refusal](err); ok {
		return nil, &rejection{result.Collected, refused.Error()}
	} else if err != nil {
		return nil, err
	}
	admitted.divided, err = g.onlyStrengthens(ctx, round, admitted.commit) // A formatter or a hook may have changed more.
	return admitted, err
}

func (g *grower) onlyStrengthens(ctx context.Context, round *journal.Round, tree string) (division, error) {
	divided, err := g.divider.divide(ctx, tree)
	if err != nil {
		return divided, err
	}
	var product, misplaced []string
	for _, change := range divided.productChanges {
		file := g.FromRoot(change.Path)
		if _, old := g.divider.tree.Read(change.Path); !old && len(guard.Tests(file, change.Content)) > 0 {
			misplaced = append(misplaced, file)
		} else {
			product = append(product, file)
		}
	}
	switch settings := slices.IndexFunc(divided.editedTests, func(file string) bool { return path.Base(file) == config.FileName }); {
	case product != nil:
		return divided, &rejection{result.Frozen, "it changes " + report.Few(product) + ", which is product code and must stay as it is"}
	case settings >= 0:
		return divided, &rejection{result.Frozen, "it changes " + divided.editedTests[settings] + ", which must stay as it is"}
	case len(divided.weakenings) > 0:
		return divided, g.refuseFor(round, divided.weakenings, nil)
	case misplaced != nil || len(divided.editedTests) == 0:
		return divided, g.uncollected(ctx, slices.Concat(misplaced, round.SetAside))
	}
	return divided, nil
}

// refuseFor rejects a round for its findings, unless there is an error to return.
func (g *grower) refuseFor(round *journal.Round, findings []result.Finding, err error) error {
	for _, finding := range findings {
		finding.SetAside = true
		round.Findings, g.evidence.Findings = append(round.Findings, finding), withFindings(g.evidence.Findings, finding)
	}
	if err != nil {
		return err
	}
	return &rejection{result.Frozen, "it weakens the tests at " + report.Place(findings[0].Location) + ": " + strings.TrimSuffix(findings[0].Message, ".")}
}

// uncollected rejects a round whose tests the runner does not run, and says where it looks.
func (g *grower) uncollected(ctx context.Context, files []string) error {
	at, err := g.desk.checkOut(ctx, g.base)
	why := "the runner does not collect a new or tightened test from " + cmp.Or(report.Few(files), "the change")
	return cmp.Or(err, error(&rejection{result.Collected, why + "\n" + strings.Join(g.whereTestsGo(at), "\n")}))
}
