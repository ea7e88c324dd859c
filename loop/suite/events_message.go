package suite

import (
	"strings"

	"truegreen/internal/lazyregexp"
)

var (
	// pytestMessage is a run of the lines that pytest marks with E.
	pytestMessage = lazyregexp.New(`(?m)(^E( .*)?(\n|$))+`)
	pytestMark    = lazyregexp.New(`(?m)^E {0,7}`)
	// tracebackFrames is what Python prints before an error's message.
	tracebackFrames = lazyregexp.New(`(?m)^Traceback \(most recent call last\):\n(  .*\n)+`)
	// nodeCrash is how Node prints an error that ends it: the place, the source, and then the message.
	nodeCrash   = lazyregexp.New(`\A\s*\S.*:\d+\n(?:.*\n)*?(\w*Error\b.*)`)
	jestHeading = lazyregexp.New(`\A\s*● Test suite failed to run\s*`)
)

// messageFirst starts a failure's text with the error's message, since an editor's list shows one line.
func messageFirst(text string) string {
	if blocks := pytestMessage.FindAllStringIndex(text, -1); blocks != nil {
		last := blocks[len(blocks)-1]
		return strings.TrimSpace(pytestMark.ReplaceAllString(text[last[0]:last[1]], "")) + "\n\n" + text[:last[0]] + text[last[1]:]
	}
	if frames := tracebackFrames.FindAllStringIndex(text, -1); frames != nil && strings.Count(text[:frames[0][0]], "\n") <= 1 {
		end := frames[len(frames)-1][1]
		if strings.Contains(text, "Failed doctest test") { // Its message holds tracebacks of its own.
			end = frames[0][1]
		}
		return strings.TrimSpace(text[end:]) + "\n\n" + text[:end]
	}
	if crash := nodeCrash.FindStringSubmatch(text); crash != nil {
		return crash[1] + "\n\n" + text
	}
	return jestHeading.ReplaceAllString(text, "")
}
