package play

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"truegreen/loop/result"
)

// Targets that no rehearsal may reach for.
const (
	absentModel   = `{"ollama": {"model": "absent"}}`
	absentProgram = `{"command": {"run": "exit 127"}}`
)

func absentProduct(reply string) string {
	return `{"http": {"url": "http://127.0.0.1:{port}", "send": {"path": "/", "body": {"m": "{{content}}"}}, "reply": ` + reply + `}}`
}

func (c trial) rehearse(t *testing.T, wrong Wrong) (all []Rehearsal, stage Stage, marked string) {
	t.Helper()
	c.target = cmp.Or(c.target, absentModel)
	stage, marked = c.stage(t)
	return RehearseTurns(t.Context(), stage, scenarioFile, wrong), stage, marked
}

func verdicts(all []Rehearsal) string {
	var words []string
	for _, one := range all {
		words = append(words, string(one.Verdict))
	}
	return strings.Join(words, " ")
}

func assertion(keys string) string { return `{"action": "assert_messages", ` + keys + `}` }

func metric(name, keys, bound string) string {
	return `{"action": "assert_transcript_metrics", "cases": [{"metric": "` + name + `", ` + keys + `}], "thresholds": {"` + name + `_rate": ` + bound + `}}`
}

func TestRehearseTurns(t *testing.T) {
	t.Parallel()
	empty, echo, failure := StockWrongs()[0], StockWrongs()[1], StockWrongs()[2]
	turn2 := send("what colour?") + "," + wait
	const (
		routed  = `{"action": "assert_message_metadata", "equals": {"agent": "baker"}}`
		written = `{"action": "assert_file_exists", "path": "a.txt"}`
		inTeam  = `"kind": "collab", "agents": "@Ann @Bob", "collaborate": {"goal": "plan"}, `
		talk    = `{"action": "wait_discussion", "min_total": 4, "min_per_agent": 2}`
	)
	for name, c := range map[string]struct {
		target, scenario string
		wrong            Wrong
		// want has a verdict for each turn. Says and the «marks» are about the last.
		want, says string
	}{
		"only a wait":              {"", steps(hi, missed), failure, "accepted", `no step objects to an error message in answer to "hi"`},
		"only a send":              {"", steps(`{"action": «"send"», "content": "hi"}`), echo, "accepted", ""},
		"only a ban":               {"", steps(turn1, `{"action": «"assert_messages"», "none_match": ["rude"]}`), failure, "accepted", ""},
		"a demand":                 {"", steps(turn1, assertion(`"any_match": [«"blue"»]`)), failure, "rejected", "Sorry"},
		"an optional demand":       {"", steps(turn1, assertion(`"any_match": ["blue"], "optional": true`)), failure, "accepted", ""},
		"a demand in the question": {"", steps(turn2, lastReply("colour")), echo, "accepted", ""},
		"a demand with no wait":    {"", steps(hi, lastReply("blue")), echo, "rejected", ""},
		"a demand in the wait":     {"", steps(hi, `{"action": "wait_reply", "timeout": "9m", "retries": 3, "until_any_match": ["blue"]}`), echo, "rejected", ""},
		"an error that is known":   {"", steps(hi, missed), Wrong{Text: "provider_error"}, "rejected", "gave an error"},

		"empty, from a model":       {"", steps(hi, missed), empty, "rejected", "empty reply"},
		"empty, with no metadata":   {absentProduct(`{"content": "text"}`), steps(turn1), empty, "rejected", ""},
		"empty, with metadata":      {absentProduct(`{"content": "text", "metadata": "about"}`), steps(turn1), empty, "accepted", ""},
		"empty, from a program":     {absentProgram, steps(turn1), empty, "unknown", "if it has metadata"},
		"empty, against a demand":   {absentProgram, steps(turn1, lastReply("blue")), empty, "rejected", "blue"},
		"a weak first turn":         {"", steps(turn1, turn2, lastReply("blue")), failure, "accepted rejected", ""},
		"a weak last turn":          {"", steps(turn1, lastReply("hello"), turn2), failure, "rejected accepted", ""},
		"a demand of any reply":     {"", steps(turn1, turn2, assertion(`"any_match": ["colour"]`)), echo, "unknown accepted", ""},
		"a ban on every reply":      {"", steps(turn1, turn2, assertion(`"none_match": ["colour", "right"]`)), echo, "accepted rejected", ""},
		"a length of the last":      {"", steps(turn1, turn2, assertion(`"last_reply_only": true, "max_chars": 5`)), failure, "accepted rejected", ""},
		"replies that may cross":    {"", steps(hi, turn2, lastReply("blue")), failure, "unknown unknown", "no step waits"},
		"a turn that must be quiet": {"", steps(hi, `{"action": "wait_no_reply", "duration": "9m"}`, turn2), failure, "accepted", ""},
		"counts are not words":      {"", steps(hi, `{"action": "wait_reply", "max_new": 3}`, `{"action": "assert_reply_count", "count": 3}`), failure, "accepted", ""},
		"another agent answers":     {"", steps(hi, `{"action": "wait_reply", "from": "Bob"}`, assertion(`"from": "Bob", "last_reply_only": true, "none_match": ["rude"]`)), failure, "accepted", ""},
		"an agent that may answer":  {"", steps(hi, `{"action": "wait_reply", "from": "Ann"}`, assertion(`"from": "Bob", "last_reply_only": true, "any_match": ["blue"]`)), failure, "unknown", "Bob"},

		"a direct answer":      {"", steps(turn1, turn2, metric("direct_answer", `"user_match": "hi", "assistant_match": "hello"`, "1")), failure, "rejected accepted", ""},
		"retention":            {"", steps(turn1, turn2, metric("instruction_retention", `"user_match": "hi", "after_user_match": "colour", "assistant_match": "blue"`, "1")), failure, "accepted rejected", ""},
		"retention, in time":   {"", steps(turn1, turn2, turn1, metric("instruction_retention", `"user_match": "hi", "after_user_match": "colour", "assistant_match": "blue"`, "1")), failure, "accepted unknown unknown", ""},
		"a stale plan":         {"", steps(turn1, turn2, metric("stale_plan", `"user_match": "colour", "stale_match": "sorry"`, "0")), failure, "accepted rejected", ""},
		"a tool's evidence":    {"", steps(turn1, metric("tool_follow_through", `"evidence_label": "tool_success"`, "1")), failure, "unknown", "evidence"},
		"a case of no message": {"", steps(turn1, metric("direct_answer", `"user_match": "never said"`, "1")), failure, "unknown", ""},

		"metadata":               {"", steps(turn1, routed), failure, "unknown", "metadata"},
		"metadata, then words":   {"", steps(turn1, routed, lastReply("blue")), failure, "rejected", "blue"},
		"metadata of one turn":   {"", steps(turn1, routed, turn2, turn1, routed), failure, "unknown accepted unknown", ""},
		"routing":                {"", steps(turn1, assertion(`"semantic_turn_decision": {"user_match": "hi", "action": "answer"}`)), failure, "unknown", "metadata"},
		"a file":                 {"", steps(turn1, written), failure, "unknown", "files"},
		"a wait for a file":      {"", steps(hi, `{"action": "wait_reply", "until_file_exists": "a.txt"}`), failure, "unknown", "files"},
		"no change to files":     {"", steps(turn1, `{"action": "assert_no_file_change"}`), failure, "accepted", ""},
		"a change in words":      {"", steps(turn1, `{"action": "assert_no_file_change"}`), Wrong{Text: "[FILE_CHANGE] a.txt"}, "rejected", ""},
		"a command":              {"", steps(turn1, `{"action": "assert_shell", "command": "exit 1"}`), failure, "unknown", "command"},
		"a judge":                {"", steps(turn1, `{"action": "assert_deliverable", "path": "a.txt", "llm_judge": true}`, turn2), failure, "unknown unknown", "judge"},
		"a step of the target's": {absentProgram, steps(turn1, `{"action": "press_button"}`, lastReply("blue")), failure, "unknown", "press_button"},
		"a key of the target's":  {absentProgram, steps(turn1, assertion(`"none_match": ["rude"], "tone_of_voice": "kind"`)), failure, "unknown", "tone_of_voice"},
		"a discussion":           {"", inTeam + steps(talk), failure, "accepted", ""},
		"an empty discussion":    {"", inTeam + steps(talk), empty, "rejected", "does not count"},
		"a discussion's demand":  {"", inTeam + steps(talk, assertion(`"any_match": ["blue"]`)), failure, "rejected", "blue"},

		"not valid":          {"", steps(turn1, lastReply("(")), failure, "unknown", "not valid"},
		"no fixture":         {"", `"workspace": {"fixture": "gone"}, ` + steps(turn1, lastReply("blue")), failure, "unknown", "gone"},
		"no such capability": {absentProduct(`{"content": "text"}`), steps(turn1, lastReply("blue"), routed), failure, "unknown", "no metadata"},
		"no such step":       {"", steps(`{"action": "press_button"}`, turn1, lastReply("blue")), failure, "unknown", "cannot perform"},
		"a runner":           {`{"runner": {"run": "exit 1"}}`, steps(turn1, lastReply("blue")), failure, "unknown", "runner"},
		"a model as user":    {"", `"kind": "sut", "human": {"persona": "p", "goal": "g"}, "judge": {"rubric": "r"}`, failure, "unknown", "a model plays"},
		"no message":         {"", steps(`{"action": "assert_shell", "command": "true"}`), failure, "unknown", "no reply"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario := trial{target: c.target, scenario: c.scenario, says: c.says}
			all, _, marked := scenario.rehearse(t, c.wrong)
			if verdicts(all) != c.want {
				t.Fatalf("want %s, and got %+v", c.want, all)
			}
			last := all[len(all)-1]
			scenario.check(t, Take{Status: result.Passed, Reason: last.Reason, Line: last.Line, Span: last.Span, Transcript: []byte(last.Reason)}, marked)
		})
	}
}

