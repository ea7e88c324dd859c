package loop

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"

	"truegreen/loop/internal/sampling"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// bench measures commits against a base, in a workspace that no agent is given.
type bench struct {
	*run
	workplace *workplace
	layer     layers.Layer
	base      string
	// flakes holds the ids of cases whose results are known to vary.
	flakes map[string]bool
	// altered holds, for each commit, its files that running the tests changed.
	altered map[string][]string
	// sampler keeps count of scenarios by tree, and commits holds a commit for each of its trees.
	sampler *sampling.Sampler
	commits map[string]string
}

func (r *run) openBench(ctx context.Context, layer layers.Layer, base string) (*bench, error) {
	r.step("Preparing a clean workspace")
	workplace, err := r.takeWorkplace(ctx, "verify")
	if err != nil {
		return nil, err
	}
	return &bench{
		run: r, workplace: workplace, layer: layer, base: base, altered: map[string][]string{},
		sampler: sampling.New(func(text string) { r.note("%s", text) }), commits: map[string]string{},
	}, nil
}

func (b *bench) close() { b.workplace.release() }

// measure gates a clean checkout of a commit as it finds it.
func (b *bench) measure(ctx context.Context, commit string, selected selection) (result.Gate, error) {
	at, err := b.workplace.checkOut(ctx, commit)
	if err != nil {
		return result.Gate{}, err
	}
	gate, err := b.gate(ctx, at, b.layer, selected)
	if err != nil {
		return gate, err
	}
	altered, err := b.workplace.Altered(ctx)
	b.altered[commit] = append(b.altered[commit], altered...)
	return gate, err
}

// onlyOnBase starts the reason of a check that a change keeps from running.
const onlyOnBase = "it runs on the base, but not after the change: "

// judge gates a changed tree. What cannot run there is the change's doing, and so red, unless it cannot run on the base either.
func (b *bench) judge(ctx context.Context, commit string, selected selection) (result.Gate, error) {
	gate, err := b.measure(ctx, commit, selected)
	if ctx.Err() != nil {
		return gate, ctx.Err()
	}
	if diskFull(err) || errors.Is(err, workspace.ErrRemoved) { // Neither says anything about the change.
		return gate, err
	} else if err != nil {
		gate = b.unusable(selected, err)
	}
	blocked := selection{}
	for _, check := range gate.Checks {
		if check.State == result.CouldNotRun {
			blocked[check.Name] = selected[check.Name]
		}
	}
	if len(blocked) == 0 {
		return gate, nil
	}
	onBase, err := b.measure(ctx, b.base, blocked)
	if err != nil {
		return gate, err
	}
	if check, alsoOnBase := onBase.Blocked(); alsoOnBase {
		return gate, errors.New(check.Problem())
	}
	for i, measured := range gate.Checks {
		if measured.State == result.CouldNotRun {
			measured.State, measured.Cases = result.Incomplete, nil
			measured.Reason = onlyOnBase + measured.Reason
			check := b.check(measured.Name)
			gate.Checks[i] = tidy(withFault(measured, check), check, b.workplace.Dir())
		}
	}
	return gate, nil
}

// diskFull goes by the words, which are all that git passes on.
func diskFull(err error) bool {
	return err != nil && !errors.As(err, new(*workspace.SetupError)) && strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error())
}

// unusable is the gate of a tree that could not be set up.
func (b *bench) unusable(selected selection, cause error) result.Gate {
	gate := result.Gate{Whole: selected == nil}
	for _, check := range b.layer.Checks {
		if _, ok := selected[check.Name]; ok || gate.Whole {
			gate.Checks = append(gate.Checks, result.Check{Name: check.Name, Layer: check.Layer, State: result.CouldNotRun, Reason: cause.Error()})
		}
	}
	return gate
}

func (b *bench) check(name string) layers.Check {
	return b.layer.Checks[slices.IndexFunc(b.layer.Checks, func(check layers.Check) bool { return check.Name == name })]
}
