package suspect

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// unbuildable stands in screen.holds for an edit that the compiler refused.
const unbuildable = -1

// buildScreen compiles the suspects into a folder's tests, leaving out those that
// the compiler refuses. If that fails, the screen holds nothing.
func (s *Survey) buildScreen(ctx context.Context, folder string, suspects []Suspect) screen {
	edits, parsed := gotest.Edits{}, map[string]*syntax.File{}
	for i, suspect := range suspects {
		if syntax.LanguageOf(suspect.File) == syntax.Go && !s.panicsInDeclaration(suspect) {
			if parsed[suspect.File] == nil {
				parsed[suspect.File] = syntax.Parse(suspect.File, s.index.byPath[suspect.File].content)
				edits[parsed[suspect.File]] = map[int]mutate.Edit{}
			}
			edits[parsed[suspect.File]][i+1] = suspect.Edit
		}
	}
	board := s.tests.BuildSwitchboard(ctx, folder, edits, mutate.Switched, "-gcflags="+s.tests.pattern(folder)+"=-e -N -l")
	if board.Program == "" {
		s.tests.project.Logf("no quick trials: %s", board.Complaint)
		return screen{}
	}
	holds := map[string]int{}
	for _, number := range board.Refused {
		holds[suspects[number-1].Key] = unbuildable
	}
	for _, number := range board.Included {
		holds[suspects[number-1].Key] = number
	}
	s.tests.project.Logf("%d of %d edits get a quick trial in %s", len(board.Included), len(suspects), strconv.Quote(folder))
	return screen{board.Program, holds, map[string]time.Duration{}}
}

// panicsInDeclaration reports whether a switched edit might come too late to prevent the failure.
func (s *Survey) panicsInDeclaration(suspect Suspect) bool {
	here := result.Location{File: suspect.File, Line: suspect.Line}
	return strings.Contains(s.index.byPath[here.File].lines[here.Line-1], ":=") &&
		slices.ContainsFunc(suspect.Cases, func(c result.Case) bool { return places(c)[0] == here })
}

// pattern matches the packages of a folder's module.
func (g *goTests) pattern(folder string) string {
	if _, module := g.ModuleOf(folder); module != "" {
		return module + "/..."
	}
	return "./..."
}
