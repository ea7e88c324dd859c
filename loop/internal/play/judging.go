package play

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"truegreen/loop/internal/judge"
	"truegreen/loop/result"
	"truegreen/scenarios"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

const noJudge = `there is no judge. Name one in truegreen.json: "judge": {"ollama": {"model": "..."}}`

// hearing is a piece of work, as it was when its step checked it, that the judge has yet to see.
type hearing struct {
	judge.Question
	subject string
	at      jsondoc.Span
}

func (p *playing) hearFile(step scenarios.Step, file expect.File) {
	p.hearings = append(p.hearings, hearing{
		Question: judge.Question{Task: p.script.Request(), Criteria: step.Get("llm_judge").Get("criteria").Str(), Work: file.Text},
		subject:  file.Path, at: step.Spot("llm_judge"),
	})
}

// judge holds the hearings. A failure outweighs a missing opinion, so it asks about all of them.
func (p *playing) judge(ctx context.Context) (end *stop) {
	for _, h := range p.hearings {
		verdict := p.hear(ctx, h)
		p.record("Judge", h.subject, verdict)
		if verdict != nil && verdict.status == result.Failed {
			return verdict
		}
		end = cmp.Or(end, verdict)
	}
	return end
}

func (p *playing) hear(ctx context.Context, h hearing) *stop {
	switch {
	case strings.TrimSpace(h.Work) == "": // A weak judge passes anything.
		return failed(h.at, "%s is empty, so there is nothing to judge", h.subject)
	case p.stage.Judge == nil:
		return notRun(h.at, "a model must judge %s, and %s", h.subject, noJudge)
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	opinion, err := judge.Ask(ctx, *p.stage.Judge, h.Question)
	switch {
	case err != nil:
		return notRun(h.at, "the judge gave no opinion of %s: %v", h.subject, err)
	case !opinion.Pass:
		return failed(h.at, "the judge failed %s, with a score of %g: %s", h.subject, opinion.Score, opinion.Reason)
	}
	p.note(fmt.Sprintf("score %g: %s", opinion.Score, opinion.Reason))
	return nil
}
