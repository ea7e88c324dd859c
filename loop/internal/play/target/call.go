package target

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"truegreen/loop/config"
)

// call is a request with its placeholders filled.
type call struct {
	// label names it in messages, by its template, which holds no secret.
	label, method, path string
	header              http.Header
	body                []byte
}

func methodOf(request config.Request) string {
	if request.Body != nil {
		return cmp.Or(request.Method, http.MethodPost)
	}
	return cmp.Or(request.Method, http.MethodGet)
}

func (c *client) prepare(request config.Request, v values) (call, error) {
	next := call{label: strings.TrimSpace(methodOf(request) + " " + request.Path), method: methodOf(request), header: http.Header{"Accept": {"application/json"}}}
	var err error
	if next.path, _, err = v.text(request.Path, inURL); err != nil {
		return next, err
	}
	if body, present, err := v.value(request.Body); err != nil {
		return next, err
	} else if present && request.Body != nil {
		next.setBody(body)
	}
	for _, headers := range []map[string]string{c.headers, request.Headers} {
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			value, complete, err := v.text(headers[name], verbatim)
			switch value = strings.TrimSpace(value); {
			case err != nil:
				return next, err
			case strings.ContainsFunc(value, unicode.IsControl):
				return next, outagef("the header %s would hold a line break or a control character. Correct its value", name)
			case complete && value != "":
				next.header.Set(name, value)
			default:
				next.header.Del(name)
			}
		}
	}
	return next, nil
}

func (c *call) setBody(body any) {
	c.body, _ = json.Marshal(body) // It came from JSON.
	if c.header.Get("Content-Type") == "" {
		c.header.Set("Content-Type", "application/json")
	}
}
