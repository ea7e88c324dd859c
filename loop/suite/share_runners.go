package suite

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

func (s Scenarios) divide(site Site) Division {
	tests := map[Piece]int{}
	for _, file := range site.Files {
		if s.Picks(file) && s.Locate(site, file, site.read(file)) != nil {
			tests[Piece{Unit: file}] = 1
		}
	}
	return Division{Tests: tests}
}

func (Scenarios) pieceOf(c result.Case) Piece { return Piece{Unit: c.Unit} }

func (r jsRunner) divide(site Site) Division {
	s, tests := newJSSuite(r, site), map[Piece]int{}
	for _, file := range s.filesOf(s.Dir) {
		tests[Piece{Unit: file}] = max(1, len(s.declared(file)))
	}
	return Division{Tests: tests}
}

func (jsRunner) pieceOf(c result.Case) Piece { return Piece{Unit: c.Unit} }

func (r pythonRunner) divide(site Site) Division {
	s, tests := newPythonSuite(r, site), map[Piece]int{}
	for _, file := range s.filesOf(s.Dir) {
		declared := s.declared(file)
		for _, test := range declared {
			tests[r.pieceOf(test.Case)]++
		}
		if len(declared) == 0 {
			tests[Piece{Unit: file}] = 1
		}
	}
	return Division{Tests: tests}
}

// pythonTopName agrees with truegreen_events.py. A class stays together, since its tests often share state.
var pythonTopName = lazyregexp.New(`^[^:\[ ]*`)

func (pythonRunner) pieceOf(c result.Case) Piece {
	return Piece{c.Unit, pythonTopName.FindString(strings.TrimPrefix(c.ID, c.Unit+"::"))}
}

// maxCargoFilters keeps a command line well within what the system takes. Further tests stay with the rest.
const maxCargoFilters = 256 << 10

// divide goes by test name, and not by target: building one target alone would change the features that it gets.
func (cargoRunner) divide(site Site) Division {
	s, division, size := newCargoSuite(site), Division{Tests: map[Piece]int{}}, 0
	for _, run := range newCargoReader(s, nil).expected {
		if !run.selection.target.harness {
			division.Obstacle = "a target with its own main function may not take a filter"
		}
		for _, test := range run.declared {
			if run.selection.target.kind != "doc" && !test.family {
				division.Tests[Piece{Unit: test.name}]++
			}
		}
	}
	byName := func(a, b Piece) int { return strings.Compare(a.Unit, b.Unit) }
	for _, piece := range slices.SortedFunc(maps.Keys(division.Tests), byName) {
		if size += len(piece.Unit) + len(" --skip "); size > maxCargoFilters {
			delete(division.Tests, piece)
		}
	}
	if s.wrapped {
		division.Obstacle = wrappedCommand
	} else if len(s.filters) > 0 {
		division.Obstacle = "its command filters the tests by name already"
	}
	return division
}

func (cargoRunner) pieceOf(c result.Case) Piece {
	if strings.HasSuffix(c.Unit, docSuffix) {
		return Piece{}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(c.ID, c.Unit+"::"), " ")
	return Piece{Unit: name}
}

// cargoFilters select the share's tests or, where it has the rest, skip the others'.
func (s *Share) cargoFilters() []string {
	if !s.Has(Piece{}) {
		return append([]string{"--exact"}, s.units(true)...)
	}
	var filters []string
	for _, name := range s.units(false) {
		filters = append(filters, "--skip", name)
	}
	if filters == nil {
		return nil
	}
	return append([]string{"--exact"}, filters...)
}

func (s javaSuite) divide() Division {
	tests := map[Piece]int{}
	for _, file := range s.Files {
		if s.isTestFile(file) {
			for _, test := range s.tests(file, s.read(file)) {
				tests[javaPiece(test.class)]++
			}
		}
	}
	return Division{Tests: tests}
}

func javaPiece(class string) Piece {
	outer, _, _ := strings.Cut(class, "$")
	return Piece{Unit: outer}
}

func (gradleRunner) divide(site Site) Division { return newGradle(site).divide() }

func (mavenRunner) divide(site Site) Division {
	m := newMaven(site)
	division := m.divide()
	if m.property("test") != "" || m.property("surefire.excludesFile") != "" {
		division.Obstacle = "its command chooses the classes already"
	}
	return division
}

func (gradleRunner) pieceOf(c result.Case) Piece { return javaPiece(javaSuite{}.parseID(c.ID).class) }
func (mavenRunner) pieceOf(c result.Case) Piece  { return javaPiece(javaSuite{}.parseID(c.ID).class) }

// otherClasses lists the paths, less ".class", of the other shards' classes. Java shards only exclude, since
// including would override the project's own choice. So a class that was not located runs in each of them.
func (s *Share) otherClasses() []string {
	classes := []string{}
	if s != nil {
		for _, class := range s.units(false) {
			classes = append(classes, strings.ReplaceAll(class, ".", "/"))
		}
	}
	return classes
}

// surefireExcludes returns the properties that keep Surefire from the other shards' classes.
func (s *Share) surefireExcludes(scratch string) ([]string, error) {
	if s == nil {
		return nil, nil
	}
	var patterns strings.Builder
	for _, class := range s.otherClasses() { // A plain pattern would also match the class's name in other packages.
		patterns.WriteString(`%regex[` + regexp.QuoteMeta(class) + `(\$.*)?\.class]` + "\n")
	}
	file := filepath.Join(scratch, "excludes")
	return []string{"-Dsurefire.excludesFile=" + file, "-DfailIfNoTests=false"}, os.WriteFile(file, []byte(patterns.String()), 0o600)
}
