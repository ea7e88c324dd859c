package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/result"
)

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
