package agent

import (
	"slices"

	"truegreen/loop/internal/agent/suspect"
	"truegreen/loop/result"
)

// memory holds what has been tried, across the turns of one loop.
type memory map[attempt]bool

// attempt is an edit that was tried on a tree, or one that did not help a case.
type attempt struct{ edit, tree, unhelped string }

// retryWeight ranks an edit that failed on an earlier tree. It is worth another
// try only because a second slip, repaired since, may have hidden its effect.
const retryWeight = .03

func (m memory) note(tree string, s suspect.Suspect, helped bool) {
	m[attempt{edit: s.Key, tree: tree}] = true
	for _, c := range s.Cases {
		m[attempt{edit: s.Key, unhelped: c.ID}] = !helped
	}
}

func (m memory) untried(tree string, suspects []suspect.Suspect) []suspect.Suspect {
	suspects = slices.DeleteFunc(suspects, func(s suspect.Suspect) bool { return m[attempt{edit: s.Key, tree: tree}] })
	for i, s := range suspects {
		mayHelp := func(c result.Case) bool { return !m[attempt{edit: s.Key, unhelped: c.ID}] }
		if !slices.ContainsFunc(s.Cases, mayHelp) {
			suspects[i].Score *= retryWeight
		}
	}
	return suspects
}
