package mutants

import (
	"cmp"
	"slices"
	"time"

	"truegreen/loop/result"
)

// group divides tests into at most so many groups, whose reach is measured as one.
// The slowest stand alone, since leaving them out saves the most.
func group(cases []result.Case, most int, startup time.Duration) (groups [][]result.Case) {
	rest := slices.SortedStableFunc(slices.Values(cases), func(a, b result.Case) int { return cmp.Compare(b.Seconds, a.Seconds) })
	for len(rest) > 1 && len(groups) < most/2 && rest[0].Seconds > startup.Seconds() {
		groups, rest = append(groups, rest[:1]), rest[1:]
	}
	rest = result.Without(cases, slices.Concat(groups...))
	left := most - len(groups)
	return slices.AppendSeq(groups, slices.Chunk(rest, max(1, (len(rest)+left-1)/left)))
}

// tiers orders tests from quick to slow, and cuts where another start-up is cheap beside what it may save.
func tiers(cases []result.Case, startup time.Duration) (cut [][]result.Case) {
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b result.Case) int { return cmp.Compare(a.Seconds, b.Seconds) })
	const firstTier, growth = 3, 8 // In start-ups, and in times all that came before.
	allowance, spent := firstTier*startup.Seconds(), 0.0
	for _, c := range cases {
		if spent += c.Seconds; cut == nil || spent > allowance {
			cut, allowance = append(cut, nil), max(allowance, growth*spent)
		}
		cut[len(cut)-1] = append(cut[len(cut)-1], c)
	}
	return cut
}

func duration(cases []result.Case) (total time.Duration) {
	for _, c := range cases {
		total += time.Duration(c.Seconds * float64(time.Second))
	}
	return total
}
