package transcript

import (
	"github.com/tidwall/gjson"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// streamError is the log line of a failed call to the main model. A small one writes titles.
var streamError = lazyregexp.New(`^timestamp=\S+ level=ERROR .*message="stream error" .*small=false .*error\.error="(.*)"`)

// OpenCode reads the events of `opencode run --format json`. Only its log tells of a call that it retries.
var OpenCode = Format{
	Stdout: events(func(t *Transcript, kind string, event gjson.Result) {
		switch part := event.Get("part"); kind {
		case "step_start":
			t.answer("")
		case "text":
			t.answer(part.Get("text").Str)
		case "tool_use":
			t.Doing = call(part.Get("tool").Str, part.Get("state.input"))
		case "step_finish":
			tokens := part.Get("tokens")
			t.Usage = t.Usage.Plus(result.Usage{
				InputTokens: count(tokens, "input", "cache.read", "cache.write"), OutputTokens: count(tokens, "output", "reasoning"), CostUSD: amount(part, "cost"),
			})
			t.Finished = part.Get("reason").Str == "stop"
		case "error":
			t.fail(event.Get("error.name").Str+": "+event.Get("error.data.message").Str, event.Get("error.data.statusCode").Int())
			t.Finished = true
		}
	}),
	Stderr: func(t *Transcript, line string) {
		if match := streamError.FindStringSubmatch(line); match != nil && !t.Finished {
			t.retrying(match[1])
		}
	},
}
