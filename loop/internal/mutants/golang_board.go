package mutants

import (
	"context"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/result"
)

// goBoard tries one file's mutants on one package's tests. Most of them are in a single program.
type goBoard struct {
	source *goSource
	pkg    *goPackage
	file   *File

	workers int
	program string
	// numbers holds the mutants in the program, and refused those that do not compile.
	numbers map[*Mutant]int
	refused map[*Mutant]bool
	// shy holds the ids of the tests that fail in that program even with no mutant switched on, such as one that counts allocations.
	shy []string
	// slowdown is how much longer the tests take in it than they did under the runner.
	slowdown float64
}

// prepare builds the program once, and returns how many mutants may be tried at a time.
func (b *goBoard) prepare(ctx context.Context) int {
	if b.workers > 0 {
		return b.workers
	}
	b.source.lab.Progress("building the mutants of " + b.file.Path + " into the tests in " + b.pkg.folder)
	numbered := map[int]mutate.Edit{}
	for i, mutant := range b.file.Mutants {
		if b.source.lab.expects(mutant) {
			numbered[i+1] = mutant.Edit
		}
	}
	allErrors := "-gcflags=" + b.pkg.imports[path.Dir(b.file.Path)] + "=-e"
	board := b.source.BuildSwitchboard(ctx, b.pkg.folder, gotest.Edits{b.file.File: numbered}, mutate.SwitchedExactly, allErrors)
	b.workers, b.program, b.numbers, b.refused = 1, board.Program, map[*Mutant]int{}, map[*Mutant]bool{}
	if b.program == "" || !b.rehearse(ctx) {
		return b.workers
	}
	for _, number := range board.Included {
		b.numbers[b.file.Mutants[number-1]] = number
	}
	for _, number := range board.Refused {
		b.refused[b.file.Mutants[number-1]] = true
	}
	return b.workers
}

// rehearse runs the program with no mutant, twice at once, since tests that share a file or a port must take turns.
func (b *goBoard) rehearse(ctx context.Context) bool {
	var verdicts [2]Verdict
	run := func(i int) {
		verdicts[i], _ = b.source.run(ctx, b.program, b.pkg, b.pkg.cases, soundLimit(b.pkg.cases), nil)
	}
	began := time.Now()
	var both sync.WaitGroup
	both.Go(func() { run(0) })
	both.Go(func() { run(1) })
	both.Wait()
	b.slowdown = max(1, float64(time.Since(began))/float64(duration(b.pkg.cases)+time.Second))
	if verdicts[0].Fate == Survived && verdicts[1].Fate == Survived {
		b.workers = runtime.GOMAXPROCS(0)
		return true
	}
	run(0)
	b.shy = verdicts[0].By
	return verdicts[0].Fate == Survived || len(b.shy) > 0
}

// try switches a mutant on where it can. What is left, a mutant or a shy test, needs a build of its own.
func (b *goBoard) try(ctx context.Context, mutant *Mutant, cases []result.Case) (Verdict, error) {
	if b.refused[mutant] {
		return Verdict{Fate: Unbuildable}, nil
	}
	var flags []string
	if b.source.lab.Wanted == nil {
		flags = []string{"-test.failfast"}
	}
	const slack = 5
	limit := time.Second + time.Duration(slack*max(1, b.slowdown)*float64(duration(cases)))
	quick := result.Filter(cases, func(c result.Case) bool { return !slices.Contains(b.shy, c.ID) })
	if number := b.numbers[mutant]; number > 0 && len(quick) > 0 {
		verdict, err := b.source.run(ctx, b.program, b.pkg, quick, limit, []string{gotest.Switch(number)}, flags...)
		if cases = result.Without(cases, quick); err != nil || verdict.Fate != Survived || len(cases) == 0 {
			return verdict, err
		}
	}
	overlay, err := b.source.Overlay(map[string][]byte{b.file.Path: mutant.Source()})
	if err != nil {
		return Verdict{}, err
	}
	program := b.source.Build(ctx, b.pkg.folder, func([]byte) {}, "-overlay="+overlay)
	if program == "" {
		return Verdict{Fate: Unbuildable}, nil
	}
	defer os.Remove(program)
	return b.source.run(ctx, program, b.pkg, cases, limit, nil, flags...)
}