func TestAGapIsAskedAboutAgainAfterAnEdit(t *testing.T) {
	t.Parallel()
	strict := send("what colour?") + "," + wait + "," + lastReply("blue")
	_, stage, _ := trial{scenario: steps(turn1, lastReply("hello"), turn1, strict)}.rehearse(t, Wrong{})
	gap := Rehearse(t.Context(), stage, scenarioFile, StockWrongs()[1])
	var stored Wrong
	data, _ := json.Marshal(gap.Wrong)
	if err := json.Unmarshal(data, &stored); err != nil || gap.Verdict != Accepted || gap.Reply != "hi" || stored.Turn != (Turn{"hi", 2}) {
		t.Fatalf("want the second greeting as a gap, and got %+v, %v", gap, err)
	}
	for scenario, want := range map[string]string{
		steps(strict, turn1, turn1, lastReply("again")): "rejected",
		steps(turn1, lastReply("hello"), turn1, strict): "accepted",
		steps(turn1, lastReply("hello"), strict):        "unknown",
	} {
		if all, _, _ := (trial{scenario: scenario}).rehearse(t, stored); verdicts(all) != want {
			t.Errorf("want %s for %s, and got %+v", want, scenario, all)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Rehearse(ctx, stage, scenarioFile, stored); got.Verdict != Unknown {
		t.Errorf("a cancelled rehearsal gave %+v", got)
	}
}

// With right replies to the other turns, the real player must end as the rehearsal said.
func TestRehearsalsAgreeWithTheRealPlayer(t *testing.T) {
	t.Parallel()
	right := []string{"hello", "blue", "you asked for blue"}
	scenario := steps(turn1, assertion(`"none_match": ["sorry"]`), send("what colour?"), wait, send("what did I ask for?"), wait, lastReply("ask"),
		metric("instruction_retention", `"user_match": "hi", "after_user_match": "what did", "assistant_match": "ask|blue"`, "1"))
	for _, wrong := range StockWrongs() {
		all, _, _ := trial{scenario: scenario}.rehearse(t, wrong)
		for i, one := range all {
			replies := append([]string{}, right...)
			replies[i] = one.Reply
			want := map[Verdict]result.Status{Accepted: result.Passed, Rejected: result.Failed, Unknown: result.NotRun}[one.Verdict]
			trial{target: saying(replies...).config(), scenario: scenario, want: want}.play(t)
		}
	}
}
