package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"truegreen/loop/internal/play/target"
	"truegreen/loop/result"
	"truegreen/scenarios"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

// Play plays one scenario, whose path is in slash form from stage.Root. It is safe to call concurrently.
func Play(ctx context.Context, stage Stage, file string) Take {
	stage.Log = cmp.Or(stage.Log, io.Discard)
	p := &playing{stage: stage, file: file}
	if refusal, ok := p.load(); !ok {
		return refusal
	}

	var end *stop
	if stage.Target.Runner != nil {
		end = p.delegate(ctx)
	} else {
		end = p.converse(ctx)
	}
	if ctx.Err() != nil {
		end = interrupted(ctx, end)
	}
	return p.take(end)
}

// playing is the state of one take.
type playing struct {
	stage     Stage
	file      string
	script    *scenarios.Script
	workspace *workspace
	session   target.Session

	view target.View
	turn turn
	// hearings wait until every plain check has passed.
	hearings   []hearing
	transcript transcript
}

// load reads the script, or returns the take of a scenario that cannot be played.
func (p *playing) load() (refusal Take, ok bool) {
	path := filepath.Join(p.stage.Root, filepath.FromSlash(p.file))
	data, err := readScenario(path)
	if err != nil {
		return p.take(notRun(jsondoc.Span{}, "cannot read the scenario: %v", err)), false
	}
	script, fault := scenarios.Load(path, data, p.stage.Vocabulary)
	if fault != nil {
		return p.takeAt(failed(jsondoc.Span{}, "the scenario is not valid: %s", fault.Message), *fault), false
	}
	script.CastAmong(p.stage.Target.Ollama.Names())
	p.script = script
	return Take{}, true
}

// readScenario reads one byte more than a scenario may have, which is enough to have it refused.
func readScenario(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, errors.New("it is not a plain file"))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, jsondoc.MaxBytes+1))
}

func (p *playing) setting() target.Setting {
	return target.Setting{
		Name: p.script.ID, File: p.file, Kind: p.script.Kind, Root: p.stage.Root, Dir: p.stage.Dir, Env: p.stage.Env,
		Workspace: p.workspace.folder(), Agents: p.script.Agents, Scenario: plainJSON(p.script.Root), Log: p.stage.Log, Secrets: &p.transcript.secrets,
	}
}

// delegate leaves the whole scenario to the project's own runner.
func (p *playing) delegate(ctx context.Context) *stop {
	answer, output, err := target.Delegate(ctx, p.stage.Target, p.setting())
	p.transcript.output("The runner printed", output)
	switch {
	case err != nil:
		return trouble(jsondoc.Span{}, err)
	case !answer.OK:
		return failed(jsondoc.Span{}, "%s", withEnding(answer.Detail, output))
	}
	return nil
}

func (p *playing) converse(ctx context.Context) *stop {
	if p.script.Improvised() && p.stage.Judge == nil {
		return notRun(p.spot("human"), "a model must play the user, and %s", noJudge)
	}
	var end *stop
	if p.workspace, end = newWorkspace(ctx, p.stage.Root, p.script, p.note); end != nil {
		return end
	}
	defer p.workspace.remove()

	err := within(ctx, callLimit, func(ctx context.Context) (err error) {
		p.session, err = target.Open(ctx, p.stage.Target, p.setting())
		return err
	})
	if errors.Is(err, target.ErrOffline) && p.script.Optional {
		return &stop{result.Skipped, p.spot("optional"), fmt.Sprintf("it is optional, and %v", err)}
	} else if err != nil {
		return trouble(jsondoc.Span{}, err)
	}

	if p.script.Improvised() {
		end = p.improvise(ctx)
	} else {
		end = p.playSteps(ctx)
	}
	if fault := p.session.Close(); end == nil && fault != nil {
		end = trouble(p.turn.at, fault)
	}
	if end != nil {
		return end
	}
	return p.judge(ctx)
}

// spot returns the span of a top-level key, or none.
func (p *playing) spot(key string) jsondoc.Span {
	if member := p.script.Root.Get(key); member != nil {
		return scenarios.Spot(member)
	}
	return jsondoc.Span{}
}

func (p *playing) scene() expect.Scene {
	return expect.Scene{Script: p.script, Messages: p.view.Messages, Turn: p.turn.baseline(p.view.Messages), Files: p.workspace.files()}
}

func (p *playing) take(end *stop) Take {
	var place jsondoc.Diagnostic
	if end != nil && end.at != (jsondoc.Span{}) {
		place = p.script.Locate(end.at)
	}
	return p.takeAt(end, place)
}

func (p *playing) takeAt(end *stop, place jsondoc.Diagnostic) Take {
	take := Take{Status: result.Passed}
	if end != nil {
		take = Take{
			Status: end.status, Reason: p.transcript.excerpt(end.reason, "", maxReason), Line: place.Line,
			Span: result.Span{Column: place.Column, EndLine: place.EndLine, EndColumn: place.EndColumn},
		}
	}
	p.transcript.catchUp(p.view.Messages)
	take.Transcript = p.transcript.markdown(p.file, take)
	return take
}
