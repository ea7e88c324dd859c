// Package transcript reads what coding agents print. It runs nothing.
package transcript

import (
	"net/http"
	"strings"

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

// fail records a failure, with the model API's HTTP status where the program gives it.
func (t *Transcript) fail(message string, status int64) {
	message = strings.Join(strings.Fields(message), " ")
	cause, _ := Sign(message)
	switch {
	case cause != Other:
	case status == http.StatusUnauthorized:
		cause = LoggedOut
	case status == http.StatusPaymentRequired || status == http.StatusTooManyRequests:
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
