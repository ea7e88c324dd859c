package suspect

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/result"
)

const (
	// maxScreened bounds the edits that are compiled into one test program.
	maxScreened = 4000
	// trialsPerTry is about how many quick trials a real try costs. The edits that need
	// one get that share of the time, after a head start. Counting keeps the order repeatable.
	trialsPerTry, headStart = 150, 3
	// casesPerScreen is how many of the cases that reach an edit are run with it.
	casesPerScreen = 3
)

// screen is a Go test program that holds many edits, of which a variable switches one on.
type screen struct {
	program string
	// holds has the number of each edit in the program, by its key.
	holds map[string]int
	// limits is the time that each case gets; zero for one that does not fail here, or is slow.
	limits map[string]time.Duration
}

// Promising yields all the suspects, in the order that is likely to find a repair
// soonest. Those that fail a quick trial come last, marked Unlikely.
func (s *Survey) Promising(ctx context.Context) iter.Seq[Suspect] {
	return func(yield func(Suspect) bool) {
		order := slices.SortedStableFunc(slices.Values(s.Suspects), func(a, b Suspect) int { return cmp.Compare(b.Score, a.Score) })
		screens := s.screens(ctx, order)
		var quick, slow, unlikely []Suspect
		for _, suspect := range order {
			if screens[gotest.Package(suspect.Cases[0])].holds[suspect.Key] == 0 {
				slow = append(slow, suspect)
			} else {
				quick = append(quick, suspect)
			}
		}
		credit := headStart * trialsPerTry
		for len(quick)+len(slow) > 0 && ctx.Err() == nil {
			if len(quick) == 0 || len(slow) > 0 && credit >= trialsPerTry && slow[0].Score >= quick[0].Score {
				if !yield(slow[0]) {
					return
				}
				slow, credit = slow[1:], credit-trialsPerTry
				continue
			}
			next := quick[0]
			if next.Unlikely = s.rejects(ctx, screens, next); next.Unlikely {
				if unlikely = append(unlikely, next); len(unlikely)%50 == 0 {
					s.tests.project.Progress(fmt.Sprintf("%d of %d edits ruled out by quick trials", len(unlikely), len(order)))
				}
			} else if ctx.Err() != nil || !yield(next) {
				return
			}
			quick, credit = quick[1:], credit+1
		}
		if ctx.Err() == nil {
			slices.Values(unlikely)(yield)
		}
	}
}

func (s *Survey) screens(ctx context.Context, order []Suspect) map[string]screen {
	var cases []result.Case
	for _, suspect := range order[:min(len(order), maxScreened)] {
		cases = append(cases, suspect.Cases...)
	}
	screens := map[string]screen{}
	for _, folder := range goPackages(cases) {
		s.tests.project.Progress("preparing quick trials in " + strconv.Quote(folder))
		reached := slices.DeleteFunc(slices.Clone(order), func(suspect Suspect) bool {
			return !slices.ContainsFunc(suspect.Cases, func(c result.Case) bool { return gotest.Package(c) == folder })
		})
		screens[folder] = s.buildScreen(ctx, folder, reached[:min(len(reached), maxScreened)])
	}
	return screens
}

// rejects reports whether the quickest cases that reach an edit all still fail with it.
func (s *Survey) rejects(ctx context.Context, screens map[string]screen, suspect Suspect) bool {
	cases := slices.SortedStableFunc(slices.Values(suspect.Cases), func(a, b result.Case) int { return cmp.Compare(a.Seconds, b.Seconds) })
	for i, c := range cases[:min(len(cases), casesPerScreen)] {
		if i > 0 && c.Seconds > .1 {
			break
		}
		quick := screens[gotest.Package(c)]
		number := quick.holds[suspect.Key]
		if number == 0 || s.limit(ctx, quick, c) == 0 {
			return false
		}
		if number == unbuildable {
			break
		}
		passed, timedOut := s.tests.run(ctx, quick.program, c, quick.limits[c.ID], []string{gotest.Switch(number)})
		if passed || timedOut {
			return timedOut
		}
	}
	return true
}

// limit times a case without any edit, once.
func (s *Survey) limit(ctx context.Context, quick screen, c result.Case) time.Duration {
	if _, timed := quick.limits[c.ID]; !timed {
		started := time.Now()
		passed, timedOut := s.tests.run(ctx, quick.program, c, coverTime, nil)
		switch {
		case passed, timedOut && c.Seconds > 0 && !strings.Contains(c.Excerpt, "timed out"):
			quick.limits[c.ID] = 0
		case timedOut: // It hangs, as it will with most edits.
			quick.limits[c.ID] = time.Second
		default:
			quick.limits[c.ID] = 500*time.Millisecond + 5*time.Since(started)
		}
	}
	return quick.limits[c.ID]
}
