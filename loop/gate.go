package loop

import (
	"context"
	"errors"
	"slices"

	"truegreen/loop/internal/syntax"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/repo"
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

// job returns a job that does the work, or that ends in an error if the project has no layers.
func (p Project) job(s setup, start journal.Start, work func(context.Context, *run) (journal.End, error)) Job {
	if len(s.layers) == 0 {
		work = func(context.Context, *run) (journal.End, error) { return journal.End{}, layers.ErrNone }
	}
	return Job{project: p, config: s.config, start: start, work: work}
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

// noteTested keeps the files on which tests failed, outside the repository's objects, so that a later test can be tried on them.
func (r *run) noteTested(ctx context.Context, gate result.Gate, fingerprint string) {
	if !r.HasRepository() || !slices.ContainsFunc(gate.Red(), func(c result.Case) bool { return !c.Fault && c.Status == result.Failed }) {
		return
	}
	head, _ := r.Commit(ctx, "HEAD") // A new repository has none.
	tree, err := workspace.NoteTree(ctx, r.Top, head, r.journal.Preview(journal.End{}).TestedObjects())
	if sums, _ := r.Store.Sums(ctx); err == nil && sums.Fingerprint() == fingerprint {
		r.journal.Record(journal.Event{Tested: &journal.Revision{Head: head, Tree: tree}})
	}
}

// retry reruns the failures of each check as often as it allows. It never retries a run that was cut short.
func (r *run) retry(ctx context.Context, at place, layer layers.Layer, gate result.Gate) (result.Gate, error) {
	for attempt := 1; ; attempt++ {
		var again []result.Case
		for _, measured := range gate.Checks {
			i := slices.IndexFunc(layer.Checks, func(check layers.Check) bool { return check.Name == measured.Name })
			cutShort := slices.ContainsFunc(measured.Cases, func(c result.Case) bool { return c.Fault || c.Status == result.NotRun })
			if layer.Checks[i].Retries >= attempt && at.repeat.Times < 2 && measured.State == result.Completed && !cutShort {
				again = append(again, result.Filter(measured.Cases, func(c result.Case) bool { return c.Status == result.Failed })...)
			}
		}
		if again == nil {
			return gate, nil
		}
		r.step("Retrying %s", result.Plural(len(result.Own(again)), "failure", "failures"))
		rerun, err := r.gate(ctx, at, layer, selectCases(again))
		if err != nil {
			return gate, err
		}
		gate = gate.Absorb(rerun)
	}
}

// fingerprintSince names the tree that a gate tested. Files that the tests
// themselves added belong to it, or the result would be stale from the start.
func (r *run) fingerprintSince(ctx context.Context, before repo.Sums, head string) string {
	after, err := r.Store.Sums(ctx)
	switch {
	case err != nil:
	case !after.Extends(before):
		if now, _ := r.Commit(ctx, "HEAD"); now != head || editsSource(before, after) {
			r.note("Your files changed while the tests ran, so this result holds neither for the old ones nor for the new. Run it again.")
			return r.journal.ID() // No checkout has this fingerprint, so going back shows no result that it did not earn.
		}
	case !addsSource(before, after):
		return after.Fingerprint()
	}
	return before.Fingerprint()
}

// editsSource reports whether a source file changed or went, which tests seldom bring about.
func editsSource(before, after repo.Sums) bool {
	for file, sum := range before {
		if after[file] != sum && syntax.LanguageOf(file) != "" {
			return true
		}
	}
	return false
}

// addsSource reports whether a source file appeared, which is a person's doing and was not tested.
func addsSource(before, after repo.Sums) bool {
	for file := range after {
		if _, old := before[file]; !old && syntax.LanguageOf(file) != "" {
			return true
		}
	}
	return false
}
