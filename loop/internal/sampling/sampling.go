// Package sampling decides what scenarios, whose results vary, have shown on a
// tree. It plays them again until chance is an unlikely cause of a win or a break.
package sampling

import (
	"fmt"
	"slices"

	"truegreen/loop/result"
)

// Play runs cases once more on a tree.
type Play func(tree string, cases []result.Case) (result.Gate, error)

// Sampler remembers every run of a scenario on each tree, so that none is wasted.
type Sampler struct {
	// Note takes a sentence with the counts behind a decision.
	Note  func(text string)
	tries map[sample]result.Tries
	// misses holds the latest failure, which explains a case that passed at first.
	misses map[sample]result.Case
}

type sample struct{ tree, id string }

// New returns a sampler that has seen nothing.
func New(note func(text string)) *Sampler {
	return &Sampler{Note: note, tries: map[sample]result.Tries{}, misses: map[sample]result.Case{}}
}

// Scenarios lists the scenarios that a gate played to a result.
func Scenarios(gate result.Gate) []result.Case {
	var cases []result.Case
	for _, check := range gate.Checks {
		if check.Runner == result.ScenarioRunner && check.State == result.Completed {
			cases = append(cases, result.Filter(check.Cases, func(c result.Case) bool { return c.Status.Green() || c.Status == result.Failed })...)
		}
	}
	return cases
}

// count enters one run of each case. One that the gate did not report as green did not pass.
func (s *Sampler) count(tree string, cases []result.Case, gate result.Gate) {
	reported := gate.ByID()
	for _, c := range cases {
		key, now, status := sample{tree, c.ID}, reported[c.ID], result.Failed
		if now.Status.Green() {
			status = result.Passed
		} else if now.Status == result.Failed {
			s.misses[key] = now
		}
		s.tries[key] = s.tries[key].Then(result.OneTry(status))
	}
}

func (s *Sampler) again(play Play, tree string, cases []result.Case) error {
	gate, err := play(tree, cases)
	s.count(tree, cases, gate)
	return err
}

// decide plays cases until a rule has called each of them, and returns the good ones.
func (s *Sampler) decide(play Play, tree string, cases []result.Case, rule func(result.Tries) call) ([]result.Case, error) {
	called := func(want call) []result.Case {
		return result.Filter(cases, func(c result.Case) bool { return rule(s.tries[sample{tree, c.ID}]) == want })
	}
	for open := called(undecided); len(open) > 0; open = called(undecided) {
		if err := s.again(play, tree, open); err != nil {
			return nil, err
		}
	}
	return called(good), nil
}

// marked gives cases a status, with the counts that it rests on.
func (s *Sampler) marked(gate result.Gate, tree string, cases []result.Case, status result.Status) result.Gate {
	return gate.Changed(cases, func(c *result.Case) {
		key := sample{tree, c.ID}
		if miss, missed := s.misses[key]; missed && status == result.Failed {
			*c = miss
		} else if status == result.Passed {
			c.Location, c.Span, c.Excerpt = c.Declared, result.Span{}, ""
		}
		c.Status, c.Tries = status, s.tries[key]
	})
}

// SettleBase marks as flaky the failures of a tree that pass when they are played again.
func (s *Sampler) SettleBase(play Play, tree string, gate result.Gate) (result.Gate, error) {
	played := Scenarios(gate)
	s.count(tree, played, gate)
	failed := result.Filter(played, func(c result.Case) bool { return c.Status == result.Failed })
	flaky, err := s.decide(play, tree, failed, anyPass)
	return s.marked(s.marked(gate, tree, failed, result.Failed), tree, flaky, result.Flaky), err
}

// SettleChange decides each scenario of a gate on a changed tree. A gate that
// is not whole gets a quick look at its wins. Where the base turns out to fail
// as much as the change, the comparison is corrected.
func (s *Sampler) SettleChange(play Play, baseTree, tree string, gate result.Gate, comparison *result.Comparison) (result.Gate, error) {
	played, before := Scenarios(gate), comparison.Base.ByID()
	s.count(tree, played, gate)
	wereRed := result.Filter(played, func(c result.Case) bool { return before[c.ID].Status.Red() })
	wereGreen := result.Filter(played, func(c result.Case) bool { return before[c.ID].Status.Green() })
	winRule := promises
	if gate.Whole {
		winRule = wins
	}
	for _, group := range []struct {
		cases []result.Case
		rule  func(result.Tries) call
	}{{wereRed, winRule}, {result.Without(played, slices.Concat(wereRed, wereGreen)), promises}} {
		won, err := s.decide(play, tree, group.cases, group.rule)
		if err != nil {
			return gate, err
		}
		gate = s.marked(s.marked(gate, tree, result.Without(group.cases, won), result.Failed), tree, won, result.Passed)
	}
	return s.settleBreaks(play, baseTree, tree, gate, result.Filter(wereGreen, func(c result.Case) bool { return c.Status == result.Failed }), comparison)
}

