package loop

import (
	"context"
	"errors"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

var errNoCases = errors.New("no test ran in this scope; `truegreen gate` runs the whole layer and lists its cases")

// Repeat asks for each case to be run several times. A zero field leaves the matter to the checks.
type Repeat struct {
	Times int
	// PassRate is the share of its runs that a case must pass.
	PassRate float64
}

// Gate plans a run of a layer in the user's checkout.
func (p Project) Gate(ctx context.Context, target Target, repeat Repeat) (Job, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return Job{}, err
	}
	scope, err := p.resolveScope(s, target)
	if err != nil {
		return Job{}, err
	}
	start := journal.Start{Kind: journal.Gate, Layers: []string{scope.layer.Name}, Scope: scope.asked}
	return p.job(s, start, func(ctx context.Context, r *run) (journal.End, error) {
		if scope.asked.Failed && len(scope.selected) == 0 {
			return journal.End{Verdict: result.Verdict{Outcome: result.OutcomePassed, Reason: "nothing failed last time, so nothing was run"}}, nil
		}
		gate, err := r.gateCheckout(ctx, place{Checkout: s.checkout, repeat: repeat}, []layers.Layer{scope.layer}, scope)
		return journal.End{Verdict: result.DecideGate(gate)}, err
	}), nil
}

// Climb plans a run of the layers in order, until the first that is not green.
func (p Project) Climb(ctx context.Context, repeat Repeat) (Job, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return Job{}, err
	}
	return p.job(s, journal.Start{Kind: journal.Climb, Layers: layers.Names(s.layers)}, func(ctx context.Context, r *run) (journal.End, error) {
		gate, err := r.gateCheckout(ctx, place{Checkout: s.checkout, repeat: repeat}, s.layers, scope{})
		verdict := result.DecideGate(gate)
		if err == nil && verdict.Outcome == result.OutcomeFailed {
			verdict.Reason = "stopped at layer \"" + gate.Checks[len(gate.Checks)-1].Layer + "\": " + verdict.Reason
		}
		return journal.End{Verdict: verdict}, err
	}), nil
}

// gateCheckout gates layers in the user's own files, and stops after one that is not green.
func (r *run) gateCheckout(ctx context.Context, at place, all []layers.Layer, within scope) (result.Gate, error) {
	var total result.Gate
	before, err := r.Store.Sums(ctx)
	if err != nil {
		return total, err
	}
	head, _ := r.Commit(ctx, "HEAD") // There may be none.
	for _, layer := range all {
		r.step("Running %s", layer.Name)
		gate, err := r.gate(ctx, at, layer, within.selected)
		if err == nil {
			gate, err = within.narrow(gate)
		}
		if err == nil {
			gate, err = r.retry(ctx, at, layer, gate)
		}
		if err != nil {
			return total, err
		}
		total = result.Gate{Whole: gate.Whole, Checks: slices.Concat(total.Checks, gate.Checks)}
		fingerprint := r.fingerprintSince(ctx, before, head)
		if r.measured(total, fingerprint); !gate.Green() {
			r.noteTested(ctx, gate, fingerprint)
			break
		}
	}
	return total, nil
}
