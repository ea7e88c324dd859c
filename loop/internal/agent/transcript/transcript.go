// Package transcript reads what coding agents print. It runs nothing.
package transcript

import (
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// maxSaid bounds a message that arrives in pieces.
const maxSaid = 1 << 20

// Transcript is what a program has told so far.
type Transcript struct {
	// Said is the model's last message.
	Said string
	// Doing describes the latest tool call.
	Doing string
	Usage result.Usage
	// Answered is true once the model has replied at all.
	Answered bool
	// Finished is true while the last thing printed says that the turn is over.
	Finished bool
	// Failure comes only from the program's own error channel, never from a message or a tool's output.
	Failure Failure

	// state is the format's own.
	state struct {
		messageID string
		pieces    strings.Builder
		// inBlock is true inside the report of an error, and quoting inside a command's output.
		inBlock, quoting bool
	}
}

// Failure is why a program gave up. Its zero value is none.
type Failure struct {
	Message string
	Cause   Cause
	// Hopeless is true where the program goes on trying or waiting, in vain.
	Hopeless bool
}

// Format reads one program's output, a line at a time. Stderr and Exit may be nil.
type Format struct {
	Stdout, Stderr func(t *Transcript, line string)
	Exit           func(t *Transcript, code int)
}

// Cause is a kind of failure that has a known remedy.
type Cause int

// The causes.
const (
	Other Cause = iota
	LoggedOut
	OutOfQuota
)

var (
	loggedOut = lazyregexp.New(`(?i)not logged in|please (run /)?log ?in|(invalid|incorrect|no) (x-)?api.key|not able to authenticate you|` +
		`ProviderAuthError|authentication ?(required|error|failed)|failed to authenticate|401 unauthorized|(sign|log) in again|` +
		`(api key|oauth token) (is missing|not valid|has expired)|set an auth method|no provider configured|missing environment variable|workspace trust required`)
	outOfQuota = lazyregexp.New(`(?i)credit balance is too low|you.ve hit your|hit your usage limit|usage limit reached|exceeded retry limit|` +
		`quota exceeded|exceeded your current quota|insufficient[_ ](quota|credits|balance)|exhausted your daily quota|ActionRequiredError`)
	// throttled can pass by itself, so it is a cause only once the program has given up.
	throttled = lazyregexp.New(`(?i)has rate limited you|too many requests`)
)

// Sign finds the words in an error message that give its cause.
func Sign(message string) (cause Cause, words string) {
	if words = loggedOut.FindString(message); words != "" {
		return LoggedOut, words
	}
	for _, pattern := range []*lazyregexp.Regexp{outOfQuota, throttled} {
		if words = pattern.FindString(message); words != "" {
			return OutOfQuota, words
		}
	}
	return Other, ""
}

// fail records a failure, with the model API's HTTP status where the program gives it.
func (t *Transcript) fail(message string, status int64) {
	message = strings.Join(strings.Fields(message), " ")
	cause, _ := Sign(message)
	switch {
	case cause != Other:
	case status == 401:
		cause = LoggedOut
	case status == 402 || status == 429:
		cause = OutOfQuota
	}
	if message == "" {
		message = "it gave no reason"
	}
	t.Failure = Failure{Message: message, Cause: cause}
}

// retrying records a failure that the program is about to retry.
func (t *Transcript) retrying(message string) {
	t.fail(message, 0)
	t.Failure.Hopeless = loggedOut.MatchString(t.Failure.Message) || outOfQuota.MatchString(t.Failure.Message)
}

// answer notes a reply of the model's, which shows that any earlier failure has passed.
func (t *Transcript) answer(text string) {
	t.Answered, t.Finished, t.Failure = true, false, Failure{}
	if strings.TrimSpace(text) != "" {
		t.Said = text
	}
}

// collect adds a piece to the message that is arriving.
func (t *Transcript) collect(piece string) {
	if t.state.pieces.Len() < maxSaid {
		t.state.pieces.WriteString(piece)
	}
}

// events makes a reader of JSON lines. Programs print other lines too, which it skips.
func events(read func(t *Transcript, kind string, event gjson.Result)) func(*Transcript, string) {
	return func(t *Transcript, line string) {
		if strings.HasPrefix(line, "{") && gjson.Valid(line) {
			event := gjson.Parse(line)
			read(t, event.Get("type").Str, event)
		}
	}
}

// amount adds the numbers at some paths. One that cannot be an amount counts as not reported.
func amount(in gjson.Result, paths ...string) float64 {
	sum := 0.0
	for _, path := range paths {
		if n := in.Get(path).Num; n > 0 && n < 1e12 {
			sum += n
		}
	}
	return sum
}

func count(in gjson.Result, paths ...string) int { return int(amount(in, paths...)) }

// call describes a tool call by the argument that says most about it.
func call(tool string, input gjson.Result) string {
	return strings.TrimSpace(tool + " " + input.Get("[command,file_path,filePath,path,pattern].0").Str)
}
