package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/loop/result"
)

// refusedLogins is how often Claude Code may be refused before it is stopped.
// It renews an expired login after the first time, and would then retry for minutes.
const refusedLogins = 3

// Claude reads Claude Code's stream-json.
var Claude = Format{Stdout: events(func(t *Transcript, kind string, event gjson.Result) {
	message := event.Get("message")
	switch {
	case kind == "system" && event.Get("subtype").Str == "api_retry":
		t.fail("the API answered "+event.Get("error_status").String()+" "+event.Get("error").String(), event.Get("error_status").Int())
		t.Failure.Hopeless = t.Failure.Cause == LoggedOut && event.Get("attempt").Int() >= refusedLogins
	case kind == "assistant" && message.Get("model").Str != "<synthetic>": // Its own errors pose as messages.
		if id := message.Get("id").Str; id != t.state.messageID { // A turn that is stopped has no totals.
			t.state.messageID, t.Usage = id, t.Usage.Plus(claudeUsage(message))
		}
		if tool := message.Get(`content.#(type=="tool_use")`); tool.Exists() {
			t.Doing = call(tool.Get("name").Str, tool.Get("input"))
		}
		if event.Get("parent_tool_use_id").Str == "" {
			t.answer(textOf(message))
		}
	case kind == "result":
		t.Usage = claudeUsage(event)
		for _, model := range event.Get("modelUsage").Map() { // These count its subagents too.
			t.Usage.InputTokens += count(model, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
			t.Usage.OutputTokens += count(model, "outputTokens")
		}
		if reachedLimit := strings.HasPrefix(event.Get("subtype").Str, "error_max_"); reachedLimit {
			t.answer("")
		} else if event.Get("is_error").Bool() {
			t.fail(cmp.Or(event.Get("result").Str, event.Get("errors.0").Str), event.Get("api_error_status").Int())
		} else {
			t.answer(event.Get("result").Str)
		}
		t.Finished = true
	}
})}

func claudeUsage(of gjson.Result) result.Usage {
	usage := result.Usage{CostUSD: amount(of, "total_cost_usd")}
	if len(of.Get("modelUsage").Map()) == 0 {
		usage.InputTokens = count(of.Get("usage"), "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
		usage.OutputTokens = count(of, "usage.output_tokens")
	}
	return usage
}
