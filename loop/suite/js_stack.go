package suite

import (
	"net/url"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

var (
	jsFileURL = lazyregexp.New(`file://(/[^\s:]*)`)
	// jsBabelPlace is how Babel places a syntax error: "FILE: message (LINE:COLUMN)".
	jsBabelPlace = lazyregexp.New(`^\s*SyntaxError: (.+?\.\w+): .*\((\d+):\d+\)$`)
	jsFrameLabel = lazyregexp.New(`^\s*at (?:async )?([^(/]+) \(`)
)

func (s *jsSuite) places(text string) []result.Frame {
	var places []result.Frame
	for line := range strings.SplitSeq(text, "\n") {
		if strings.Contains(line, "node_modules/") || strings.Contains(line, "node:internal") {
			continue
		}
		line = jsFileURL.ReplaceAllStringFunc(jsBabelPlace.ReplaceAllString(line, "$1:$2"), func(address string) string {
			file, _ := url.PathUnescape(strings.TrimPrefix(address, "file://"))
			return file
		})
		for _, frame := range s.mentions(s.Dir, line) {
			if frame.Label = ""; jsFrameLabel.MatchString(line) {
				frame.Label = strings.Clone(jsFrameLabel.FindStringSubmatch(line)[1])
			}
			places = addMentions(places, frame)
		}
	}
	return places
}
