package mutants

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/cover"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
)

// measure takes the coverage of a package's tests, if they are built from a folder.
func (s *goSource) measure(ctx context.Context, p *goPackage, folder string) error {
	if p.imports == nil {
		if err := s.listImports(ctx); err != nil {
			return err
		}
	}
	if p.imports[folder] == "" || p.reaches != nil {
		return nil
	}
	s.lab.Progress("measuring what the tests in " + p.folder + " reach")
	files, covered := map[string]*File{}, map[string]bool{}
	for _, file := range s.lab.Files {
		if imported := p.imports[path.Dir(file.Path)]; imported != "" {
			files[imported+"/"+path.Base(file.Path)], covered[imported] = file, true
		}
	}
	program := s.Build(ctx, p.folder, func([]byte) {}, "-cover", "-coverpkg="+strings.Join(slices.Sorted(maps.Keys(covered)), ","))
	if program == "" || !s.holdsAll(ctx, program, p) {
		return errNoProgram
	}
	defer os.Remove(program)
	// Tests that depend on each other pass only as one group.
	for _, groups := range [][][]result.Case{group(p.cases, maxGoGroups, goStartup), {p.cases}} {
		p.groups = groups
		if profiles, err := s.profiles(ctx, program, p); err == nil {
			p.reaches = reachesOf(profiles, files)
			return nil
		}
	}
	return errNoProgram
}

// holdsAll is false where the check's command builds tests that a plain build leaves out.
func (s *goSource) holdsAll(ctx context.Context, program string, p *goPackage) bool {
	var names bytes.Buffer
	command := s.Command(program, p.folder, nil, "-test.list=.")
	command.Output, command.Timeout = &names, time.Minute
	_, _ = proc.Run(ctx, command) // A failure shows as missing names.
	listed := strings.Fields(names.String())
	return !slices.ContainsFunc(p.cases, func(c result.Case) bool { return !slices.Contains(listed, c.Name) })
}

// profiles runs each group of a package's tests, all of which must pass.
func (s *goSource) profiles(ctx context.Context, program string, p *goPackage) ([][]*cover.Profile, error) {
	profiles := make([][]*cover.Profile, len(p.groups))
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(runtime.GOMAXPROCS(0))
	for i, cases := range p.groups {
		runs.Go(func() error {
			file, _ := s.Temp(".out") // The folder exists, as the program is in it.
			defer os.Remove(file)
			verdict, err := s.run(ctx, program, p, cases, soundLimit(cases), nil, "-test.coverprofile="+file)
			if err != nil || verdict.Fate != Survived {
				return cmp.Or(err, errNoProgram)
			}
			profiles[i], err = cover.ParseProfiles(file)
			return err
		})
	}
	return profiles, runs.Wait()
}

// reachesOf reads the profiles of each group. Files holds the wanted ones, by the names that profiles give them.
func reachesOf(groups [][]*cover.Profile, files map[string]*File) map[*File]reach {
	reaches, starts := map[*File]reach{}, map[*File][]int{}
	for number, profiles := range groups {
		for _, profile := range profiles {
			file := files[profile.FileName]
			if file == nil {
				continue
			}
			if reaches[file] == nil {
				reaches[file], starts[file] = reach{}, lineStarts(file.Source)
			}
			offset := func(line, column int) int {
				return min(starts[file][min(line, len(starts[file]))-1]+column-1, len(file.Source))
			}
			for _, block := range profile.Blocks {
				stretch := mutate.Stretch{Start: offset(block.StartLine, block.StartCol), End: offset(block.EndLine, block.EndCol)}
				if runners := reaches[file][stretch]; block.Count > 0 {
					reaches[file][stretch] = append(runners, number)
				} else if block.NumStmt > 0 {
					reaches[file][stretch] = runners // A stretch that nothing runs is known too.
				}
			}
		}
	}
	return reaches
}

// lineStarts lists the offset of each line, and then that of the end.
func lineStarts(source []byte) []int {
	starts := []int{0}
	for line := range bytes.Lines(source) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}
