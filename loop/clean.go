package loop

import (
	"context"
	"fmt"
	"strings"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/report"
)

// Clean frees the disk that the repository's runs take, but for the newest keep of each series. It deletes no ref.
func (p Project) Clean(ctx context.Context, keep int, dryRun bool) (report.Cleaning, error) {
	done := report.Cleaning{DryRun: dryRun, Removed: []journal.Litter{}, Kept: []report.Spared{}}
	if keep < 1 {
		return done, Usagef("--keep is %d; give 1 or more, so that each layer keeps its last result", keep)
	}
	found, err := p.Store.Inventory(ctx, journal.Retention{Least: keep, Most: keep, Caches: true})
	if err != nil {
		return done, err
	}
	for _, litter := range found.Litter {
		if !dryRun {
			if err := p.Store.Remove(litter); err != nil {
				return done, fmt.Errorf("cannot remove %s: %w; check its permissions", litter.Path, err)
			}
		}
		done.Add(litter)
	}
	checkouts := []string{p.Top}
	if p.HasRepository() {
		listed, err := p.Git().Line(ctx, "worktree", "list", "--porcelain") // Git has -z here only since 2.36.
		if err != nil {
			return done, err
		}
		for line := range strings.SplitSeq(listed, "\n") {
			if checkout, ok := strings.CutPrefix(line, "worktree "); ok {
				checkouts = append(checkouts, checkout)
			}
		}
	}
	locked, err := workspace.Clean(checkouts, p.CommonDir, dryRun, func(dir string) {
		done.Add(journal.Litter{Kind: "workspace", Path: dir, Bytes: journal.SizeOf(dir)})
	})
	if err != nil {
		return done, fmt.Errorf("cannot remove a workspace: %w; check its permissions", err)
	}
	done.Spare(report.StillRunning, found.Running)
	done.Spare(report.Locked, locked)
	done.Spare(report.Undiscarded, found.WithBranch)
	return done, nil
}
