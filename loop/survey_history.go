package loop

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"truegreen/loop/guard"
	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// How far a survey looks into gate history.
const (
	historyRuns     = 200
	maxBugs         = 10
	maxRecordedReps = 10
)

// bug is a revision on which a case failed, that passes now.
type bug struct {
	result.Repair
	// changes turn today's product into that revision's.
	changes []guard.Change
}

// findUnpinned lists the failures that were repaired with no new or tighter test.
func (s *survey) findUnpinned(ctx context.Context) error {
	var gates []result.Dated
	runs := map[string]journal.Run{}
	for run, gate := range s.layerGates(s.layer.Name) {
		if run.Kind != journal.Accept {
			gates = append(gates, result.Dated{Gate: gate, Run: run.ID, Tree: run.Measured.Fingerprint})
			s.recordReplies(gate)
			run.Measured, run.Final, run.Gaps = nil, nil, nil
			runs[run.ID] = run
		}
		if len(gates) == historyRuns {
			break
		}
	}
	slices.Reverse(gates)
	repairs := result.Repairs(gates)
	for _, repair := range repairs[:min(len(repairs), maxBugs)] {
		found, err := s.unpinned(ctx, repair, runs[repair.Run])
		if err != nil {
			return err
		} else if found != nil {
			s.add(found)
		}
	}
	return nil
}

// unpinned returns nil if the repair was not the product's, if its revision is gone, or if a later test fails there.
func (s *survey) unpinned(ctx context.Context, repair result.Repair, run journal.Run) (*gap, error) {
	lead := repair.Cases[0]
	commit, known := s.revisionOf(ctx, run)
	runnable := slices.Contains(checkNames(slices.Concat(s.layer.Checks, s.scenarioChecks())), lead.Check)
	if !known || !runnable || repair.Times == 1 && s.wasUncommitted(ctx, lead, commit) {
		return nil, nil
	}
	divided, err := s.divider.divide(ctx, commit)
	if err != nil {
		return nil, err
	}
	found := &bug{repair, divided.productChanges}
	at, inScope := s.repairedAt(found)
	if at.File == "" || !inScope && !slices.ContainsFunc(repair.Cases, s.inScope) {
		return nil, nil
	}
	if pinned, err := s.isPinned(ctx, found, commit, divided); pinned || err != nil {
		return nil, err
	}
	times := "once"
	if repair.Times > 1 {
		times = fmt.Sprintf("%d separate times", repair.Times)
	}
	return &gap{bug: found, Gap: result.Gap{
		ID: mutants.ID(result.Unpinned, lead.ID, repair.Tree), Kind: result.Unpinned, Location: at, Case: lead.ID, Weight: 100 * float64(repair.Times),
		Message:  lead.Name + " failed and was repaired, and no new test pins the repair",
		Evidence: fmt.Sprintf("it failed %s, last on %s in run %s", times, run.Started.Format(time.DateOnly), run.ID),
	}}, nil
}

// wasUncommitted reports whether a test had just been written when it failed, and so is itself the test of the repair.
func (s *survey) wasUncommitted(ctx context.Context, c result.Case, revision string) bool {
	file := s.FromTop(c.Declared.File)
	then, _ := s.Git().Output(ctx, "cat-file", "blob", revision+":"+file)
	before, _ := s.Git().Output(ctx, "cat-file", "blob", cmp.Or(workspace.Committed(ctx, s.Top, revision), revision)+":"+file) // It may not be there.
	claimed := map[uint64]bool{}
	addClaims(claimed, file, before)
	return len(then) > 0 && len(before) == 0 || slices.ContainsFunc(guard.Tests(file, then), func(test guard.Test) bool {
		return test.Line <= c.Declared.Line && c.Declared.Line <= test.EndLine && hasNewClaim(test, claimed)
	})
}

// revisionOf returns a commit of the files that a run gated, if that can still be had.
func (r *run) revisionOf(ctx context.Context, earlier journal.Run) (string, bool) {
	commit := earlier.BaseCommit
	if tested := earlier.Tested; tested != nil {
		commit, _ = workspace.CommitNoted(ctx, r.Top, tested.Head, earlier.TestedObjects(), tested.Tree)
	} else if earlier.Kind == journal.Verify && earlier.Change != nil {
		commit = earlier.Change.Commit
	}
	if commit == "" {
		return "", false
	}
	commit, err := r.Commit(ctx, commit)
	return commit, err == nil
}

// repairedAt returns the first changed line of the likeliest file, and whether that is the one asked for.
func (s *survey) repairedAt(b *bug) (at result.Location, asked bool) {
	rank := func(change guard.Change) int {
		file := s.FromRoot(change.Path)
		return slices.Index([]bool{
			file == s.plan.asked.File, slices.ContainsFunc(b.Cases[0].Frames, func(f result.Frame) bool { return f.File == file }),
			syntax.LanguageOf(file) != "", true,
		}, true)
	}
	changes := slices.DeleteFunc(slices.Clone(b.changes), func(change guard.Change) bool {
		_, exists := s.divider.tree.Read(change.Path)
		return !exists
	})
	if len(changes) == 0 {
		return at, false
	}
	change := slices.MinFunc(changes, func(a, b guard.Change) int { return cmp.Compare(rank(a), rank(b)) })
	now, _ := s.divider.tree.Read(change.Path)
	same := 0
	for same < min(len(now), len(change.Content)) && now[same] == change.Content[same] {
		same++
	}
	return result.Location{File: s.FromRoot(change.Path), Line: 1 + bytes.Count(now[:same], []byte("\n"))}, rank(change) == 0
}

// isPinned runs the tests that are new or changed since the bug on its revision. If they cannot run there, no other could be proven either.
func (s *survey) isPinned(ctx context.Context, b *bug, commit string, divided division) (bool, error) {
	if len(divided.editedTests) == 0 {
		return false, nil
	}
	then, err := s.OpenTree(ctx, commit)
	if err != nil {
		return false, err
	}
	defer then.Close()
	var later []result.Case
	for _, e := range s.entrantsOf(then, s.divider.tree, divided.editedTests, s.evidence.Base) {
		if e.tighter {
			later = append(later, e.cases...)
		}
	}
	if len(later) == 0 { // A scenario that this run does not play is taken at its word.
		return slices.Contains(divided.editedTests, b.Cases[0].Declared.File) && !slices.Contains(checkNames(s.layer.Checks), b.Cases[0].Check), then.Err()
	}
	s.step("Checking whether a later test fails on the revision of run %s", b.Run)
	gate, err := s.tryChanged(ctx, s.base, b.changes, selectCases(later))
	return !gate.Green(), err
}
