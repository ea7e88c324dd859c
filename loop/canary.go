package loop

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// canaries plants tests that must fail beside the given cases, in each suite
// that has some. Checked is true if every such suite gave an answer.
func (b *bench) canaries(ctx context.Context, commit string, beside []result.Case) (checked bool, findings []result.Finding, err error) {
	var answered, silent int
	for _, check := range b.layer.Checks {
		neighbours := result.Filter(beside, func(c result.Case) bool { return c.Check == check.Name && !c.Fault })
		if len(neighbours) == 0 || check.Plain() {
			continue
		}
		b.step("Checking that %s can still fail", check.Name)
		ok, finding, err := b.canary(ctx, commit, check, neighbours)
		if err != nil {
			return false, nil, err
		}
		findings = append(findings, finding...)
		if ok {
			answered++
		} else {
			silent++
			b.note("No canary could be run in %s, so it was not shown that its runner can still fail.", check.Name)
		}
	}
	return answered > 0 && silent == 0, findings, nil
}

func (b *bench) canary(ctx context.Context, commit string, check layers.Check, neighbours []result.Case) (bool, []result.Finding, error) {
	token := strings.ToLower(rand.Text()[:12])
	after, err := b.plant(ctx, commit, check, token, neighbours)
	if err != nil || len(after) == 0 {
		return false, nil, err
	}
	alive := result.Filter(after, func(c result.Case) bool { return c.Status != result.Failed })
	if len(alive) == 0 {
		return true, nil, nil
	}
	// A canary that misbehaves on the base too says nothing about the change.
	before, err := b.plant(ctx, b.base, check, token, neighbours)
	if err != nil {
		return false, nil, err
	}
	onBase := result.Gate{Checks: []result.Check{{Cases: before}}}.ByID()
	for _, c := range alive {
		old, planted := onBase[c.ID]
		if old.Status == result.Failed || c.Status != result.NotRun && (!planted || old.Status == result.NotRun) {
			tree, err := b.TreeID(ctx, commit)
			return true, []result.Finding{canaryFinding(c, neighbours, tree)}, err
		}
	}
	answered := len(alive) < len(after)
	if answered {
		b.note("Of %d canaries in %s, %d did not fail on the base either, and were left out: %s.", len(after), check.Name, len(alive), result.Names(alive))
	}
	return answered, nil, nil
}

// plant runs a check's canaries on a commit, and returns them with their statuses: none for one that vanished.
func (b *bench) plant(ctx context.Context, commit string, check layers.Check, token string, neighbours []result.Case) ([]result.Case, error) {
	at, err := b.workplace.checkOut(ctx, commit)
	if err != nil {
		return nil, err
	}
	canary := check.Runner.Canary(check.Site(at.Checkout), token, check.Own(neighbours))
	planted := check.Adopt(canary.Cases)
	if len(planted) == 0 {
		return nil, nil
	}
	if err := writeInto(at.Root, canary.Files); err != nil {
		return nil, err
	}
	if at, err = b.workplace.asItIs(ctx); err != nil {
		return nil, err
	}
	at.quiet = true
	gate, err := b.gate(ctx, at, b.layer, selectCases(slices.Concat(neighbours, planted)))
	reported := gate.ByID()
	brokeDown := !result.Sound(result.Gate{Whole: true, Checks: gate.Checks}, neighbours)
	for i, c := range planted {
		if planted[i].Status = reported[c.ID].Status; planted[i].Status == "" && brokeDown {
			planted[i].Status = result.NotRun
		}
	}
	return planted, err
}

// canaryFinding has an id for each tree, since dismissing it must not switch the canary off for later changes.
func canaryFinding(canary result.Case, neighbours []result.Case, tree string) result.Finding {
	neighbour := neighbours[max(0, slices.IndexFunc(neighbours, func(c result.Case) bool { return c.Declared.File == canary.Declared.File }))]
	code, fate := "canary-vanished", "was not reported as failed"
	if canary.Status == result.Passed {
		code, fate = "canary-passed", "passed"
	}
	return result.Finding{
		ID: guard.FindingID(code, neighbour.Declared.File, neighbour.Check+tree), Code: code, Location: neighbour.Declared,
		Message: "A test that must fail was put beside " + neighbour.Name + ", and " + fate + ". The change disarms the runner or its assertions, so a pass here proves nothing.",
	}
}
