package transcript

import (
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// gptme's exit codes.
const (
	gptmeRateLimited      = 75
	gptmeNotAuthenticated = 76
)

var (
	// completion is the call with which the model ends a session, in each of gptme's tool formats.
	completion = lazyregexp.New("(?s)```complete\\b.*?```|@complete\\([^)]*\\): \\{.*\\}|<tool-use>\\s*<complete>.*</tool-use>")
	gptmeError = lazyregexp.New(`^· ERROR {4}(\S.*)`)
)

// Gptme reads the messages of `gptme --output-format json`.
var Gptme = Format{
	Stdout: events(func(t *Transcript, kind string, event gjson.Result) {
		if kind != "message" || event.Get("role").Str != "assistant" {
			return
		}
		content, usage := event.Get("content").Str, event.Get("metadata.usage")
		t.answer(strings.TrimSpace(completion.ReplaceAllString(content, "")))
		t.Usage = t.Usage.Plus(result.Usage{
			InputTokens:  count(usage, "input_tokens", "cache_read_tokens", "cache_creation_tokens"),
			OutputTokens: count(usage, "output_tokens"), CostUSD: amount(event, "metadata.cost"),
		})
	}),
	Stderr: func(t *Transcript, line string) {
		match := gptmeError.FindStringSubmatch(line)
		switch {
		case match == nil:
		case strings.HasPrefix(match[1], "Fatal error occurred"):
			t.state.inBlock = true
		case t.state.inBlock:
			t.state.inBlock = false
			t.fail(match[1], 0)
		}
	},
	Exit: func(t *Transcript, code int) {
		switch code {
		case gptmeRateLimited:
			t.Failure.Cause = OutOfQuota
		case gptmeNotAuthenticated:
			t.Failure.Cause = LoggedOut
		}
	},
}
