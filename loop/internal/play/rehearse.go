package play

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/internal/play/target"
	"truegreen/loop/result"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// Verdict is what a scenario makes of a wrong reply.
type Verdict string

// The verdicts. Each takes for granted that the scenario passes with right replies.
const (
	// Accepted says that the scenario would pass.
	Accepted Verdict = "accepted"
	// Rejected says that the words of the reply fail a step, whatever else the target says or does.
	Rejected Verdict = "rejected"
	// Unknown says that only the real target or a judge could tell.
	Unknown Verdict = "unknown"
)

// Rehearsal is one playing of a scenario in which one turn gets a wrong reply.
type Rehearsal struct {
	Verdict Verdict
	// Reason, Line and Span are of the step that should have objected, the pattern that did, or what cannot be told.
	Reason string
	Line   int
	Span   result.Span
	// Reply is the start of what the stand-in said.
	Reply string
	// Wrong names its turn. Rehearsing it again asks about the same gap.
	Wrong Wrong
}

// Rehearse plays a scenario against a stand-in that gives a wrong reply. It starts nothing, and waits for nothing.
// If the reply names no turn, the result is that of the weakest: Rejected only if every turn rejects it.
func Rehearse(ctx context.Context, stage Stage, file string, wrong Wrong) Rehearsal {
	all := RehearseTurns(ctx, stage, file, wrong)
	for _, verdict := range []Verdict{Accepted, Unknown} {
		// A conversation leads up to its end, so a late gap matters most.
		for _, one := range slices.Backward(all) {
			if one.Verdict == verdict {
				return one
			}
		}
	}
	return all[len(all)-1]
}

// RehearseTurns gives a rehearsal for each turn that has a reply, or for the one that is named. There is at least one.
func RehearseTurns(ctx context.Context, stage Stage, file string, wrong Wrong) []Rehearsal {
	stage.Log = io.Discard
	p := &playing{stage: stage, file: file}
	if refusal, ok := p.load(); !ok {
		return []Rehearsal{{Verdict: Unknown, Reason: refusal.Reason, Line: refusal.Line, Span: refusal.Span, Wrong: wrong}}
	}
	turns, end := p.turnsFor(ctx, wrong)
	if end != nil {
		return []Rehearsal{p.rehearsal(end, wrong)}
	}
	all := make([]Rehearsal, len(turns))
	for i, turn := range turns {
		wrong.Turn = turn
		all[i] = p.rehearsal(p.tryTurn(ctx, wrong), wrong)
		all[i].Reply = p.transcript.excerpt(wrong.reply(), "", maxQuote/3)
	}
	return all
}

func (p *playing) rehearsal(end *stop, wrong Wrong) Rehearsal {
	take, verdict := p.take(end), Unknown
	switch take.Status {
	case result.Passed:
		verdict = Accepted
	case result.Failed:
		verdict = Rejected
	default:
	}
	return Rehearsal{Verdict: verdict, Reason: take.Reason, Line: take.Line, Span: take.Span, Wrong: wrong}
}

// turnsFor returns the turns to try a reply on, or why there are none.
func (p *playing) turnsFor(ctx context.Context, wrong Wrong) ([]Turn, *stop) {
	if end := p.beyondStandIn(); end != nil {
		return nil, end
	}
	dry := p.newTryout(Wrong{}, nil)
	switch end := dry.play(ctx); {
	case end != nil:
		return nil, notRun(end.at, "%s", end.reason)
	case len(dry.standIn.answered) == 0:
		return nil, notRun(jsondoc.Span{}, "the scenario asks for no reply")
	case wrong.Turn == Turn{}:
		return dry.standIn.answered, nil
	case !slices.Contains(dry.standIn.answered, wrong.Turn):
		return nil, notRun(jsondoc.Span{}, "the scenario does not ask for a reply to %s", jsondoc.Show(wrong.Turn.Asked))
	}
	return []Turn{wrong.Turn}, nil
}

// beyondStandIn stops at a scenario that the player would not judge by itself, or would not play at all.
func (p *playing) beyondStandIn() *stop {
	switch {
	case p.stage.Target.Runner != nil:
		return notRun(jsondoc.Span{}, "the project's own runner judges this scenario")
	case p.script.Improvised():
		return notRun(p.spot("human"), "a model plays the user, and judges the conversation")
	}
	fixtures := []*jsondoc.Node{p.script.Fixture()}
	for _, linked := range p.script.Root.Get("workspace").Get("linked_workspaces").Items() {
		fixtures = append(fixtures, linked.Get("fixture"))
	}
	for _, fixture := range fixtures {
		for _, name := range scenarios.Words(fixture) {
			if info, err := os.Stat(filepath.Join(p.script.Fixtures, name)); err != nil || !info.IsDir() {
				return notRun(fixture.Span, "the fixture %s is not there", jsondoc.Show(name))
			}
		}
	}
	for _, step := range p.script.Steps {
		if end := p.beyondTarget(step); end != nil && ownAction(step) != nil {
			return end
		}
	}
	return editsInPlace(p.script)
}

// tryTurn minds that a wait fails an empty reply only if it has no metadata, which is up to the real target.
func (p *playing) tryTurn(ctx context.Context, wrong Wrong) *stop {
	bare := p.newTryout(wrong, nil).verdict(ctx)
	if strings.TrimSpace(wrong.reply()) != "" {
		return bare
	}
	may, does := p.emptyReplyHasMetadata()
	if !may {
		return bare
	}
	dressed := p.newTryout(wrong, map[string]any{"stand_in": true}).verdict(ctx)
	if does || dressed.status != result.Passed || bare.status == result.Passed {
		return dressed
	}
	return notRun(bare.at, "an empty reply passes if it has metadata, which only the real target can tell")
}

func (p *playing) emptyReplyHasMetadata() (may, does bool) {
	switch to := p.stage.Target; {
	case to.Ollama != nil: // Only the use of a tool gives it any.
		return p.script.Fixture() != nil || slices.ContainsFunc(p.script.Steps, usesFiles), false
	case to.HTTP != nil:
		api, _ := to.HTTP.Resolved()
		may = target.GivesMetadata(to)
		return may, may && api.Poll == nil // To a poll, an empty reply may be one that is not ready.
	}
	return true, false
}
