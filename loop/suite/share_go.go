package suite

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"truegreen/loop/result"
)

func (goRunner) divide(site Site) Division {
	s, names := newGoSuite(site), map[string][]string{}
	for _, file := range s.Files {
		if s.isTestFile(file) {
			tests, _ := s.locate(file, s.read(file))
			for _, test := range tests {
				names[test.Unit] = append(names[test.Unit], test.Name)
			}
		}
	}
	division := Division{Tests: map[Piece]int{}}
	filtered := s.flag("run")+s.flag("skip") != "" || s.binaryArgs != nil
	for unit, tests := range names {
		if filtered || len(goPattern(tests...)) > maxArgument {
			division.Tests[Piece{Unit: unit}] = len(tests)
			continue
		}
		for _, test := range tests {
			division.Tests[Piece{unit, test}] = 1
		}
	}
	if s.wrapped {
		division.Obstacle = wrappedCommand
	} else if slices.ContainsFunc(s.patterns, func(pattern string) bool { return strings.HasSuffix(pattern, ".go") }) {
		division.Obstacle = "its command names files, not packages"
	}
	return division
}

func (goRunner) pieceOf(c result.Case) Piece {
	top, _, _ := strings.Cut(c.Name, "/")
	return Piece{c.Unit, top}
}

// shareJobs runs the shard's whole packages at once, and then its part of each package that is divided.
// All are picked from what `go list` finds, so that a package which the source did not show falls to the rest.
func (s *goSuite) shareJobs(program string, flags []string, request Request) ([]Job, error) {
	var jobs []Job
	var problem error
	add := func(grep string, units []string, selection goSelection, filter ...string) {
		var paths strings.Builder
		for _, unit := range units {
			dir, _ := s.dirOf(unit)
			paths.WriteString(s.importPath(dir) + "\n")
		}
		stem := filepath.Join(request.Scratch, strconv.Itoa(len(jobs)))
		problem = errors.Join(problem, os.WriteFile(stem+".picks", []byte(paths.String()), 0o600))
		script := "set -f\n" + Quote(slices.Concat([]string{program, "list", "-e"}, s.flagsNamed(goListFlags), s.patterns)...) + " >" + Quote(stem+".found") + " || exit\n" +
			"set -- $(" + Quote("grep", grep, "-f", stem+".picks", stem+".found") + ")\n[ $# -gt 0 ] || exit 0\n" +
			"exec " + Quote(program, "test") + ` "$@" ` + Quote(slices.Concat(s.flags, flags, filter, s.binaryArgs)...)
		reader := goShareReader{newGoReader(s, selection), stem + ".found", request.Share}
		jobs = append(jobs, Job{Argv: []string{"sh", "-c", script}, Dir: s.folder(), Env: s.env, Reader: reader})
	}

	share := request.Share
	own, others := share.tests(true), share.tests(false)
	whole := slices.DeleteFunc(share.units(true), func(unit string) bool { return others[unit] != nil })
	if share.Has(Piece{}) {
		add("-vxF", slices.Concat(share.units(false), slices.Collect(maps.Keys(others))), goSelection{})
	} else if len(whole) > 0 {
		add("-xF", whole, goSelection{})
	}
	for _, unit := range share.units(true) {
		if skipped := others[unit]; skipped != nil {
			add("-xF", []string{unit}, goSelection{units: []string{unit}, skipped: skipped}, "-skip="+goPattern(skipped...))
		}
	}
	for _, unit := range share.units(false) {
		if selection := (goSelection{units: []string{unit}, names: own[unit]}); selection.names != nil {
			add("-xF", selection.units, selection, selection.runFlag()...)
		}
	}
	return jobs, problem
}

// goListFlags can change which packages a pattern matches.
var goListFlags = strings.Fields("tags race msan asan mod modfile overlay compiler")

// goShareReader also tells of the tests in every package that Go found, whichever shard runs it.
type goShareReader struct {
	*goReader
	found string
	share *Share
}

func (r goShareReader) Finish(exit Exit) result.Check {
	found, _ := os.ReadFile(r.found) // Without it the job has failed.
	for importPath := range strings.FieldsSeq(string(found)) {
		dir, _ := r.suite.dirOf(importPath)
		for _, test := range r.declared[dir] {
			if !test.conditional && r.suite.selects(test.Name) {
				r.share.Saw(Piece{test.Unit, test.Name})
			}
		}
	}
	return r.goReader.Finish(exit)
}
