package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/result"
)

// proof is something that the suite used to miss, and that a test fails on.
type proof struct {
	gap, fault string
	// controls are pairs of trees that hold the same text, of which only the faulty one runs the fault.
	// The first pair that builds decides. A wrong reply needs none.
	controls []control
}

type control struct {
	faulty, sound []guard.Change
	// commented says that each holds the other's text only as comments, which a parser can tell from code.
	commented bool
}

func controlOf(path string, twins mutate.Twins, commented bool) control {
	return control{[]guard.Change{{Path: path, Content: twins.Faulty}}, []guard.Change{{Path: path, Content: twins.Sound}}, commented}
}

// prove looks for a proof for each test of a round, and rejects the round if there is none at all.
func (g *grower) prove(ctx context.Context, round int, e *entry) error {
	g.step("Round %d: looking for what the new tests catch", round)
	for _, search := range []func(context.Context, *entry) error{g.proveByReplies, g.proveByMutants, g.proveByBugs} {
		if err := search(ctx, e); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(e.entrants, func(one *entrant) bool { return one.proof != nil }) {
		return nil
	}
	return &rejection{result.Catching, idleness(e.entrants)}
}

// idleness says why tests prove nothing.
func idleness(idle []*entrant) string {
	const shown = 3
	var reasons []string
	for _, one := range idle {
		why := "fails on nothing that the suite used to miss"
		if one.test != nil && !one.test.Asserts {
			why = assertsNothing
		}
		if one.isNew || one.changed || one.doubt != "" {
			reasons = append(reasons, one.name()+" "+cmp.Or(one.doubt, why))
		}
	}
	if len(reasons) > shown {
		reasons = append(reasons[:shown], fmt.Sprintf("%d more catch nothing either", len(reasons)-shown))
	}
	return cmp.Or(strings.Join(reasons, "; "), "with it no test fails on anything that the suite used to miss")
}

// isOpen reports whether a test has no proof yet, and may still get one.
func (e *entrant) isOpen() bool {
	const patience = 3
	return e.proof == nil && e.doubt != readsSource && e.crashes < patience
}
