package loop

import (
	"context"
	"slices"

	"truegreen/loop/guard"
	"truegreen/loop/report"
)

// scorerFiles is what belongs to a scorer. Its paths are relative to the project's root.
type scorerFiles struct {
	files []string
	// guessed holds those that are protected merely because nothing else uses them,
	// and spared those that only the scorer uses and that were taken to be what it scores.
	guessed, spared []string
	// closed is false if "unprotect" opens some of the files to the agent.
	closed bool
}

func (l *scoreLoop) scorerRules() guard.ScorerRules {
	return guard.ScorerRules{Project: l.Prefix(), Command: l.settings.Score, SpecFile: l.settings.Spec, Spec: l.spec, Listed: l.settings.Scorer, Reach: l.settings.Reach}
}

// protectScorer adds the scorer's files to what this run protects.
func (l *scoreLoop) protectScorer(ctx context.Context) error {
	tree, err := l.OpenTree(ctx, l.base)
	if err != nil {
		return err
	}
	defer tree.Close()
	traced := guard.TraceScorer(tree, l.scorerRules())
	l.config.Protect = slices.Concat(l.config.Protect, traced.Globs)
	protecting := guard.New(tree, l.rules(l.config, l.layer, nil))
	open := slices.DeleteFunc(slices.Clone(traced.Files), protecting.Protects)
	if len(open) > 0 {
		l.note(`"unprotect" lets the agent change %s, which belongs to the scorer.`, report.Few(l.fromRoot(open)))
	}
	files := slices.DeleteFunc(traced.Files, func(file string) bool { return slices.Contains(open, file) })
	l.owned = scorerFiles{files: l.fromRoot(files), guessed: l.fromRoot(traced.Guessed), spared: l.fromRoot(traced.Spared), closed: len(open) == 0}
	if spared := slices.DeleteFunc(traced.Spared, protecting.Protects); len(spared) > 0 {
		l.note(`Only the scorer uses %s, and it was taken to be what is scored. Name it under "reach" if that is so, and under "scorer" to protect it.`, report.Few(l.fromRoot(spared)))
	}
	return tree.Err()
}

func (l *scoreLoop) fromRoot(files []string) []string {
	named := make([]string, len(files))
	for i, file := range files {
		named[i] = l.FromRoot(file)
	}
	return named
}

// noteGuesses tells the user where a guess, which may be wrong, cost the agent an edit.
func (l *scoreLoop) noteGuesses(setAside []string) {
	for _, file := range setAside {
		if slices.Contains(l.owned.guessed, file) {
			l.note(`The agent's edit to %s was set aside, because only the scorer uses that file. If it is there to be improved, name it under the loop's "reach".`, file)
		}
	}
}
