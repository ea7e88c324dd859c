package loop

import (
	"context"
	"fmt"
	"slices"

	"truegreen/loop/guard"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// freshRuns is how often new tests must pass on their own, each time in a new process on a clean checkout.
const freshRuns = 3

// examine sees that the runner collects a round's tests, that they pass each time, and that the layer stays green.
func (g *grower) examine(ctx context.Context, round *journal.Round, e *entry) (err error) {
	g.step("Round %d: running all of %s with the new tests", round.Number, g.layer.Name)
	if e.whole, err = g.look(ctx, e.commit, e.divided, nil); err != nil {
		return err
	}
	tree, err := g.OpenTree(ctx, e.commit)
	if err != nil {
		return err
	}
	defer tree.Close()
	g.pickEntrants(tree, e)
	red := result.Own(e.whole.Red())
	if faults := result.Filter(red, func(c result.Case) bool { return c.Fault }); faults != nil {
		return g.harmed(round, result.Collected, "with it the tests do not build, load or finish", faults)
	}
	if lost := g.lostTests(tree, e); lost != nil || e.entrants == nil {
		return g.uncollected(ctx, slices.Concat(lost, e.strays))
	}
	cases := e.cases()
	if skipped := result.Filter(cases, func(c result.Case) bool { return c.Status == result.Skipped && !g.wasSkipped(c) }); skipped != nil {
		return &rejection{result.Collected, result.Names(skipped) + " is skipped, so it never runs"}
	}
	cases = result.Filter(cases, func(c result.Case) bool { return c.Status != result.Skipped })
	own := part{cases: cases}.pick(e.whole.Cases())
	ownFails := slices.ContainsFunc(own, func(c result.Case) bool { return c.Status == result.Failed })
	broke := result.Filter(result.Without(g.evidence.Against(e.whole).Broke, own), func(c result.Case) bool { return !ownFails || c.Status != result.NotRun })
	if broke != nil {
		return g.harmed(round, result.Steady, "with it "+result.Harm(broke), broke)
	}
	if rewritten := slices.DeleteFunc(slices.Clone(g.altered[e.commit]), func(file string) bool { return slices.Contains(g.altered[g.base], file) }); len(rewritten) > 0 {
		return &rejection{result.Frozen, "running its tests changes " + report.Few(rewritten)}
	}
	return g.repeat(ctx, round, e, cases)
}

func (g *grower) wasSkipped(c result.Case) bool {
	return g.evidence.Base.ByID()[c.ID].Status == result.Skipped
}

// lostTests lists the changed files that declare new tests, of which the runner reports none.
func (g *grower) lostTests(now guard.Tree, e *entry) (lost []string) {
	reporting := map[string]bool{}
	for _, c := range e.whole.Cases() {
		reporting[c.Declared.File] = true
	}
	located := slices.ContainsFunc(g.layer.Checks, func(check layers.Check) bool { return check.Runner.Stack() != "" })
	for _, file := range e.divided.editedTests {
		old, _ := g.divider.tree.Read(g.FromTop(file))
		source, _ := now.Read(g.FromTop(file))
		if located && !reporting[file] && len(guard.Tests(file, source)) > len(guard.Tests(file, old)) || e.entrants == nil {
			lost = append(lost, file)
		}
	}
	return lost
}

// repeat runs the tests on their own. One that fails each time may have found a bug, and one that varies is refused.
func (g *grower) repeat(ctx context.Context, round *journal.Round, e *entry, cases []result.Case) error {
	passes := map[string]int{}
	gates := []result.Gate{e.whole}
	for run := 1; run <= freshRuns; run++ {
		g.step("Round %d: running the new tests in a fresh process, %d of %d", round.Number, run, freshRuns)
		gate, err := g.judge(ctx, e.commit, selectCases(cases))
		if err != nil {
			return err
		}
		gates = append(gates, gate)
	}
	for _, gate := range gates {
		for _, c := range gate.Passing(cases) {
			passes[c.ID]++
		}
	}
	if unsteady := result.Filter(cases, func(c result.Case) bool { return passes[c.ID] > 0 && passes[c.ID] < len(gates) }); unsteady != nil {
		return &rejection{result.Steady, fmt.Sprintf("%s is flaky: it passed %d of %d runs", unsteady[0].Name, passes[unsteady[0].ID], len(gates))}
	}
	failing := result.Filter(cases, func(c result.Case) bool { return passes[c.ID] == 0 })
	if failing == nil && e.whole.Green() {
		return nil
	}
	failures := result.Filter(result.Own(part{cases: failing}.pick(gates[freshRuns].Cases())), func(c result.Case) bool { return c.Status == result.Failed && !c.Fault })
	switch {
	case failing == nil || failures == nil:
		return g.harmed(round, result.Steady, "with it the layer is not green: "+result.DecideGate(e.whole).Reason, e.whole.Red())
	case e.strays != nil:
		return g.harmed(round, result.Steady, result.Names(failures)+" fails, perhaps for want of "+report.Few(e.strays)+"; data for tests belongs in their own folders", failures)
	}
	return g.propose(round, e, failures)
}

// harmed rejects a round, and keeps the failures for the next brief.
func (g *grower) harmed(round *journal.Round, step result.GrowthStep, why string, cases []result.Case) error {
	const shown = 5
	g.lastHarm = result.Own(cases)
	round.Harm = g.lastHarm[:min(len(g.lastHarm), shown)]
	return &rejection{step, why}
}

// propose keeps tests that fail on today's code for a person to decide on, which ends the loop.
func (g *grower) propose(round *journal.Round, e *entry, failures []result.Case) error {
	e.divided.proposal = e.divided.editedTests
	g.offer, g.growth.Failing = &proposal{commit: e.commit, over: g.base, divided: e.divided}, failures
	return g.harmed(round, result.Steady, "kept as a proposal: "+result.Names(failures)+" fails on today's code", failures)
}
