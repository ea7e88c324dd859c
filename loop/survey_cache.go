package loop

import (
	"context"
	"strings"

	"truegreen/loop/internal/mutants"
)

// openCache tells contents apart by their git object ids, which cost nothing to read.
func (s *survey) openCache(ctx context.Context) (mutants.Cache, error) {
	files, err := s.Git().TreeFiles(ctx, s.base)
	sums, context := map[string]string{}, []string{s.Prefix()}
	for _, file := range files {
		if sums[file.Path] = file.Mode + file.Object; !strings.HasSuffix(file.Path, ".md") {
			context = append(context, sums[file.Path]+file.Path)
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
