package play

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"truegreen/loop/internal/play/target"
	"truegreen/loop/report"
	"truegreen/loop/result"
	"truegreen/scenarios"
)

// The most bytes that a transcript has of each part, and in all.
const (
	maxShownName     = 80
	maxShownSubject  = 200
	maxShownMessage  = 8 << 10
	maxShownMetadata = 1 << 10
	maxTranscript    = 256 << 10
)

// byUser follows the name of a person, which could be an agent's as well.
const byUser = " (user)"

// transcript is what happened, in order, as blocks of Markdown.
type transcript struct {
	blocks []string
	// shown counts the messages that have a block, and notes are about the step that is under way.
	shown int
	notes []string
	// secrets are those that the target was given, and may repeat.
	secrets target.Secrets
}

func (t *transcript) catchUp(messages []scenarios.Message) {
	for _, m := range messages[t.shown:] {
		heading := report.Code(t.excerpt(cmp.Or(m.From, string(m.Role)), "", maxShownName))
		if m.Role == scenarios.User {
			heading += byUser
		} else if !m.IsReply() {
			heading += " (" + report.Code(t.excerpt(cmp.Or(m.Type, string(m.Role)), "", maxShownName)) + ")"
		}
		block := heading + ":\n\n" + report.Block("text", t.excerpt(m.Content, "", maxShownMessage))
		if data, err := json.MarshalIndent(m.Metadata, "", " "); err == nil && m.Role != scenarios.User && len(m.Metadata) > 0 {
			block += "\n" + report.Block("json", t.excerpt(string(data), "", maxShownMetadata))
		}
		t.blocks = append(t.blocks, block)
	}
	t.shown = len(messages)
}

func (t *transcript) output(heading, text string) {
	if strings.TrimSpace(text) != "" {
		t.blocks = append(t.blocks, heading+":\n\n"+report.Block("text", t.excerpt(text, "", maxTranscript/4)))
	}
}

// note says something of the step that is under way.
func (p *playing) note(text string) {
	const most = 10
	if len(p.transcript.notes) < most {
		p.transcript.notes = append(p.transcript.notes, p.transcript.excerpt(text, "", maxReason))
	}
}

// record puts a step's result in the transcript and the log, after the messages that it saw.
func (p *playing) record(heading, subject string, end *stop) {
	t := &p.transcript
	t.catchUp(p.view.Messages)
	status, subject := result.Passed, t.excerpt(subject, "", maxShownSubject)
	if end != nil {
		status, t.notes = end.status, append(t.notes, t.excerpt(end.reason, "", maxReason))
	}
	block := fmt.Sprintf("**%s** %s: %s\n", heading, report.Code(subject), status)
	for _, note := range t.notes {
		block += "\n- " + report.Code(note) + "\n"
	}
	line := strings.Join(append([]string{fmt.Sprintf("%s: %s, %s: %s", p.file, strings.ToLower(heading), subject, status)}, t.notes...), "; ")
	fmt.Fprintln(p.stage.Log, strings.ReplaceAll(line, "\n", " "))
	t.blocks, t.notes = append(t.blocks, block), nil
}

// markdown leaves out the middle of a transcript that is too long, since its end says what went wrong.
func (t *transcript) markdown(file string, take Take) []byte {
	var page bytes.Buffer
	fmt.Fprintf(&page, "# %s: %s\n", report.Code(file), take.Status)
	if take.Reason != "" {
		page.WriteString("\n" + report.Block("text", take.Reason))
	}
	tail, size := len(t.blocks), 0
	for tail > 0 && size+len(t.blocks[tail-1]) < maxTranscript/2 {
		tail--
		size += len(t.blocks[tail]) + 1
	}
	head := 0
	for ; head < tail && page.Len()+len(t.blocks[head])+size < maxTranscript; head++ {
		page.WriteString("\n" + t.blocks[head])
	}
	if head < tail {
		fmt.Fprintf(&page, "\n*Left out: %s.*\n", result.Plural(tail-head, "entry", "entries"))
	}
	for _, block := range t.blocks[tail:] {
		page.WriteString("\n" + block)
	}
	return page.Bytes()
}
