package play

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"truegreen/loop/internal/play/target"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// plainJSON writes a value without its comments, and with its numbers as they were spelt.
func plainJSON(node *jsondoc.Node) json.RawMessage {
	var parts []string
	for _, child := range node.Children {
		switch {
		case child.Key == nil:
			parts = append(parts, string(plainJSON(child)))
		case node.Get(child.Key.Text) == child:
			parts = append(parts, jsondoc.Quote(child.Key.Text)+":"+string(plainJSON(child)))
		}
	}
	switch node.Kind {
	case jsondoc.Object:
		return json.RawMessage("{" + strings.Join(parts, ",") + "}")
	case jsondoc.Array:
		return json.RawMessage("[" + strings.Join(parts, ",") + "]")
	case jsondoc.String:
		return json.RawMessage(jsondoc.Quote(node.Text))
	}
	return json.RawMessage(node.Text)
}

// perform has the target do a step. If it cannot, the result is the stop that was given for that.
func (p *playing) perform(ctx context.Context, step scenarios.Step, at jsondoc.Span, unsupported *stop) *stop {
	limit := usualWait
	if own := step.Limit("timeout", "timeout_s", "timeout_sec"); own > 0 {
		limit = own + answerGrace
	}
	var answer target.Answer
	err := within(ctx, limit, func(ctx context.Context) (err error) {
		answer, err = p.session.Perform(ctx, step.Action, plainJSON(step.Node))
		return err
	})
	p.view.Settled = false // The view may be out of date.
	switch {
	case errors.Is(err, target.ErrUnsupported):
		return unsupported
	case err != nil:
		return trouble(at, err)
	case !answer.OK:
		return failed(at, "%s failed: %s", step.Action, cmp.Or(answer.Detail, "the target gave no reason"))
	case answer.Detail != "":
		p.note(answer.Detail)
	}
	if strings.HasPrefix(step.Action, "wait_") {
		p.turn.awaited(true)
	}
	return nil
}

const findAnotherTarget = `Play it against a "command" target that can, or through the project's own "runner"`

func cannotPerform(step scenarios.Step) *stop {
	return notRun(step.At, "the target cannot perform %s. %s", jsondoc.Show(step.Action), findAnotherTarget)
}

// handOver gives the target a step that Truegreen does not do itself.
func (p *playing) handOver(ctx context.Context, step scenarios.Step) *stop {
	unsupported := cannotPerform(step)
	end := p.perform(ctx, step, step.At, unsupported)
	if end == unsupported && isDispensable(step) && slices.ContainsFunc(p.script.Steps, isFirmCheck) {
		p.note("let pass: the step is optional, and the target cannot perform it")
		return nil
	}
	return end
}

// isDispensable reports whether a step says that it may be left out where the product has no debug API.
func isDispensable(step scenarios.Step) bool {
	return step.Action == "assert_debug_context" && step.Flag("optional")
}

func isFirmCheck(step scenarios.Step) bool { return step.Action != "send" && !isDispensable(step) }

// handOverKey gives the target a step for the sake of one key, since to pass over a check would be a false pass.
func (p *playing) handOverKey(ctx context.Context, step scenarios.Step, key *jsondoc.Node) *stop {
	return p.perform(ctx, step, key.Key.Span, notRun(key.Key.Span,
		`neither Truegreen nor the target can honour %s. %s; if it is only a remark, start it with "_"`, jsondoc.Show(key.Key.Text), findAnotherTarget))
}

func (p *playing) interject(ctx context.Context, step scenarios.Step) *stop {
	unsupported := cannotPerform(step)
	end := p.perform(ctx, step, step.At, unsupported)
	for range step.Count("retries") {
		if end == nil || end == unsupported || ctx.Err() != nil {
			break
		}
		end = p.perform(ctx, step, step.At, unsupported)
	}
	if end != nil {
		return end
	}
	return p.newTurn(ctx, step.At)
}
