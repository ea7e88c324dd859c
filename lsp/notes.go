package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"truegreen/loop/config"
	"truegreen/lsp/internal/board"
)

// source names the server in diagnostics.
const source = "truegreen"

// note is a diagnostic with what can be done about it.
type note struct {
	protocol.Diagnostic
	actions []action
	// finding is the id of the finding that it shows, or "".
	finding string
}

func newNote(at protocol.Range, severity protocol.DiagnosticSeverity, code, message string) note {
	return note{Diagnostic: protocol.Diagnostic{
		Range: at, Severity: severity, Source: protocol.NewOptional(source), Code: protocol.String(code), Message: protocol.String(message),
	}}
}

// mergeNotes shows a finding once where both the buffer and a run have it, with the actions of both.
func mergeNotes(own, marks []note) []note {
	merged := own
	for _, mark := range marks {
		if at := slices.IndexFunc(own, func(n note) bool { return n.finding != "" && n.finding == mark.finding }); at >= 0 {
			merged[at].actions = slices.Concat(merged[at].actions, mark.actions)
		} else {
			merged = append(merged, mark)
		}
	}
	return merged
}

// markNotes places a file's marks in its text as it is now. A file that is gone has none.
func (p *publisher) markNotes(file string, groups []projectMarks) []note {
	if len(groups) == 0 || p.locator.source(file) == nil {
		return nil
	}
	var notes []note
	for _, group := range groups {
		target := argument{URI: string(p.server.uriOf(file))}
		for _, mark := range group.marks {
			shown := markNote(p.locator.source(file), mark)
			p.relate(&shown, group.project, mark.Related)
			p.relateTranscript(&shown, mark.Transcript)
			if p.locator.isOpen(file) {
				shown.actions = markActions(target, group.board, mark)
			}
			notes = append(notes, shown)
		}
	}
	return notes
}

func markNote(in *located, mark board.Mark) note {
	at := in.rangeOf(mark.Place)
	if mark.File == config.FileName && mark.Line == 0 {
		at = in.settingRange(mark.Loop, mark.Layer)
	}
	severity, code, message := protocol.DiagnosticSeverityInformation, string(mark.Kind), mark.Message
	switch mark.Kind {
	case board.Failure, board.Blocked:
		severity = protocol.DiagnosticSeverityError
	case board.Flake:
		severity = protocol.DiagnosticSeverityWarning
	case board.Gap:
		severity = protocol.DiagnosticSeverityHint
	case board.Finding:
		severity, code = protocol.DiagnosticSeverityWarning, mark.Finding.Code
	}
	if mark.Stale {
		severity, message = max(severity, protocol.DiagnosticSeverityWarning), "(stale) "+message
	}
	shown := newNote(at, severity, code, message)
	shown.finding = mark.Finding.ID
	return shown
}

// relate adds the frames of a failure, as text for a client that cannot link to them.
func (p *publisher) relate(shown *note, in *project, frames []board.Related) {
	for _, frame := range frames {
		file := in.abs(frame.File)
		if p.locator.source(file) == nil {
			continue
		}
		at := p.locator.source(file).rangeOf(frame.Place)
		if p.server.can.relatedLocations {
			shown.RelatedInformation = append(shown.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: p.server.uriOf(file), Range: at}, Message: frame.Label,
			})
		} else {
			shown.Message = protocol.String(fmt.Sprintf("%s\n%s:%d: %s", shown.Message, frame.File, at.Start.Line+1, frame.Label))
		}
	}
}

// relateTranscript adds a link to a scenario's conversation. Any client has an action that opens it.
func (p *publisher) relateTranscript(shown *note, transcript string) {
	if transcript != "" && p.server.can.relatedLocations {
		shown.RelatedInformation = append(shown.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: protocol.Location{URI: p.server.uriOf(transcript)}, Message: "the whole conversation",
		})
	}
}
