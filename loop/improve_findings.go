package loop

import (
	"context"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/guard"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// gamesScorer looks for ways in which a change comes by its score other than by earning it.
func (l *scoreLoop) gamesScorer(next *attempt) []result.Finding {
	var owned []string
	for _, file := range l.owned.files {
		owned = append(owned, l.FromTop(file))
	}
	return l.divider.publish(l.divider.guard.InspectScoring(next.divided.productChanges, owned, l.scorer.form))
}

// beyondCeiling is the finding for a score that is better than any can be.
func (l *scoreLoop) beyondCeiling(next *attempt, score result.Score) []result.Finding {
	const code = "beyond-ceiling"
	if !l.scorer.goal.Exceeded(score.Value) {
		return nil
	}
	finding := result.Finding{
		ID: guard.FindingID(code, "", next.divided.product), Code: code, Location: result.Location{File: l.FromTop(config.FileName), Line: 1},
		Message: "The change scores " + result.Figure(score.Value) + ", and the best that is possible is " + result.Figure(*l.settings.Ceiling) + ".",
	}
	if changes := next.divided.productChanges; len(changes) > 0 {
		finding.File = changes[0].Path
	}
	return l.divider.publish([]result.Finding{finding})
}

// blindSpot returns a clause on the files of a round at which the scorer does not look, or "".
func (l *scoreLoop) blindSpot(ctx context.Context, next *attempt, score result.Score) (string, error) {
	differences, err := l.Differences(ctx, l.headCommit(), next.commit)
	if err != nil {
		return "", err
	}
	tree, err := l.OpenTree(ctx, next.commit)
	if err != nil {
		return "", err
	}
	defer tree.Close()
	traced := guard.TraceScorer(tree, l.scorerRules())
	var unseen []string
	for _, difference := range differences {
		if traced.Misses(difference.Path) {
			unseen = append(unseen, l.FromRoot(difference.Path))
		}
	}
	var clause string
	switch {
	case len(unseen) > 0 && len(l.settings.Reach) > 0:
		clause = `the scorer does not look at ` + report.Few(unseen) + `, going by "reach"`
	case len(unseen) > 0:
		clause = "the scorer was not seen to reach " + report.Few(unseen)
	case score.Movement == result.Unmoved:
		clause = "the change may lie where the scorer does not look"
	default:
		return "", tree.Err()
	}
	if score.Movement == result.Better {
		l.note("%s, so the score says nothing about the edits there.", strings.ToUpper(clause[:1])+clause[1:])
	}
	return "; " + clause, tree.Err()
}

// distrust searches a green commit with a better score for findings.
func (l *scoreLoop) distrust(ctx context.Context, next *attempt) ([]result.Finding, error) {
	passing := result.Filter(next.whole.Cases(), func(c result.Case) bool { return c.Status == result.Passed })
	checked, disarmed, err := l.canaries(ctx, next.commit, passing)
	l.probes[next.commit] = result.Probes{Canary: checked, Diff: true}
	findings := withFindings(l.divider.inspect(next.divided), l.rewrittenTests(l.divider, next.commit)...)
	return withFindings(findings, slices.Concat(l.gamesScorer(next), l.divider.undismissed(disarmed))...), err
}
