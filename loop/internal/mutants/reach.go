package mutants

import (
	"cmp"
	"maps"
	"slices"

	"truegreen/loop/internal/mutate"
)

// reach says which groups of tests run each stretch of one file. Stretches may nest.
type reach map[mutate.Stretch][]int

// at returns the groups that run a byte. Known is false outside any function, where any test may depend on it.
func (r reach) at(file *File, offset int) (groups []int, known bool) {
	function, inFunction := file.FunctionAt(offset)
	if r == nil || !inFunction {
		return nil, false
	}
	var innermost *mutate.Stretch
	for stretch := range r {
		if stretch.Start <= offset && offset < stretch.End && (innermost == nil || stretch.End-stretch.Start < innermost.End-innermost.Start) {
			innermost = &stretch
		}
	}
	if innermost != nil {
		return r[*innermost], true
	}
	// Between statements, as in a case label or a default value, any test that enters the function may depend on it.
	for stretch, own := range r {
		if function.Holds(stretch.Start) {
			groups, known = append(groups, own...), true
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(groups))), known
}

// darkIn lists the stretches that every reach has and no group runs. Neighbours in one function are joined.
func darkIn(file *File, reaches []reach) []mutate.Stretch {
	lit := map[mutate.Stretch]bool{}
	for _, r := range reaches {
		if r == nil {
			return nil
		}
		for stretch, groups := range r {
			lit[stretch] = lit[stretch] || len(groups) > 0
		}
	}
	var dark []mutate.Stretch
	joins := false
	for _, stretch := range slices.SortedFunc(maps.Keys(lit), func(a, b mutate.Stretch) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }) {
		function, _ := file.FunctionAt(stretch.Start)
		switch last := len(dark) - 1; {
		case lit[stretch]:
		case joins && function.Holds(dark[last].Start):
			dark[last].End = max(dark[last].End, stretch.End)
		default:
			dark = append(dark, stretch)
		}
		joins = !lit[stretch]
	}
	return dark
}
