package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/loop/result"
)

// Cursor reads the stream-json of Cursor's agent, which reports a failure only as text on stderr.
var Cursor = Format{
	Stdout: events(func(t *Transcript, kind string, event gjson.Result) {
		switch kind {
		case "assistant":
			t.answer(textOf(event.Get("message")))
		case "tool_call":
			t.answer("")
			t.Doing = call(strings.TrimSuffix(event.Get("tool_call.@keys.0").Str, "ToolCall"), event.Get("tool_call.*.args"))
		case "result":
			usage := event.Get("usage")
			t.Usage = result.Usage{InputTokens: count(usage, "inputTokens", "cacheReadTokens", "cacheWriteTokens"), OutputTokens: count(usage, "outputTokens")}
			if event.Get("is_error").Bool() {
				t.fail(event.Get("result").Str, 0)
			} else {
				t.answer(cmp.Or(t.Said, event.Get("result").Str)) // The result is every message, run together.
			}
			t.Finished = true
		}
	}),
	Stderr: func(t *Transcript, line string) {
		if cause, _ := Sign(line); cause != Other && !t.Finished {
			t.fail(line, 0)
		}
	},
}
