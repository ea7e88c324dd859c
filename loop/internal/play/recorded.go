package play

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/result"
)

var (
	// faultOfWords starts the reasons for which the words of a reply are to blame. After any other, they may have been right.
	faultOfWords = regexp.MustCompile(`^(the target has finished, and |timed out after \S+: )?` +
		`((until_any_match|any_match|all_match|contains_all) found no |none_match forbids |max_chars is |` +
		`(direct_answer|correction_recovery|instruction_retention|stale_plan)_rate is )`)
	closingQuote = regexp.MustCompile(`: ("(?:[^"\\]|\\.)*")$`)
)

// Recorded returns the reply whose words failed a take, from its transcript. It reports false if the take failed for
// anything else, or if the transcript does not have that reply as it was said.
func Recorded(transcript []byte) (Wrong, bool) {
	page := strings.ReplaceAll(string(transcript), "\r\n", "\n")
	blocks := textBlocks(page)
	if len(blocks) == 0 || !strings.HasPrefix(blocks[0].heading, "# ") || !strings.HasSuffix(blocks[0].heading, ": "+string(result.Failed)) {
		return Wrong{}, false
	}
	reason, quoted := blocks[0].text, ""
	if found := closingQuote.FindStringSubmatch(reason); found == nil || json.Unmarshal([]byte(found[1]), &quoted) != nil || !faultOfWords.MatchString(reason) {
		return Wrong{}, false
	}

	var turn Turn
	var wrong Wrong
	turns := turnCounter{}
	for _, block := range blocks[1:] {
		switch {
		case block.afterGap: // The turns can no longer be counted.
			return Wrong{}, false
		case strings.HasSuffix(block.heading, "`"+byUser+":"):
			turn = turns.next(block.text)
		case strings.HasSuffix(block.heading, "`:") && isExcerpt(quoted, block.text):
			wrong = Wrong{Name: "a reply from a failed run", Text: block.text, Turn: turn}
		}
	}
	cut := len(wrong.Text) >= maxShownMessage
	if wrong.Turn == (Turn{}) || cut || strings.Contains(wrong.Text, "[masked]") {
		return Wrong{}, false
	}
	return wrong, true
}

// isExcerpt reports whether a reason's quote is of a text.
func isExcerpt(quoted, text string) bool {
	return quoted == text || len(text) > maxQuote && len(quoted) > maxQuote/2 && strings.Contains(text, strings.Trim(quoted, "…"))
}

// textBlock is a fenced text of a transcript, with the last line before it.
type textBlock struct {
	heading, text string
	// afterGap says that entries before it were left out.
	afterGap bool
}

func textBlocks(page string) (blocks []textBlock) {
	var next textBlock
	for lines := strings.Split(page, "\n"); len(lines) > 0; lines = lines[1:] {
		language := strings.TrimLeft(lines[0], "`")
		fence := strings.TrimSuffix(lines[0], language)
		switch {
		case len(fence) >= len("```") && (language == "text" || language == "json"):
			end := slices.Index(lines, fence)
			if end < 0 {
				return blocks
			}
			if language == "text" {
				next.text = strings.Join(lines[1:end], "\n")
				blocks = append(blocks, next)
			}
			lines = lines[end:]
		case strings.HasPrefix(lines[0], "*Left out: "):
			next.afterGap = true
		case lines[0] != "":
			next.heading = lines[0]
		}
	}
	return blocks
}
