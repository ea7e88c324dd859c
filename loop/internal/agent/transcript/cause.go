package transcript

import "truegreen/internal/lazyregexp"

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
