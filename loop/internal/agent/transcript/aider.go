package transcript

import (
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

const aiderHasNoKey = "No LLM model was specified and no API keys were provided."

var (
	aiderTokens = lazyregexp.New(`^Tokens: ([\d.]{1,9}k?) sent, (?:.*, )?([\d.]{1,9}k?) received\.`)
	aiderCost   = lazyregexp.New(`^(?:Tokens: .*)?Cost: \$[\d.,]+ message, \$([\d.,]{1,20}) session\.$`)
	aiderError  = lazyregexp.New(`^litellm\.\w+Error: `)
	aiderAdvice = lazyregexp.New(`^(The API provider|Insufficient credits|Permission was denied)`)
	aiderRetry  = lazyregexp.New(`^Retrying in [\d.]+ seconds\.\.\.$`)
	aiderAdded  = lazyregexp.New(`^Added (\d+ lines? of output to the chat|.+ to the chat( \(read-only\))?)\.$`)
	editBlock   = lazyregexp.New("(?ms)^\\S+\\n`{3,}[^\\n]*\\n.*?^`{3,}$")
)

// Aider reads aider's text. The model's words, the tests' output and its own errors
// share stdout, and it exits with 0 after an error. A reply is known by the count
// of tokens after it, which also withdraws any error that it seemed to hold.
var Aider = Format{Stdout: func(t *Transcript, line string) {
	if cost := aiderCost.FindStringSubmatch(line); cost != nil {
		t.Usage.CostUSD = number(cost[1])
	}
	switch tokens := aiderTokens.FindStringSubmatch(line); {
	case tokens != nil:
		t.Usage = t.Usage.Plus(result.Usage{InputTokens: int(number(tokens[1])), OutputTokens: int(number(tokens[2]))})
		t.answer(strings.TrimSpace(editBlock.ReplaceAllString(t.state.pieces.String(), "")))
		t.state.pieces.Reset()
		t.state.inBlock, t.state.quoting = false, false
	case line == aiderHasNoKey && !t.Answered: // It would wait for a login in a browser.
		t.Failure = Failure{Message: line, Cause: LoggedOut, Hopeless: true}
	case strings.HasPrefix(line, "Applied edit to "):
		t.Doing, t.state.quoting = "edit "+strings.TrimPrefix(line, "Applied edit to "), true
	case strings.HasPrefix(line, "Repo-map: ") || aiderAdded.MatchString(line): // These end its greeting, or the tests' output.
		t.state.pieces.Reset()
		t.state.quoting = false
	case t.state.quoting:
		t.collect(line + "\n")
	case aiderRetry.MatchString(line) && t.Failure.Message != "":
		t.retrying(t.Failure.Message)
		t.state.pieces.Reset()
		t.state.inBlock = false
	default:
		t.collect(line + "\n")
		if aiderError.MatchString(line) {
			t.state.inBlock = true
			t.fail(line, 0)
		} else if t.state.inBlock && aiderAdvice.MatchString(line) {
			t.state.inBlock = false
			t.fail(t.Failure.Message+" "+line, 0)
		}
	}
}}

// number reads "30", "1.2k" or "1,024.50".
func number(text string) float64 {
	n, _ := strconv.ParseFloat(strings.NewReplacer(",", "", "k", "e3").Replace(text), 64)
	return n
}
