package target

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/loop/config"
)

func (p *product) Perform(ctx context.Context, action string, step json.RawMessage) (Answer, error) {
	request, described := p.api.Actions[action]
	if !described && action != "assert_http" {
		return Answer{}, ErrUnsupported
	}
	if err := p.work.drain(ctx); err != nil {
		return Answer{}, fmt.Errorf("the last message had no response in time: %w", err)
	}
	if _, err := p.view(); err != nil {
		return Answer{}, err
	}
	if !described {
		return p.assertHTTP(ctx, step)
	}
	got, err := p.run(ctx, request, p.values.with(map[string]any{"step": step}))
	switch {
	case IsOutage(err) || err != nil && got.status == 0:
		return Answer{}, err
	case err != nil:
		return Answer{Detail: err.Error()}, nil
	case got.status == 0:
		return Answer{}, ErrUnsupported // The request did not apply, so nothing was shown.
	}
	return Answer{OK: true, Detail: fmt.Sprintf("%s %s gave %d", methodOf(request), request.Path, got.status)}, nil
}

// assertHTTP makes the scenario's own request. Its text is no template, so that a scenario cannot read the environment.
func (p *product) assertHTTP(ctx context.Context, step json.RawMessage) (Answer, error) {
	const workspaceID = "{{workspace_id}}"
	id := cmp.Or(parsed(p.saved).Get("workspace_id").String(), parsed(p.values.roots["vars"]).Get("workspace_id").String())
	path, body := gjson.GetBytes(step, "path").Str, gjson.GetBytes(step, "body")
	if id == "" && strings.Contains(path+body.Raw, workspaceID) {
		return Answer{}, fmt.Errorf(`%w: it needs "workspace_id" in the target's "vars"`, ErrUnsupported)
	}
	next, err := p.client.prepare(config.Request{}, p.values)
	if err != nil {
		return Answer{}, err
	}
	next.method, next.path = strings.ToUpper(cmp.Or(gjson.GetBytes(step, "method").Str, "GET")), strings.ReplaceAll(path, workspaceID, inURL(id))
	next.label = next.method + " " + path
	if body.Type != gjson.Null {
		next.setBody(json.RawMessage(strings.ReplaceAll(body.Raw, workspaceID, inString(id))))
	}
	got, err := p.client.once(ctx, next)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{OK: got.ok(), Detail: p.client.account(next, got)}
	if expected := gjson.GetBytes(step, "expect_status").Array(); len(expected) > 0 {
		answer.OK = slices.ContainsFunc(expected, func(status gjson.Result) bool { return int(status.Int()) == got.status })
	}
	return answer, nil
}
