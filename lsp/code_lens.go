package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

func (s *server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	shown, err := s.publisher.page(ctx, params.TextDocument.URI)
	if err != nil || shown.doc == nil {
		return nil, err
	}
	file, ok := s.subjectOf(shown.doc)
	if !ok {
		return nil, nil
	}
	var lenses []protocol.CodeLens
	add := func(line int, actions []action) {
		at := file.text.LineRange(line).Start
		for _, a := range actions {
			lenses = append(lenses, protocol.CodeLens{Range: protocol.Range{Start: at, End: at}, Command: a.asCommand(a.title)})
			at.Character++ // Neovim sorts a line's lenses by column, and shuffles those that are level.
		}
	}
	b := file.project.board.Load()
	if file.isConfig() {
		for _, layer := range layerNames(file.text) {
			add(int(layer.at.Start.Line)+1, layerLenses(file, b, layer.name))
		}
	} else if file.layer != "" {
		add(1, layerLenses(file, b, file.layer))
	}
	for _, test := range file.tests {
		add(test.Declared.Line, testLenses(file, b, test))
	}
	return lenses, nil
}

// layerLenses says how a layer stands, and offers the next steps.
func layerLenses(file subject, b *board.Board, name string) []action {
	target, layer := argument{URI: string(file.uri)}, b.Layer(name)
	onLayer := func(run journal.Run) bool { return slices.Contains(run.Layers, name) }
	var lenses []action
	if layer != nil {
		lenses = append(lenses, commandAction(layer.Summary(), commandReport, target.withRun(layer.Run)))
	}
	if at := slices.IndexFunc(b.Running, onLayer); at >= 0 {
		return append(lenses, commandAction("Cancel "+board.Title(b.Running[at].Start), commandCancel, target.withRun(b.Running[at].ID)))
	}
	ownTests := file.own && !file.scenario // A scenario has lenses of its own.
	if ownTests {
		lenses = append(lenses, commandAction("Gate file", commandGate, target))
	}
	lenses = append(lenses, commandAction("Gate layer "+name, commandGate, target.withLayer(name)))
	if at := slices.IndexFunc(b.Offers, onLayer); at >= 0 {
		if lenses = append(lenses, offerLenses(target, b.Offers[at])...); b.Offers[at].Kind != journal.Improve && b.Offers[at].Kind != journal.Grow {
			return lenses
		}
	}
	if layer.Red() && ownTests {
		lenses = append(lenses, commandAction("Fix file", commandFix, target))
	}
	if layer.Red() {
		lenses = append(lenses, commandAction("Fix layer "+name, commandFix, target.withLayer(name)))
	} else if file.growable() && file.project.HasRepository() { // A red layer is sent to the fix loop first.
		lenses = append(lenses, commandAction(titleGrow, commandGrow, target))
	}
	return lenses
}

func testLenses(file subject, b *board.Board, test result.Case) []action {
	target := argument{URI: string(file.uri)}.withCase(file.layer, test.ID)
	status, stale := b.Status(file.layer, test.ID)
	verb, noun := "Gate", "test"
	if file.scenario {
		verb, noun = "Run", "scenario"
	}
	title := string(status) + " · " + verb + " again"
	switch {
	case status == "":
		title = verb + " " + noun
	case stale:
		title = string(status) + " (stale) · " + verb + " again"
	case status == result.Passed:
		title = "✓ " + title
	case status.Red():
		title = "✗ " + title
	}
	if file.scenario && len(file.tests) > 1 {
		title += " in " + test.Check
	}
	lenses := []action{commandAction(title, commandGate, target)}
	if file.scenario {
		if path, _ := b.Transcript(file.layer, test.ID, ""); path != "" {
			lenses = append(lenses, commandAction("Transcript", commandTranscript, target))
		}
	}
	if !status.Red() {
		return lenses
	}
	if offer, ok := b.OfferFor(file.layer, test.ID); ok {
		return append(lenses, offerLenses(target, offer)...)
	}
	return append(lenses, commandAction("Fix "+noun, commandFix, target))
}

func offerLenses(target argument, offer journal.Run) []action {
	target = target.withRun(offer.ID)
	return []action{commandAction("Apply "+board.FixName(offer), commandApply, target), commandAction("Show diff", commandDiff, target)}
}
