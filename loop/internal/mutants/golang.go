package mutants

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/cover"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
)

const (
	maxGoGroups = 64
	goStartup   = 30 * time.Millisecond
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
		if benches = append(benches, b); folder == own {
			benches = slices.Insert(benches[:len(benches)-1], 0, b)
		}
	}
	s.boards[file] = benches
	return benches, nil
}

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
	for _, p.groups = range [][][]result.Case{group(p.cases, maxGoGroups, goStartup), {p.cases}} {
		if profiles, err := s.profiles(ctx, program, p); err == nil {
			p.reaches = reachesOf(profiles, files)
			return nil
		}
	}
	return errNoProgram
}

// listImports asks Go, once for each module, what each package's tests are built from.
func (s *goSource) listImports(ctx context.Context) error {
	byModule := map[string][]string{}
	for folder := range s.packages {
		top, _ := s.ModuleOf(folder)
		byModule[top] = append(byModule[top], s.Abs(folder))
	}
	for top, folders := range byModule {
		var listing bytes.Buffer
		exit, err := proc.Run(ctx, proc.Command{
			Argv: slices.Concat([]string{"go", "list", "-deps", "-test", "-f", `{{if not .Standard}}{{.ImportPath}}{{"\t"}}{{.Dir}}{{"\t"}}{{join .Deps "\t"}}{{end}}`}, s.Flags, folders),
			Dir:  s.Abs(top), Env: s.Env, Output: &listing, Stderr: io.Discard,
		})
		if err != nil || exit != (proc.Exit{}) {
			return errNoProgram
		}
		folderOf := map[string]string{}
		for line := range strings.Lines(listing.String()) { // Go lists a package after all that it needs.
			fields := strings.Split(strings.TrimSpace(line), "\t")
			if len(fields) < 2 {
				continue
			}
			folder, inside := strings.CutPrefix(fields[1]+"/", s.Root.Name()+"/")
			if folder = path.Clean(folder); inside && !strings.Contains(fields[0], "_test [") {
				folderOf[fields[0]] = folder
			}
			if p := s.packages[folder]; p != nil && strings.HasSuffix(fields[0], ".test") {
				p.imports = map[string]string{folder: strings.TrimSuffix(fields[0], ".test")}
				for _, needed := range fields[2:] {
					p.imports[folderOf[needed]], _, _ = strings.Cut(needed, " ")
				}
			}
		}
	}
	for _, p := range s.packages {
		if p.imports == nil {
			return errNoProgram
		}
	}
	return nil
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

func (s *goSource) profiles(ctx context.Context, program string, p *goPackage) ([][]*cover.Profile, error) {
	profiles := make([][]*cover.Profile, len(p.groups))
	runs, ctx := errgroup.WithContext(ctx)
	runs.SetLimit(runtime.GOMAXPROCS(0))
	for i, cases := range p.groups {
		runs.Go(func() error {
			file, _ := s.Temp(".out") // The folder exists, as the program is in it.
			defer os.Remove(file)
			verdict, err := s.run(ctx, program, p, cases, 10*Limit(duration(cases)), nil, "-test.coverprofile="+file)
			if err != nil || verdict.Fate != Survived {
				return cmp.Or(err, errNoProgram)
			}
			profiles[i], err = cover.ParseProfiles(file)
			return err
		})
	}
	return profiles, runs.Wait()
}

func reachesOf(groups [][]*cover.Profile, files map[string]*File) map[*File]reach {
	reaches, lineStarts := map[*File]reach{}, map[*File][]int{}
	for number, profiles := range groups {
		for _, profile := range profiles {
			file := files[profile.FileName]
			if file == nil {
				continue
			}
			if reaches[file] == nil {
				reaches[file], lineStarts[file] = reach{}, []int{0}
				for line := range bytes.Lines(file.Source) {
					lineStarts[file] = append(lineStarts[file], lineStarts[file][len(lineStarts[file])-1]+len(line))
				}
			}
			starts := lineStarts[file]
			offset := func(line, column int) int { return min(starts[min(line, len(starts))-1]+column-1, len(file.Source)) }
			for _, block := range profile.Blocks {
				stretch := mutate.Stretch{Start: offset(block.StartLine, block.StartCol), End: offset(block.EndLine, block.EndCol)}
				if runners := reaches[file][stretch]; block.Count > 0 {
					reaches[file][stretch] = append(runners, number)
				} else if block.NumStmt > 0 {
					reaches[file][stretch] = runners
				}
			}
		}
	}
	return reaches
}

var goFailure = regexp.MustCompile(`^--- FAIL: (\S+)`)

// limitMemory keeps a mutant that allocates without end from taking the machine down. The unit is KiB.
const limitMemory = `ulimit -d 4194304 2>/dev/null; exec "$@"`

// run runs tests in a program of their package.
func (s *goSource) run(ctx context.Context, program string, p *goPackage, cases []result.Case, limit time.Duration, env []string, flags ...string) (Verdict, error) {
	verdict, names := Verdict{Fate: Killed}, make([]string, len(cases))
	for i, c := range cases {
		names[i] = regexp.QuoteMeta(c.Name)
	}
	output := proc.Lines(func(line []byte) {
		if match := goFailure.FindSubmatch(line); match != nil {
			verdict.By = append(verdict.By, result.IDs(result.Filter(cases, func(c result.Case) bool { return c.Name == string(match[1]) }))...)
		}
	})
	command := s.Command(program, p.folder, env, slices.Concat([]string{"-test.run=^(" + strings.Join(names, "|") + ")$"}, flags, s.args)...)
	command.Argv, command.Output, command.Timeout = slices.Concat(proc.Shell(limitMemory), []string{"sh"}, command.Argv), output, limit
	exit, err := proc.Run(ctx, command)
	switch _ = output.Close(); {
	case exit.TimedOut && verdict.By == nil:
		verdict.Fate = Endless
	case exit == proc.Exit{}:
		verdict.Fate = Survived
	}
	return verdict, err
}
