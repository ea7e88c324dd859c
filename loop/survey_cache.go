package loop

import (
	"context"
	"strings"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/repo"
)

// openCache tells contents apart by their git object ids, which cost nothing to read.
func (s *survey) openCache(ctx context.Context) (mutants.Cache, error) {
	entries, err := repo.Git{Dir: s.Top}.List(ctx, "ls-tree", "-r", "-z", "--full-tree", s.base)
	sums, context := map[string]string{}, []string{s.Prefix()}
	for _, entry := range entries {
		object, file, _ := strings.Cut(entry, "\t")
		if sums[file] = object; !strings.HasSuffix(file, ".md") {
			context = append(context, entry)
		}
	}
	var checks []any
	for _, check := range s.layer.Checks {
		if !check.Plays() {
			checks = append(checks, check.Name, check.Suite, check.Dir, check.Run, check.Env)
		}
	}
	return mutants.Cache{
		Dir: s.Store.MutantsDir(mutants.ID(checks...)), Context: mutants.ID(context),
		Sum: func(file string) string { return sums[s.FromTop(file)] },
	}, err
}

func (s *survey) keepVerdicts() {
	for _, file := range s.files {
		if !file.Measured {
			continue
		}
		if err := s.cache.Save(file); err != nil {
			s.note("What was learnt of the mutants could not be kept: %v", err)
			return
		}
	}
}
