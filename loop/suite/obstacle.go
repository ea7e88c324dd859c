package suite

import (
	"strings"

	"truegreen/internal/lazyregexp"
)

// obstacles are a tool's words for what no change to the code can mend, each with the next step.
type obstacles []struct {
	words *lazyregexp.Regexp
	next  string
}

// explain turns a line that holds such words into a reason that quotes up to limit bytes of it, and any other into "".
func (known obstacles) explain(opening, line string, limit int) string {
	for _, obstacle := range known {
		if obstacle.words.MatchString(line[:min(len(line), maxScannedLine)]) {
			return opening + " (" + shortText(strings.TrimSpace(line), limit) + "). " + obstacle.next
		}
	}
	return ""
}
