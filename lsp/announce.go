package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

// Ended speaks of a run from elsewhere only where the diagnostics could be missed: it has a fix, it judged an
// agent's claim, it is a named loop that has reached its cap, or it could not run.
func (p *project) Ended(run journal.Run) {
	p.endProgress(run)
	if run.Applicable() || run.ProposesFailingTest() || run.Outcome == result.OutcomeError || run.Claim != "" && run.Outcome != result.OutcomeCancelled || run.StreakNow().AtCap() {
		p.server.group.Background(func() { p.announce(run) })
	}
}

// await announces the end of a run that the user started here.
func (p *project) await(id string) {
	run, err := p.store.Follow(p.ctx, id, func(journal.Run, journal.Event) {})
	switch {
	case p.ctx.Err() != nil:
	case err != nil:
		p.server.tell(protocol.MessageTypeError, err.Error())
	case run.Brief != "":
		p.server.show("brief", run.Brief)
	case p.server.can.QuietGates && run.Kind == journal.Gate && run.Outcome != result.OutcomeError:
	default:
		p.announce(run)
	}
}

// announce says once how a run ended, after its results are in place.
func (p *project) announce(run journal.Run) {
	p.mu.Lock()
	again := p.announced[run.ID]
	p.announced[run.ID] = true
	p.mu.Unlock()
	if again {
		return
	}
	s := p.server
	p.history.Notice(run.ID)
	if p.history.Wait(p.ctx) != nil || s.publisher.job.Wait(p.ctx) != nil {
		return
	}
	level, message := levelOf(run.Outcome), board.Verdict(run)
	if run.Claim != "" && len(run.Gate().Red()) > 0 {
		level = min(level, protocol.MessageTypeWarning) // Nothing broke, and yet the files are not green.
	}
	buttons := nextSteps(argument{URI: string(s.uriOf(p.Root)), Run: run.ID}, run)
	if !s.can.QuietButtons || len(buttons) == 0 {
		s.tell(level, message)
		return
	}
	if picked, err := ask(s, level, message, buttons, func(a action) string { return a.title }); err == nil {
		_, _ = s.ExecuteCommand(s.ctx, &protocol.ExecuteCommandParams{Command: picked.command, Arguments: []protocol.LSPAny{encode(picked.argument)}})
	}
}

func levelOf(outcome result.Outcome) protocol.MessageType {
	switch outcome {
	case result.OutcomeVerified, result.OutcomePassed, result.OutcomeCancelled:
		return protocol.MessageTypeInfo
	case result.OutcomeError:
		return protocol.MessageTypeError
	}
	return protocol.MessageTypeWarning
}

func nextSteps(target argument, run journal.Run) []action {
	apply, diff := commandAction("Apply", commandApply, target), commandAction("Show diff", commandDiff, target)
	report := commandAction("Report", commandReport, target)
	switch {
	case run.ProposesFailingTest():
		actions := proposalActions(target, run)
		actions[0].title, actions[1].title = "Show test", "Fix the code"
		return append(actions, report)
	case run.Applicable() && run.Outcome == result.OutcomeReview:
		return []action{report, diff} // It is to be read before it is applied.
	case run.Applicable():
		return []action{apply, diff, report}
	case slices.Contains([]result.Outcome{result.OutcomePassed, result.OutcomeCancelled}, run.Outcome):
		return nil
	}
	return []action{report}
}
