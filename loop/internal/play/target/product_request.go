package target

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"truegreen/loop/config"
)

func (p *product) runAll(ctx context.Context, requests []config.Request) error {
	for _, request := range requests {
		if _, err := p.run(ctx, request, p.values); err != nil {
			return err
		}
	}
	return nil
}

// run makes a request as often as it applies, and returns the last response. That is empty if it was not made, or is tolerated.
func (p *product) run(ctx context.Context, request config.Request, v values) (response, error) {
	if request.If != "" && !v.holds(request.If) || v.holds(request.Unless) {
		return response{}, nil
	}
	items := []gjson.Result{{}}
	if request.Each != "" {
		list, _, err := v.text(request.Each, verbatim)
		if err != nil {
			return response{}, err
		}
		items = gjson.Parse(list).Array()
	}
	var last response
	for _, item := range items {
		var err error
		if last, err = p.exchange(ctx, request, v.with(map[string]any{"item": json.RawMessage(cmp.Or(item.Raw, "null"))})); err != nil {
			return last, err
		}
	}
	if request.Pause > 0 && len(items) > 0 {
		return last, pause(ctx, time.Duration(request.Pause))
	}
	return last, nil
}

func (p *product) exchange(ctx context.Context, request config.Request, v values) (response, error) {
	next, err := p.client.prepare(request, v)
	if err != nil {
		return response{}, err
	}
	got, err := p.client.make(ctx, next)
	switch {
	case err != nil || slices.Contains(request.Tolerate, got.status):
		return response{}, err
	case !got.ok():
		return got, p.client.refusal(next, got)
	}
	if err := p.holdTo(request.Expect, v, next, got); err != nil {
		return got, err
	}
	for _, name := range slices.Sorted(maps.Keys(request.Save)) {
		path, _, err := v.text(request.Save[name], inQuery)
		if err != nil {
			return got, err
		}
		found := at(got.body, path)
		if found.Type == gjson.Null {
			return got, fmt.Errorf("%s gave nothing at %q: %s", next.label, path, p.client.quote(string(got.body)))
		}
		p.save(name, found)
	}
	if request.Agents != "" {
		return got, p.callRoll(next, got, request.Agents)
	}
	return got, nil
}

// holdTo compares a response with what is expected at each path. An expectation that lacks a value is none.
func (p *product) holdTo(expected map[string]string, v values, next call, got response) error {
	for _, path := range slices.Sorted(maps.Keys(expected)) {
		want, complete, err := v.text(expected[path], verbatim)
		if err != nil {
			return err
		}
		if found := at(got.body, path).String(); complete && found != want {
			return fmt.Errorf("%s gave %q at %q, not %q", next.label, p.client.quote(found), path, p.client.quote(want))
		}
	}
	return nil
}

// save counts a value that goes into a header as a secret, since a session's token is one.
func (p *product) save(name string, value gjson.Result) {
	p.saved[name] = json.RawMessage(value.Raw)
	if strings.Contains(parsed(p.api.Headers).Raw+parsed(p.api.Send.Headers).Raw, "saved."+name) {
		p.client.secrets.add(value.String())
	}
}

// callRoll checks that the scenario's agents are online, and keeps the product's record of each.
func (p *product) callRoll(next call, got response, path string) error {
	list := at(got.body, path)
	if !list.IsArray() {
		return fmt.Errorf("%s gave no list of agents at %q: %s", next.label, path, p.client.quote(string(got.body)))
	}
	online := map[string]any{}
	for _, agent := range list.Array() {
		if agent.IsObject() {
			online[agent.Get("name").Str] = json.RawMessage(agent.Raw)
		} else {
			online[agent.String()] = map[string]any{"name": agent.String()}
		}
	}
	names := slices.Sorted(maps.Keys(online))
	required := p.setting.Agents
	if len(required) == 0 { // Any of them may answer.
		required = names
	}
	agents := []any{}
	for _, name := range required {
		agents = append(agents, online[name])
	}
	p.values.roots["agents"] = agents
	if len(names) == 0 {
		return outagef("%w: the target has none online", ErrOffline)
	}
	return requireAgents(required, names)
}
