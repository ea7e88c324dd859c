package loop

import (
	"slices"

	"truegreen/loop/journal"
)

// hopelessAfter is how many refused rounds a candidate gets from one agent.
const hopelessAfter = 2

// growthMemory is what the journals of earlier growth loops say of each gap, by its id.
type growthMemory struct {
	// finished gaps have a test on a branch that still waits. Once that is applied, they are simply not found.
	finished map[string]bool
	refusals map[string]int
}

func (m growthMemory) dealtWith(id string) bool {
	return m.finished[id] || m.refusals[id] >= hopelessAfter
}

// recall gives each agent its own chance at a gap. A run with no agent goes by them all.
func (r *run) recall() growthMemory {
	memory := growthMemory{map[string]bool{}, map[string]int{}}
	for _, start := range r.Store.List() {
		if start.Kind != journal.Grow || !slices.Equal(start.Layers, r.start.Layers) {
			continue
		}
		earlier, _ := r.Store.Read(start.ID) // An unreadable run has no rounds.
		for _, round := range earlier.Rounds {
			for _, id := range round.Closed {
				memory.finished[id] = memory.finished[id] || earlier.Settled == ""
			}
			if r.start.AgentKey == "" || r.start.AgentKey == start.AgentKey {
				memory.learn(round)
			}
		}
	}
	return memory
}

func (m growthMemory) learn(round journal.Round) {
	switch {
	case round.Candidate == nil || round.Criteria == nil || slices.Contains(round.Closed, round.Candidate.ID):
	case len(round.Disputed) > 0:
		m.refusals[round.Candidate.ID] += hopelessAfter
	default:
		m.refusals[round.Candidate.ID]++
	}
}
