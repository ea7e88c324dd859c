package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

// action is something that the user can do: a command, or an edit of the file at hand.
type action struct {
	title    string
	command  string
	argument argument
	edit     *protocol.TextEdit
	// preferred marks the one that an editor's "auto fix" may take.
	preferred bool
}

func commandAction(title, command string, arg argument) action {
	return action{title: title, command: command, argument: arg}
}

func editAction(title string, at protocol.Range, replacement string) action {
	return action{title: title, edit: &protocol.TextEdit{Range: at, NewText: replacement}, preferred: true}
}

func (a action) asCommand(title string) protocol.Command {
	return protocol.Command{Title: title, Command: a.command, Arguments: []protocol.LSPAny{encode(a.argument)}}
}

const (
	titleGrow = "Grow tests for this file"
	titleGaps = "Find gaps in the tests of this file"
)

// nameRunes keeps a long case name from filling a menu.
const nameRunes = 60

// markActions lists what can be done about a mark in the target's file.
func markActions(target argument, b *board.Board, mark board.Mark) []action {
	run := target.withRun(mark.Run)
	report := commandAction("Open the report", commandReport, run)
	switch mark.Kind {
	case board.Failure:
		var offer []action
		if mark.Offer != "" {
			offer = offerActions(target, b.Run(mark.Offer))
		}
		return slices.Concat(offer, failureActions(target, mark), transcriptAction(target, mark), []action{report})
	case board.Flake, board.Blocked:
		return slices.Concat([]action{gateAgain(target, mark)}, transcriptAction(target, mark), []action{report})
	case board.Gap:
		return []action{commandAction(titleGrow, commandGrow, target.withFile(mark.Layer)), commandAction(titleGaps+" again", commandGaps, target.withFile(mark.Layer)), report}
	case board.Suspect:
		return append(proposalActions(target, b.Run(mark.Run)), report)
	case board.Offer, board.NewTests:
		return append(offerActions(target, b.Run(mark.Run)), report)
	case board.Proposal:
		return proposalActions(target, b.Run(mark.Run))
	case board.Finding:
		if mark.Finding.SetAside && b.Run(mark.Run).Kind != journal.Verify {
			return []action{report}
		}
		return []action{dismissAction(target, b.Run(mark.Run), mark.Finding), report}
	}
	if b.Run(mark.Run).Running {
		return []action{commandAction("Cancel "+board.Title(b.Run(mark.Run).Start), commandCancel, run)}
	}
	return []action{report}
}

func dismissAction(target argument, run journal.Run, finding result.Finding) action {
	title := "Dismiss this " + finding.Code + " finding"
	if run.Kind != journal.Grow {
		title += " and verify again"
	}
	return commandAction(title, commandDismiss, argument{URI: target.URI, Run: run.ID, Finding: finding.ID})
}

func transcriptAction(target argument, mark board.Mark) []action {
	if mark.Transcript == "" {
		return nil
	}
	return []action{commandAction("Open the transcript", commandTranscript, target.withCase(mark.Layer, mark.Case))}
}

func failureActions(target argument, mark board.Mark) []action {
	layer := commandAction("Fix every failure in layer "+mark.Layer, commandFix, target.withLayer(mark.Layer))
	if mark.Target == "" {
		return []action{layer, gateAgain(target, mark)}
	}
	one := commandAction("Fix "+board.OneLine(mark.Name, nameRunes), commandFix, target.withCase(mark.Layer, mark.Target))
	return []action{one, layer, gateAgain(target, mark)}
}

func gateAgain(target argument, mark board.Mark) action {
	if mark.Target == "" {
		return commandAction("Gate layer "+mark.Layer, commandGate, target.withLayer(mark.Layer))
	}
	return commandAction("Gate "+board.OneLine(mark.Name, nameRunes)+" again", commandGate, target.withCase(mark.Layer, mark.Target))
}

func offerActions(target argument, run journal.Run) []action {
	target, name := target.withRun(run.ID), board.FixName(run)
	return []action{
		commandAction("Apply the "+name, commandApply, target),
		commandAction("Show the diff of the "+name, commandDiff, target),
		commandAction("Discard the "+name, commandDiscard, target),
	}
}

func proposalActions(target argument, run journal.Run) []action {
	target = target.withRun(run.ID)
	proposal := target
	proposal.Proposal = true
	if run.Kind == journal.Grow {
		return []action{
			commandAction("Show the new test that fails", commandDiff, proposal),
			commandAction("Fix the code so that the new test passes", commandResume, target),
		}
	}
	return []action{
		commandAction("Show the proposed test edits", commandDiff, proposal),
		commandAction("Accept the proposed test edits and verify again", commandAccept, target),
	}
}

func testActions(file subject, line int) []action {
	target := argument{URI: string(file.uri)}
	var actions []action
	for _, test := range file.tests {
		if test.Declared.Line == line {
			actions = append(actions, commandAction("Gate "+board.OneLine(test.Name, nameRunes), commandGate, target.withCase(file.layer, test.ID)))
		}
	}
	return append(actions, commandAction("Gate this file", commandGate, target), commandAction("Fix this file", commandFix, target))
}

func scenarioActions(file subject, b *board.Board) []action {
	target := argument{URI: string(file.uri)}
	actions := []action{commandAction("Run this scenario", commandGate, target), commandAction("Fix this scenario", commandFix, target)}
	if path, _ := b.Transcript("", "", file.project.relative(file.file)); path != "" {
		actions = append(actions, commandAction("Open the transcript", commandTranscript, target))
	}
	return actions
}

// fileActions lists what applies anywhere in a file.
func fileActions(file subject, line int) []action {
	target, b := argument{URI: string(file.uri)}, file.project.board.Load()
	var actions []action
	for _, run := range b.Running {
		actions = append(actions, commandAction("Cancel "+board.Title(run.Start), commandCancel, target.withRun(run.ID)))
	}
	if len(b.Offers) > 0 {
		actions = append(actions, offerActions(target, b.Offers[0])...)
	}
	if len(b.Suspects) > 0 {
		actions = append(actions, proposalActions(target, b.Suspects[0])...)
	}
	if file.scenario {
		actions = append(actions, scenarioActions(file, b)...)
	} else if file.own {
		actions = append(actions, testActions(file, line)...)
	}
	for _, layer := range file.layers() {
		actions = append(actions,
			commandAction("Gate layer "+layer, commandGate, target.withLayer(layer)),
			commandAction("Fix every failure in layer "+layer, commandFix, target.withLayer(layer)))
	}
	if file.layer == "" {
		return actions
	}
	actions = append(actions, commandAction("Show the brief that an agent would get", commandBrief, target))
	if file.project.HasRepository() {
		if file.own || file.growable() {
			actions = append(actions, commandAction(titleGrow, commandGrow, target), commandAction(titleGaps, commandGaps, target))
		}
		actions = append(actions, commandAction("Verify my changes against HEAD", commandVerify, target), commandAction("New loop...", commandNewLoop, target))
	}
	if layer := b.Layer(file.layer); layer != nil {
		// Without lenses, this is the one place to see that a layer is green.
		actions = append(actions, commandAction("Open the report ("+layer.Summary()+")", commandReport, target.withRun(layer.Run)))
	}
	return actions
}
