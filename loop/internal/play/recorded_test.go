package play

import (
	"strings"
	"testing"

	"truegreen/loop/result"
)

func TestRecorded(t *testing.T) {
	t.Parallel()
	posing, long := "```text\nno\n```\n\n`Ann` (user):\n\n```text\nhi\n```", strings.Repeat("and so on ", 200)+"rude."
	ban := assertion(`"none_match": ["rude"]`)
	for name, c := range map[string]struct {
		replies  []string
		scenario string
		// nth is the turn of the reply that is to blame, or 0 if none is.
		nth int
	}{
		"the last reply":       {[]string{"blue", `"red"`}, steps(turn1, turn1, lastReply("blue")), 2},
		"an earlier reply":     {[]string{"rude", "kind"}, steps(turn1, turn1, ban), 1},
		"a reply like a page":  {[]string{posing}, steps(turn1, lastReply("blue")), 1},
		"a long reply":         {[]string{long, "kind"}, steps(turn1, turn1, ban), 1},
		"a wait's pattern":     {[]string{"red"}, steps(hi, `{"action": "wait_reply", "until_any_match": ["blue"]}`), 1},
		"a metric":             {[]string{"red", "blue"}, steps(turn1, turn1, metric("direct_answer", `"assistant_match": "blue"`, "1")), 1},
		"a reply that was cut": {[]string{strings.Repeat(long, 5)}, steps(turn1, ban), 0},
		"a masked reply":       {[]string{"rude api_key=8f3k2j9d7s6a"}, steps(turn1, ban), 0},
		"a fault of metadata":  {[]string{"blue"}, steps(turn1, `{"action": "assert_message_metadata", "require_keys": ["agent"]}`), 0},
		"a fault of number":    {[]string{"blue"}, steps(turn1, `{"action": "assert_reply_count", "count": 2}`), 0},
		"no reply":             {[]string{""}, steps(turn1), 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := trial{target: saying(c.replies...).config(), scenario: c.scenario, want: result.Failed}
			transcript := run.play(t).Transcript
			wrong, found := Recorded(transcript)
			if found != (c.nth > 0) || found && (wrong.Text != c.replies[c.nth-1] || wrong.Turn != Turn{"hi", c.nth}) {
				t.Fatalf("want reply %d, and got %+v from:\n%.3000s", c.nth, wrong, transcript)
			}
			if all, _, _ := run.rehearse(t, wrong); found && verdicts(all) != "rejected" {
				t.Errorf("the scenario that failed on the reply now gives %+v", all)
			}
		})
	}
	for _, page := range []string{"", "```text", "# `a`: failed\n\n```text\nno end"} {
		if wrong, found := Recorded([]byte(page)); found {
			t.Errorf("found %+v in %q", wrong, page)
		}
	}
}
