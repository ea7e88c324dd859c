package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

// enoughSurvivors is as many as a loop looks for before its first round.
const enoughSurvivors = 20

// primary leaves out the mutants that say little beside another.
func primary(all []*mutants.Mutant) []*mutants.Mutant {
	return slices.DeleteFunc(slices.Clone(all), func(m *mutants.Mutant) bool { return m.Spare })
}

// findMissed finds the mutants that the tests do not notice, and the code that they do not reach.
func (s *survey) findMissed(ctx context.Context) error {
	at, err := s.workplace.checkOut(ctx, s.base)
	if err != nil {
		return err
	}
	s.openFiles(at)
	if s.cache, err = s.openCache(ctx); err != nil || len(s.files) == 0 {
		return err
	}
	lab, closeLab, err := s.openLab(at, s.evidence.Base, s.evidence.Base.Cases())
	if err != nil {
		return err
	}
	defer closeLab()
	s.step("Trying small faults on the tests, for at most %s", s.plan.budget)
	limited, cancel := context.WithTimeout(ctx, s.plan.budget)
	defer cancel()
	for _, file := range s.files {
		s.cached += s.cache.Load(file)
		s.addMissed(ctx, file)
	}
	defer s.keepVerdicts()
	// What is unreached costs little to find, so that comes first for as many files as a third of the time allows.
	early := time.Now().Add(s.plan.budget / 3)
	for pass, work := range []func(ctx, limited context.Context, lab *mutants.Lab, file *mutants.File) error{s.measureFile, s.judgeFile} {
		for _, file := range s.files {
			if pass == 0 && time.Now().After(early) {
				break
			}
			switch err := work(ctx, limited, lab, file); {
			case errors.Is(err, mutants.ErrUnsteady):
				s.note("Some files were left out, because their tests pass in a whole gate and not when they are run again.")
			case ctx.Err() == nil && limited.Err() != nil:
				return s.outOfTime()
			case err != nil:
				return err
			}
		}
		s.publish()
	}
	return nil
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

func (s *survey) measureFile(ctx, limited context.Context, lab *mutants.Lab, file *mutants.File) error {
	if file.Measured {
		return nil
	}
	err := lab.Measure(limited, file)
	s.addDark(ctx, file)
	return err
}

func (s *survey) outOfTime() error {
	if s.judged+s.cached+len(s.gaps) == 0 && s.start.Kind != journal.Survey {
		return fmt.Errorf("no mutant could be judged in %s; give a longer --mutation-budget, or narrow the run with --file", s.plan.budget)
	}
	s.note("The mutation budget of %s is spent. The next run goes on from here, and --mutation-budget allows more.", s.plan.budget)
	return nil
}

func (s *survey) hasEnough() bool {
	survivors := slices.DeleteFunc(slices.Clone(s.gaps), func(g *gap) bool { return g.Kind != result.Survivor })
	return s.start.Kind != journal.Survey && len(survivors) >= enoughSurvivors
}

func (s *survey) judgeFile(ctx, limited context.Context, lab *mutants.Lab, file *mutants.File) error {
	open := slices.DeleteFunc(primary(file.Mutants), func(m *mutants.Mutant) bool { return m.Fate != mutants.Unjudged })
	if len(open) == 0 || s.hasEnough() {
		return nil
	}
	if err := s.measureFile(ctx, limited, lab, file); err != nil {
		return err
	}
	slices.SortStableFunc(open, func(a, b *mutants.Mutant) int { return cmp.Compare(s.weigh(ctx, b), s.weigh(ctx, a)) })
	var told time.Time
	return lab.Judge(limited, open, func(mutant *mutants.Mutant, verdict mutants.Verdict) bool {
		mutant.Verdict = verdict
		if s.judged++; verdict.Fate == mutants.Survived {
			s.addSurvivor(ctx, mutant)
			// Each record holds the whole list, so they grow rarer as it grows.
			if time.Since(s.published) > time.Duration(len(s.gaps))*100*time.Millisecond {
				s.publish()
			}
		}
		if time.Since(told) > time.Second {
			told = time.Now()
			s.detail(place{}, fmt.Sprintf("%s: %d of %d mutants judged, %s", file.Path, s.judged+s.cached, s.mutantCount(), result.Plural(len(s.gaps), "candidate", "candidates")))
		}
		return !s.hasEnough()
	})
}

// weigh puts recent and often changed code first, and then the commoner slips.
func (s *survey) weigh(ctx context.Context, m *mutants.Mutant) float64 {
	return s.heat.ofLines(ctx, s.FromTop(m.File.Path), m.Line, m.Line) * (.85 + .15*m.Weight)
}

func (s *survey) addMissed(ctx context.Context, file *mutants.File) {
	s.addDark(ctx, file)
	for _, mutant := range file.Mutants {
		if mutant.Fate == mutants.Survived {
			s.addSurvivor(ctx, mutant)
		}
	}
}

func (s *survey) addSurvivor(ctx context.Context, m *mutants.Mutant) {
	old, mutated, before := m.Lines()
	width := func(text string) int { return len(utf16.Encode([]rune(strings.TrimPrefix(text, "\ufeff")))) }
	evidence := "the one test that reaches it still passes"
	if m.Tests > 1 {
		evidence = fmt.Sprintf("all %d tests that may reach it still pass", m.Tests)
	}
	found := &gap{mutants: []*mutants.Mutant{m}, Gap: result.Gap{
		ID: m.ID, Kind: result.Survivor, Location: result.Location{File: m.File.Path, Line: m.Line},
		Span:    result.Span{Column: 1 + width(before), EndLine: m.Line, EndColumn: 1 + width(before+m.Old)},
		Message: "no test notices " + m.Change(), Evidence: evidence, Old: old, New: mutated, Weight: s.weigh(ctx, m),
	}}
	// One test often closes all the gaps of a line, so only the likeliest of them comes early.
	if slices.ContainsFunc(m.File.Mutants, func(other *mutants.Mutant) bool {
		return other.Line == m.Line && other.Fate == mutants.Survived && cmp.Or(cmp.Compare(other.Weight, m.Weight), m.Offset-other.Offset) > 0
	}) {
		found.Weight *= .6
	}
	s.add(found)
}

func (s *survey) addDark(ctx context.Context, file *mutants.File) {
	for _, dark := range file.Dark {
		function, _ := file.FunctionAt(dark.Start)
		inside := slices.DeleteFunc(slices.Clone(file.Mutants), func(m *mutants.Mutant) bool { return m.Offset < dark.Start || m.Offset >= dark.End })
		// With no fault to catch, no test could be proven. With one that is caught, a test gets there unseen.
		if len(inside) == 0 || function.Name == "main" || slices.ContainsFunc(inside, func(m *mutants.Mutant) bool { return m.Fate == mutants.Killed }) {
			continue
		}
		first, last := file.LinesOf(dark)
		name, weight := "this code", .7
		if function.Name != "" {
			name = "`" + function.Name + "`"
		}
		if dark.Start <= function.First {
			first, weight = function.Line, .8
		} else if function.Name != "" {
			name = "this part of " + name
		}
		lines := fmt.Sprintf("lines %d to %d never run", first, last)
		if first == last {
			lines = fmt.Sprintf("line %d never runs", first)
		}
		s.add(&gap{mutants: inside, Gap: result.Gap{
			ID: mutants.ID(result.Unreached, inside[0].ID), Kind: result.Unreached, Location: result.Location{File: file.Path, Line: first},
			Message: "no test reaches " + name, Evidence: lines + " in layer " + s.layer.Name,
			Weight: weight * s.heat.ofLines(ctx, s.FromTop(file.Path), first, last),
		}})
	}
}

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