func (s *Sampler) settleBreaks(play Play, baseTree, tree string, gate result.Gate, failed []result.Case, comparison *result.Comparison) (result.Gate, error) {
	cleared, err := s.decide(play, tree, failed, clears)
	if err != nil {
		return gate, err
	}
	suspects := result.Without(failed, cleared)
	broke, err := s.compare(play, baseTree, tree, suspects)
	if err != nil {
		return gate, err
	}
	// What is left never passed on the change, nor on the base since the suspicion arose.
	dead := result.Filter(result.Without(suspects, broke), func(c result.Case) bool { return s.tries[sample{tree, c.ID}].Passes == 0 })
	flaky := result.Without(failed, slices.Concat(broke, dead))
	comparison.Base = s.marked(comparison.Base, baseTree, dead, result.Failed)
	s.tell("broke", baseTree, tree, broke)
	s.tell("is flaky, and did not break", baseTree, tree, flaky)
	s.tell("now fails without the change too", baseTree, tree, dead)
	return s.marked(s.marked(gate, tree, failed, result.Failed), tree, flaky, result.Flaky), nil
}

// compare plays suspects on both trees in turn, and returns those that broke.
// It counts only these runs, since the earlier ones were what raised the suspicion.
func (s *Sampler) compare(play Play, baseTree, tree string, suspects []result.Case) (broke []result.Case, err error) {
	lead := func(c result.Case) int {
		return s.tries[sample{baseTree, c.ID}].Passes - s.tries[sample{tree, c.ID}].Passes
	}
	atStart := map[string]int{}
	for _, c := range suspects {
		atStart[c.ID] = lead(c)
	}
	for pair := 1; pair <= mostPairs && len(suspects) > 0; pair++ {
		for _, side := range []string{baseTree, tree} {
			if err := s.again(play, side, suspects); err != nil {
				return nil, err
			}
		}
		broke = append(broke, result.Filter(suspects, func(c result.Case) bool {
			gained, neverPassed := lead(c)-atStart[c.ID], s.tries[sample{tree, c.ID}].Passes == 0
			return gained >= breakingLead || pair == mostPairs && neverPassed && gained > 0
		})...)
		suspects = result.Without(suspects, broke)
	}
	return broke, nil
}

// Proof is what further runs made of some wins.
type Proof struct {
	// Lost did not keep passing on the change. Flaky passed on the base at times, and Steady every time.
	Lost, Flaky, Steady []result.Case
}

// SecondRun stands for the second process in which each of the wins must pass.
func (p Proof) SecondRun(won []result.Case) result.Gate {
	gate := result.Gate{Checks: []result.Check{{State: result.Completed, Cases: won}}}
	return gate.Marked(won, result.Passed).Marked(p.Lost, result.Failed)
}

// Prove holds wins to the full rule on the change, and then tries them on the base again.
func (s *Sampler) Prove(play Play, baseTree, tree string, won []result.Case) (proof Proof, err error) {
	kept, err := s.decide(play, tree, won, wins)
	if err != nil {
		return proof, err
	}
	proof.Lost = result.Without(won, kept)
	atStart := map[string]int{}
	for _, c := range kept {
		atStart[c.ID] = s.tries[sample{baseTree, c.ID}].Passes
	}
	for n := 0; n < ControlRuns && len(kept) > 0; n++ {
		if err := s.again(play, baseTree, kept); err != nil {
			return proof, err
		}
	}
	passes := func(c result.Case) int { return s.tries[sample{baseTree, c.ID}].Passes - atStart[c.ID] }
	proof.Steady = result.Filter(kept, func(c result.Case) bool { return passes(c) == ControlRuns })
	proof.Flaky = result.Filter(result.Without(kept, proof.Steady), func(c result.Case) bool { return passes(c) > 0 })
	s.tell("is fixed", baseTree, tree, result.Without(kept, slices.Concat(proof.Steady, proof.Flaky)))
	s.tell("is no win", baseTree, tree, slices.Concat(proof.Lost, proof.Flaky, proof.Steady))
	return proof, nil
}

func (s *Sampler) tell(finding, baseTree, tree string, cases []result.Case) {
	for _, c := range cases {
		after, before := s.tries[sample{tree, c.ID}], s.tries[sample{baseTree, c.ID}]
		s.Note(fmt.Sprintf("Sampled again: %s %s. It passed %d of %d runs on the change, and %d of %d on the base.",
			c.Name, finding, after.Passes, after.Runs, before.Passes, before.Runs))
	}
}
