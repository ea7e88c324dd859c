package lsp

import (
	"strings"

	"go.lsp.dev/protocol"

	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/text"
	"truegreen/scenarios/jsondoc"
)

// locator finds where a tested line is now, in a buffer or else in the saved file. It is replaced when files may have changed.
type locator struct {
	// sources is by real path.
	sources map[string]*located
}

type located struct {
	text  *text.Text
	open  bool
	moves map[text.Outline]text.Moves
}

func newLocator() *locator { return &locator{sources: map[string]*located{}} }

// open puts a buffer in place of its file.
func (l *locator) open(doc *document) {
	if known := l.sources[doc.file]; known == nil || known.text != doc.text {
		l.sources[doc.file] = &located{text: doc.text, open: true, moves: map[text.Outline]text.Moves{}}
	}
}

func (l *locator) isOpen(file string) bool { return l.sources[file] != nil && l.sources[file].open }

// source returns nil for a file that is neither open nor on disk.
func (l *locator) source(file string) *located {
	known, ok := l.sources[file]
	if !ok {
		if saved := text.Read(file); saved != nil {
			content, _ := text.Decode(saved)
			known = &located{text: text.New(content), moves: map[text.Outline]text.Moves{}}
		}
		l.sources[file] = known
	}
	return known
}

func (s *located) rangeOf(place board.Place) protocol.Range {
	moves, ok := s.moves[place.Outline]
	if !ok {
		moves = place.Outline.MovesTo(s.text.Outline())
		s.moves[place.Outline] = moves
	}
	if place.Line == 0 {
		return s.text.LineRange(1)
	}
	start, startHolds := moves.Position(place.Line, place.Span.Column)
	end, endHolds := moves.Position(place.Span.EndLine, place.Span.EndColumn)
	if from, to := s.text.Offset(start), s.text.Offset(end); startHolds && endHolds && from < to {
		return s.text.Range(from, to)
	}
	return s.text.LineRange(moves.Line(place.Line))
}

// rangeOf converts the offsets of a parsed document, which leave out a byte order mark.
func rangeOf(content *text.Text, at jsondoc.Span) protocol.Range {
	skipped := len(content.String()) - len(strings.TrimLeft(content.String(), "\ufeff"))
	return content.Range(at.Start+skipped, at.End+skipped)
}

// layerName is where the configuration names a layer.
type layerName struct {
	name string
	at   protocol.Range
}

func layerNames(settings *text.Text) []layerName {
	var names []layerName
	for _, layer := range jsondoc.Parse([]byte(settings.String())).Root.Get("layers").Items() {
		if name := layer.Get("name"); name.Str() != "" {
			names = append(names, layerName{name.Str(), rangeOf(settings, name.Span)})
		}
	}
	return names
}

// settingRange returns where the configuration names a loop or else a layer. It falls back on the first line for one that was detected.
func (s *located) settingRange(loop, layer string) protocol.Range {
	if named := jsondoc.Parse([]byte(s.text.String())).Root.Get("loops").Get(loop); named != nil {
		return rangeOf(s.text, named.Key.Span)
	}
	for _, named := range layerNames(s.text) {
		if named.name == layer {
			return named.at
		}
	}
	return s.text.LineRange(1)
}
