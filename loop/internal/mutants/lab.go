package mutants

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// Check is one check of a layer.
type Check struct {
	// Cases pass on the files as they are.
	Cases []result.Case
	// Covers reports whether its tests could reach a file.
	Covers func(file string) bool
	// Startup is what one run of its runner costs, beside the tests.
	Startup time.Duration
	// Go is nil unless its tests can be built and run without the runner.
	Go *GoSetup
}

// Lab judges mutants in one workspace.
type Lab struct {
	Root   *os.Root
	Env    []string
	Checks []Check
	// Files are all that may be judged.
	Files []*File
	// Run runs cases on the workspace as it is, with the check's own runner. With stop it ends at the first failure.
	Run func(ctx context.Context, cases []result.Case, limit time.Duration, stop bool) (result.Gate, error)
	// Wanted, if set, picks the tests that are still of interest, and then all of those run, past the first failure.
	Wanted func(result.Case) bool
	// ReachTime is about how long a runner may spend on finding out what its tests reach.
	ReachTime time.Duration
	Progress  func(text string)

	sources []source
	// writes counts the versions of Python files so far.
	writes int
}

// source finds the benches of one check that could reach a file, nearest first.
type source interface {
	benches(ctx context.Context, file *File) ([]*bench, error)
	close()
}

// bench is some tests, with what they reach of one file and a way to run them on its mutants.
type bench struct {
	groups  [][]result.Case
	reach   reach
	startup time.Duration
	// prepare returns how many mutants may be tried at once.
	prepare func(ctx context.Context) (workers int)
	try     func(ctx context.Context, mutant *Mutant, cases []result.Case) (Verdict, error)
}

// Close removes what the lab built.
func (l *Lab) Close() {
	for _, s := range l.sources {
		s.close()
	}
}

func (l *Lab) newSource(check Check) source {
	general := &runnerSource{lab: l, check: check}
	if check.Go != nil {
		return newGoSource(l, check, general)
	}
	return general
}

func (l *Lab) benches(ctx context.Context, file *File) (all []*bench, err error) {
	for _, check := range l.Checks[len(l.sources):] {
		l.sources = append(l.sources, l.newSource(check))
	}
	for i, check := range l.Checks {
		if check.Covers(file.Path) && len(check.Cases) > 0 {
			found, err := l.sources[i].benches(ctx, file)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return all, ctx.Err()
}

// ErrUnsteady means that the tests of a file do not pass when they are run again unchanged.
var ErrUnsteady = errors.New("its tests do not pass when they are run again")

// Measure finds out what the tests reach of a file.
func (l *Lab) Measure(ctx context.Context, file *File) error {
	benches, err := l.benches(ctx, file)
	if err != nil {
		return err
	}
	var reaches []reach
	for _, b := range benches {
		reaches = append(reaches, b.reach)
		for _, c := range slices.Concat(b.groups...) {
			file.Witnesses = append(file.Witnesses, c.Declared.File)
		}
	}
	file.Dark, file.Measured, file.Witnesses = darkIn(file, reaches), true, slices.Compact(slices.Sorted(slices.Values(file.Witnesses)))
	if len(benches) == 0 {
		for _, function := range file.functions {
			file.Dark = append(file.Dark, mutate.Stretch{Start: function.Start, End: function.End})
		}
	}
	return nil
}

// write replaces files of the workspace, and returns the way to put them back.
func (l *Lab) write(contents map[*File][]byte) (restore func() error, err error) {
	for file, content := range contents {
		err = errors.Join(err, l.put(file, content))
	}
	return func() (err error) {
		for file := range contents {
			err = errors.Join(err, l.put(file, file.Source))
		}
		return err
	}, err
}

func (l *Lab) put(file *File, content []byte) error {
	if err := l.Root.WriteFile(file.Path, content, 0o644); err != nil || file.Language != syntax.Python {
		return err
	}
	// Python trusts its bytecode while a file's size and second are the same, so each version gets a second of its own.
	l.writes++
	stamp := time.Now().Add(-time.Duration(l.writes) * time.Hour)
	return l.Root.Chtimes(file.Path, stamp, stamp)
}
