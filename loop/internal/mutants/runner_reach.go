package mutants

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

const maxRunnerGroups = 32

// measure probes in groups or, where the tests depend on each other, all at once. Failing that, reach is unknown.
func (s *runnerSource) measure(ctx context.Context) error {
	cases := s.check.Cases
	most := min(max(int(s.lab.ReachTime/s.check.Startup), 2), maxRunnerGroups)
	s.groups = group(cases, most, s.check.Startup)
	done, err := s.probe(ctx)
	if !done && err == nil && len(s.groups) > 1 {
		s.groups = [][]result.Case{cases}
		done, err = s.probe(ctx)
	}
	if done || err != nil {
		return err
	}
	verdict, err := s.run(ctx, cases, 0, true)
	s.unsteady = verdict.Fate != Survived
	return err
}

// probe runs each group on files whose statements leave marks. It is done if all of them pass.
func (s *runnerSource) probe(ctx context.Context) (done bool, err error) {
	scratch, err := os.MkdirTemp("", "truegreen-reach-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	p := s.newProbes(filepath.Join(scratch, "marks"))
	if len(p.sources) == 0 {
		return false, nil
	}
	restore, err := s.lab.write(p.sources)
	defer func() { err = errors.Join(err, restore()) }()
	if err != nil {
		return false, err
	}
	for number, cases := range s.groups {
		s.lab.Progress(fmt.Sprintf("measuring what the tests reach, part %d of %d", number+1, len(s.groups)))
		if err := errors.Join(os.RemoveAll(p.marks), os.Mkdir(p.marks, 0o700)); err != nil {
			return false, err
		}
		if verdict, err := s.run(ctx, cases, 0, true); err != nil || verdict.Fate != Survived {
			return false, err
		}
		p.readMarks(number)
	}
	if p.marked { // With no mark at all, the probes may have had no way to leave one.
		s.reaches = p.reaches
	}
	return true, nil
}

// probes is one measuring of reach. A mark is a folder in marks, named by the indexes of its file and its stretch.
type probes struct {
	marks     string
	files     []*File
	stretches map[int][]mutate.Stretch
	// sources holds the files with their probes in them.
	sources map[*File][]byte

	reaches map[*File]reach
	marked  bool
}

func (s *runnerSource) newProbes(marks string) *probes {
	p := &probes{marks: marks, files: s.lab.Files, stretches: map[int][]mutate.Stretch{}, sources: map[*File][]byte{}, reaches: map[*File]reach{}}
	for i, file := range p.files {
		if !s.check.Covers(file.Path) || file.Language == syntax.Go || file.Broken {
			continue
		}
		p.sources[file], p.stretches[i] = mutate.Probed(file.File, fmt.Sprintf("%s/%d-", marks, i), i)
		p.reaches[file] = reach{}
		for _, stretch := range p.stretches[i] {
			p.reaches[file][stretch] = nil
		}
	}
	return p
}

// readMarks credits a group with the stretches that have left one.
func (p *probes) readMarks(group int) {
	entries, _ := os.ReadDir(p.marks)
	for _, entry := range entries {
		var file, probe int
		if _, err := fmt.Sscanf(entry.Name(), "%d-%d", &file, &probe); err == nil && probe >= 0 && probe < len(p.stretches[file]) {
			r, stretch := p.reaches[p.files[file]], p.stretches[file][probe]
			r[stretch], p.marked = append(r[stretch], group), true
		}
	}
}
