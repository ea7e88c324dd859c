package play

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"truegreen/loop/internal/play/target"
	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
	"truegreen/scenarios"
	"truegreen/scenarios/expect"
)

type action func(*playing, context.Context, scenarios.Step) *stop

// ownAction returns how Truegreen does a step itself, or nil for one that goes to the target.
func ownAction(step scenarios.Step) action {
	switch {
	case !step.Known():
		return nil
	case expect.Knows(step.Action):
		return (*playing).assert
	}
	return map[string]action{
		"send":              (*playing).send,
		"wait_reply":        (*playing).waitReply,
		"wait_no_reply":     (*playing).waitNoReply,
		"wait_discussion":   (*playing).waitDiscussion,
		"assert_shell":      (*playing).assertShell,
		"channel_interject": (*playing).interject,
		"skip_unless_env":   (*playing).skipUnlessEnv,
	}[step.Action]
}

func (p *playing) playSteps(ctx context.Context) *stop {
	if end := p.prepare(ctx); end != nil {
		return end
	}
	for i, step := range p.script.Steps {
		end := p.playStep(ctx, step)
		p.record(fmt.Sprintf("Step %d", i+1), step.Action, end)
		if end != nil {
			return end
		}
	}
	return p.lastWord(ctx)
}

func (p *playing) playStep(ctx context.Context, step scenarios.Step) *stop {
	if ctx.Err() != nil {
		return interrupted(ctx, failed(step.At, ""))
	}
	do := ownAction(step)
	if do == nil {
		return p.handOver(ctx, step)
	}
	if end := p.beyondTarget(step); end != nil {
		return end
	}
	if end := do(p, ctx, step); end != nil || step.Foreign == nil {
		return end
	}
	return p.handOverKey(ctx, step, step.Foreign)
}

// beyondTarget stops at a step about something that the target has no way to affect, which would pass or fail whatever it did.
func (p *playing) beyondTarget(step scenarios.Step) *stop {
	switch {
	case usesFiles(step) && !target.SeesWorkspace(p.stage.Target):
		return notRun(step.At, `the target is never told where the workspace is. Put {{workspace}} or {{metadata}} in its "send"`)
	case usesMetadata(step) && !target.GivesMetadata(p.stage.Target):
		return notRun(step.At, `the target's replies have no metadata. Give its "reply" a path for "metadata"`)
	}
	return nil
}

func usesMetadata(step scenarios.Step) bool {
	return slices.Contains([]string{"assert_message_metadata", "assert_suggested_commands", "assert_impl_outcome"}, step.Action) ||
		step.Get("until_metadata_keys") != nil || step.Flag("deny_suggested_stack_commands")
}

func (p *playing) assert(ctx context.Context, step scenarios.Step) *stop {
	if end := p.catchUp(ctx, step); end != nil {
		return end
	}
	scene := p.scene()
	if comparesFiles(step) {
		var err error
		if scene.Changed, err = p.workspace.changes(ctx); err != nil {
			return failed(step.At, "cannot compare the workspace with its start: %v", err)
		}
	}
	if !step.Judged() {
		return p.settle(expect.Assert(step, scene))
	}
	file, miss := expect.Deliverable(step, scene)
	p.hearFile(step, file)
	return p.settle(miss)
}

func comparesFiles(step scenarios.Step) bool {
	return step.Action == "assert_no_file_change" || step.Action == "assert_files_unchanged"
}

// usesFiles reports whether a step looks at the workspace.
func usesFiles(step scenarios.Step) bool {
	return comparesFiles(step) || expect.Knows(step.Action) && step.Get("path") != nil || waitsOnDisk(step)
}

func waitsOnDisk(step scenarios.Step) bool {
	return step.First("until_file_exists", "until_files_exist", "until_file_absent", "until_files_absent", "until_file_match") != nil
}

func (p *playing) skipUnlessEnv(_ context.Context, step scenarios.Step) *stop {
	if name := step.Word("env"); proc.Getenv(p.stage.Env, name) == "" {
		return &stop{result.Skipped, step.Spot("env"), name + " is not set"}
	}
	return nil
}

// prepare does what the top-level keys ask for before the steps.
func (p *playing) prepare(ctx context.Context) *stop {
	keys := []string{"setup"}
	if p.script.Collaborative() {
		keys = append(keys, "solo_leg")
	}
	for _, key := range keys {
		if node := p.script.Root.Get(key); len(node.Members()) > 0 {
			step := scenarios.Step{Node: node, Action: cmp.Or(node.Get("action").Str(), key), At: node.Key.Span}
			end := p.handOver(ctx, step)
			if p.record("Set-up", step.Action, end); end != nil {
				return end
			}
		}
	}
	if !p.script.Collaborative() || p.script.Root.Get("collaborate") == nil {
		return nil
	}
	end := p.collaborate(ctx)
	p.record("Set-up", "collaborate", end)
	return end
}
