package suite

import (
	"maps"
	"path"
	"slices"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// Piece is a part of a check that one shard runs: a unit, or a test of a unit that is too long for one shard.
// A piece stands for all that no narrower piece names, so the zero Piece takes whatever could not be located.
type Piece struct {
	Unit string `json:"unit,omitempty"`
	Test string `json:"test,omitempty"`
}

func (p Piece) String() string {
	if p.Test == "" {
		return p.Unit
	}
	return p.Unit + "::" + p.Test
}

// Share is one shard's part of a check. A nil Share is all of it.
type Share struct {
	Shard int
	// Owners gives each piece its shard. It holds the zero Piece, and the unit of each test.
	Owners map[Piece]int
	// Saw is told of pieces that the runner found, for which some shard must report a case,
	// and Ran of the files that this shard ran, which excuses one that turns out to hold no test.
	Saw, Ran func(Piece)
}

// Has reports whether the shard runs a piece.
func (s *Share) Has(piece Piece) bool {
	if s == nil {
		return true
	}
	for _, around := range []Piece{piece, {Unit: piece.Unit}} {
		if owner, ok := s.Owners[around]; ok {
			return owner == s.Shard
		}
	}
	return s.Owners[Piece{}] == s.Shard
}

// units lists the shard's own units, or those of the others.
func (s *Share) units(own bool) []string {
	var units []string
	for piece, owner := range s.Owners {
		if piece.Unit != "" && piece.Test == "" && (owner == s.Shard) == own {
			units = append(units, piece.Unit)
		}
	}
	slices.Sort(units)
	return units
}

// tests lists, by unit, the shard's own single tests, or those of the others.
func (s *Share) tests(own bool) map[string][]string {
	tests := map[string][]string{}
	for piece, owner := range s.Owners {
		if piece.Test != "" && (owner == s.Shard) == own {
			tests[piece.Unit] = append(tests[piece.Unit], piece.Test)
		}
	}
	for names := range maps.Values(tests) {
		slices.Sort(names)
	}
	return tests
}

// hookShare is a Share as the reporters in hooks/ read it, by absolute path.
type hookShare struct {
	Rest  bool                       `json:"rest"`
	Files map[string]bool            `json:"files"`
	Tests map[string]map[string]bool `json:"tests"`
}

// forHook renders the share. A file that is in compiled runs under that other name.
func (s *Share) forHook(site Site, compiled map[string]string) *hookShare {
	if s == nil {
		return nil
	}
	share := &hookShare{s.Has(Piece{}), map[string]bool{}, map[string]map[string]bool{}}
	for piece, owner := range s.Owners {
		switch file := site.abs(piece.Unit); {
		case piece.Unit == "":
		case piece.Test != "":
			if share.Tests[file] == nil {
				share.Tests[file] = map[string]bool{}
			}
			share.Tests[file][piece.Test] = owner == s.Shard
		case compiled[piece.Unit] != "":
			share.Files[site.abs(compiled[piece.Unit])] = owner == s.Shard
		default:
			share.Files[file] = owner == s.Shard
		}
	}
	return share
}

// Division is how a check can be spread over shards.
type Division struct {
	// Tests counts the tests that the source shows in each piece.
	Tests map[Piece]int
	// Obstacle, if set, says why one shard must run all of the check.
	Obstacle string
}

// divider is a runner that heeds Request.Share. Whatever it runs for no shard, a whole gate must not run either.
type divider interface {
	divide(site Site) Division
	// pieceOf gives the narrowest piece that could hold a case that is no fault.
	pieceOf(c result.Case) Piece
}

const wrappedCommand = "its command hides the runner's arguments"

// Divide lists the pieces of a check. A plain command, or a report format, has none.
func Divide(runner Runner, site Site) Division {
	d, ok := runner.(divider)
	if !ok {
		return Division{}
	}
	division := d.divide(site)
	if file := site.coverageThreshold(runner.Stack()); file != "" && division.Obstacle == "" {
		division.Obstacle = file + " sets a coverage threshold, which only a whole run can be held to"
	}
	return division
}

// PieceOf gives the narrowest piece that could hold a case of the named runner.
func PieceOf(runner string, c result.Case) Piece {
	d, ok := Named(runner).(divider)
	if runner == result.ScenarioRunner {
		d, ok = Scenarios{}, true
	}
	if !ok || c.Fault {
		return Piece{}
	}
	return d.pieceOf(c)
}

// thresholds holds, for a stack, the files that can demand some coverage, and how they do.
var thresholds = map[string]struct{ file, setting *lazyregexp.Regexp }{
	"js": {
		lazyregexp.New(`^(package\.json|(jest|vitest|vite|nyc|c8)\.config\.\w+|\.(nyc|c8)rc.*|Makefile)$`),
		lazyregexp.New(`coverageThreshold|check-?[cC]overage|\bthresholds\b|--100\b|--test-coverage-(lines|branches|functions)`),
	},
	"python": {lazyregexp.New(`^(pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(ini|toml)|\.coveragerc|Makefile)$`), lazyregexp.New(`fail[-_]under`)},
	"java":   {lazyregexp.New(`^(pom\.xml|build\.gradle(\.kts)?)$`), lazyregexp.New(`<value>(COVERED|MISSED)(RATIO|COUNT)|violationRules`)},
}

// coverageThreshold names what sets one, or returns "". Shards leave coverage on, so one that this misses fails them.
func (s Site) coverageThreshold(stack string) string {
	rule, ok := thresholds[stack]
	if !ok {
		return ""
	}
	if rule.setting.MatchString(s.Run) {
		return "its command"
	}
	for _, file := range s.under(s.Dir) {
		if (path.Dir(file) == s.Dir || stack == "java") && rule.file.MatchString(path.Base(file)) && rule.setting.Match(s.read(file)) {
			return file
		}
	}
	return ""
}
