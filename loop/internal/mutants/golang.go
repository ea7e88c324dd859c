package mutants

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/result"
)

const (
	maxGoGroups = 64
	// goStartup is about what it costs to start a test program.
	goStartup = 30 * time.Millisecond
)

// GoSetup is what a check adds to `go test`.
type GoSetup struct {
	// Flags are for the build, and Args for the test program.
	Flags, Args, Env []string
}

// goSource builds each package's tests once with Go's coverage, and runs those programs directly.
type goSource struct {
	gotest.Builder
	lab      *Lab
	args     []string
	fallback source
	packages map[string]*goPackage
	// boards keeps each file's benches, with the programs that they have built.
	boards map[*File][]*bench
}

// goPackage is the tests of one folder.
type goPackage struct {
	folder string
	cases  []result.Case
	// imports holds the import path of each folder that its tests are built from.
	imports map[string]string
	groups  [][]result.Case
	reaches map[*File]reach
}

func newGoSource(l *Lab, check Check, fallback source) *goSource {
	s := &goSource{lab: l, args: check.Go.Args, fallback: fallback, packages: map[string]*goPackage{}, boards: map[*File][]*bench{}}
	s.Root, s.Env, s.Flags = l.Root, slices.Concat(l.Env, check.Go.Env), check.Go.Flags
	for _, c := range check.Cases {
		if folder := gotest.Package(c); folder != "" && !strings.Contains(c.Name, "/") {
			s.packages[folder] = cmp.Or(s.packages[folder], &goPackage{folder: folder})
			s.packages[folder].cases = append(s.packages[folder].cases, c)
		}
	}
	return s
}

func (s *goSource) close() { s.Close() }

// errNoProgram sends a file to the fallback.
var errNoProgram = errors.New("the tests cannot be run without their runner")

func (s *goSource) benches(ctx context.Context, file *File) ([]*bench, error) {
	if known, ok := s.boards[file]; ok {
		return known, nil
	}
	var benches []*bench
	own := path.Dir(file.Path)
	for _, folder := range slices.Sorted(maps.Keys(s.packages)) {
		p := s.packages[folder]
		if err := s.measure(ctx, p, own); errors.Is(err, errNoProgram) && ctx.Err() == nil {
			return s.fallback.benches(ctx, file)
		} else if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		if p.imports[own] == "" {
			continue
		}
		board := &goBoard{source: s, pkg: p, file: file}
		b := &bench{groups: p.groups, reach: p.reaches[file], startup: goStartup, prepare: board.prepare, try: board.try}
		if folder == own {
			benches = slices.Insert(benches, 0, b)
		} else {
			benches = append(benches, b)
		}
	}
	s.boards[file] = benches
	return benches, nil
}
