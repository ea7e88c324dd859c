package result

import (
	"cmp"
	"slices"
)

// Dated is a gate in a layer's history. Tree is equal for gates on the same files.
type Dated struct {
	Gate
	Run, Tree string
}

// Repair is some cases that last failed in one run, and have passed since.
type Repair struct {
	Run, Tree string
	// Cases are as they then failed, the one that came back most often first.
	Cases []Case
	// Times counts how often that one failed after passing, or at first sight.
	Times int
}

// Repairs reads gates, oldest first, and lists the repairs that came back most often first. It leaves out flakes,
// plain commands, and the first failure of a test that was new, which is itself the test of its repair.
func Repairs(gates []Dated) []Repair {
	type story struct {
		last       Case
		at, times  int
		red, isNew bool
	}
	passedOn := map[[2]string]bool{}
	for _, gate := range gates {
		for _, c := range gate.Cases() {
			if c.Status.Green() && gate.Tree != "" {
				passedOn[[2]string{gate.Tree, c.ID}] = true
			}
		}
	}
	var order []*story
	stories, wholeChecks := map[string]*story{}, map[string]bool{}
	for at, gate := range gates {
		for _, check := range gate.Checks {
			for _, c := range check.Cases {
				if stories[c.ID] == nil {
					stories[c.ID] = &story{isNew: wholeChecks[check.Name]}
					order = append(order, stories[c.ID])
				}
				switch s := stories[c.ID]; {
				case c.Status.Green():
					s.red, s.isNew = false, false
				case c.Status != Failed || c.Fault || c.Inherited || s.isNew || check.Runner == CommandRunner || passedOn[[2]string{gate.Tree, c.ID}]:
				case s.red:
					s.last, s.at = c, at
				default:
					s.last, s.at, s.red, s.times = c, at, true, s.times+1
				}
			}
			wholeChecks[check.Name] = wholeChecks[check.Name] || gate.Whole && check.State == Completed && !slices.ContainsFunc(check.Cases, func(c Case) bool { return c.Fault })
		}
	}
	order = slices.DeleteFunc(order, func(s *story) bool { return s.times == 0 || s.red })
	slices.SortStableFunc(order, func(a, b *story) int { return cmp.Or(b.times-a.times, b.at-a.at) })
	var repairs []Repair
	for _, s := range order {
		i := slices.IndexFunc(repairs, func(r Repair) bool { return r.Run == gates[s.at].Run })
		if i < 0 {
			i, repairs = len(repairs), append(repairs, Repair{Run: gates[s.at].Run, Tree: gates[s.at].Tree, Times: s.times})
		}
		repairs[i].Cases = append(repairs[i].Cases, s.last)
	}
	return repairs
}
