package target

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"truegreen/loop/internal/proc"

	"github.com/tidwall/gjson"

	"truegreen/loop/config"
)

// values is what placeholders stand for. A value is never searched for further placeholders.
type values struct {
	roots map[string]any
	// env holds KEY=value entries that count before this process's own.
	env []string
}

func (v values) with(more map[string]any) values {
	v.roots = maps.Clone(v.roots)
	maps.Copy(v.roots, more)
	return v
}

// find returns a placeholder's value. It does not exist if the placeholder is optional, and has neither a value nor a fallback.
func (v values) find(p config.Placeholder) (gjson.Result, error) {
	var found gjson.Result
	variable, secret := p.Variable()
	if root, path, nested := strings.Cut(p.Name, "."); secret {
		found = parsed(proc.Getenv(v.env, variable))
	} else if found = parsed(v.roots[root]); nested {
		found = found.Get(path)
	}
	blank := found.Type == gjson.String && found.Str == ""
	switch {
	case found.Type != gjson.Null && (!blank || !secret && !p.Optional):
		return found, nil
	case p.Fallback != "":
		return parsed(p.Fallback), nil
	case p.Optional:
		return gjson.Result{}, nil
	case secret:
		return found, outagef("the environment variable %s is not set, and the target needs it. Export it, or write {{env:%[1]s?}} to do without", variable)
	}
	return found, outagef("the target's {{%s}} has no value here. Give it one, or write {{%[1]s?}} to do without", p.Name)
}

func parsed(value any) gjson.Result {
	data, _ := json.Marshal(value) // Every value came from JSON.
	return gjson.ParseBytes(data)
}

// text fills a template, and reports whether every placeholder had a value.
func (v values) text(template string, escape func(string) string) (text string, complete bool, err error) {
	var out strings.Builder
	at, complete := 0, true
	for _, p := range config.Placeholders(template) {
		value, err := v.find(p)
		if err != nil {
			return "", false, err
		}
		out.WriteString(template[at:p.Start] + escape(value.String()))
		at, complete = p.End, complete && value.Exists()
	}
	return out.String() + template[at:], complete, nil
}

func verbatim(text string) string { return text }

// inURL keeps a value one segment of a path, or one value of a query.
func inURL(text string) string {
	if text == "." || text == ".." {
		return strings.Repeat("%2E", len(text))
	}
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// inQuery keeps a value one string of a gjson path.
func inQuery(text string) string { return parsed(text).Raw }

// inString keeps a value part of a JSON string.
func inString(text string) string {
	quoted := inQuery(text)
	return quoted[1 : len(quoted)-1]
}

// value fills a JSON template. A string that is one placeholder becomes its value, or is left out if it has none.
func (v values) value(template any) (filled any, present bool, err error) {
	switch template := template.(type) {
	case string:
		if all := config.Placeholders(template); len(all) == 1 && all[0].End-all[0].Start == len(template) {
			found, err := v.find(all[0])
			return json.RawMessage(found.Raw), found.Exists(), err
		}
		text, _, err := v.text(template, verbatim)
		return text, true, err
	case []any:
		items := []any{}
		for _, item := range template {
			if filled, present, err := v.value(item); err != nil {
				return nil, false, err
			} else if present {
				items = append(items, filled)
			}
		}
		return items, true, nil
	case map[string]any:
		members := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(template)) {
			if filled, present, err := v.value(template[key]); err != nil {
				return nil, false, err
			} else if present {
				members[key] = filled
			}
		}
		return members, true, nil
	}
	return template, true, nil
}

// holds reports whether a condition has a value other than false, 0 or something empty.
func (v values) holds(condition string) bool {
	text, _, err := v.text(condition, verbatim)
	return err == nil && !slices.Contains([]string{"", "false", "0", "[]", "{}"}, text)
}

// placeholders lists those anywhere in a value.
func placeholders(value any) []config.Placeholder {
	var found []config.Placeholder
	var walk func(_, node gjson.Result) bool
	walk = func(_, node gjson.Result) bool {
		if node.IsObject() || node.IsArray() {
			node.ForEach(walk)
		}
		found = append(found, config.Placeholders(node.Str)...)
		return true
	}
	walk(gjson.Result{}, parsed(value))
	return found
}
