package loop

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"truegreen/loop/config"
	"truegreen/loop/internal/play"
	"truegreen/loop/internal/service"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
	"truegreen/scenarios"
)

const noScenarios = `no scenario was found; check the "scenarios" glob, which starts at the project's root, and any tags`

// playScenarios plays a check's scenarios once each, as many at a time as it allows.
func (r *run) playScenarios(ctx context.Context, task checkTask, log io.Writer) (result.Check, error) {
	cases, judged := pickScenarios(task.at.Checkout, task.check, task.request)
	stage, err := r.stageFor(ctx, task, judged)
	if err != nil {
		return result.Check{State: result.CouldNotRun, Reason: err.Error()}, nil
	}
	stage.Log = log
	transcripts := strings.TrimSuffix(task.log, ".log")
	var plays errgroup.Group
	plays.SetLimit(cmp.Or(task.check.Parallel, 1))
	for i := range cases {
		plays.Go(func() (err error) {
			if cases[i].Status == result.NotRun && ctx.Err() == nil {
				err = playOne(ctx, stage, &cases[i], task.check.Timeout, filepath.Join(transcripts, fmt.Sprintf("%d-%s.md", i+1, slug(cases[i].Name))))
				task.progress.count(cases[i : i+1])
			}
			return err
		})
	}
	if err := plays.Wait(); err != nil {
		return result.Check{}, err
	}

	measured := result.Check{State: result.Completed, Cases: cases}
	unplayed := result.Filter(cases, func(c result.Case) bool { return c.Status == result.NotRun })
	switch {
	case ctx.Err() != nil:
		measured.State = result.TimedOut
	case len(unplayed) > 0:
		measured.State = result.CouldNotRun
		measured.Reason = fmt.Sprintf("%s could not be played (%s): %s", result.Plural(len(unplayed), "scenario", "scenarios"), result.Names(unplayed), unplayed[0].Excerpt)
	}
	return measured, nil
}

func playOne(ctx context.Context, stage play.Stage, c *result.Case, checkLimit config.Duration, transcript string) error {
	limited, cancel := context.WithTimeout(ctx, checkLimit.Or(config.DefaultCheckTimeout))
	defer cancel()
	began := time.Now()
	take := play.Play(limited, stage, c.Declared.File)
	c.Status, c.Excerpt, c.Seconds = take.Status, take.Reason, time.Since(began).Seconds()
	if take.Status != result.Passed && take.Line > 0 {
		c.Line, c.Span = take.Line, take.Span
	}
	c.Tries = result.OneTry(take.Status)
	if len(take.Transcript) == 0 {
		return nil
	}
	c.Transcript = transcript
	if err := os.MkdirAll(filepath.Dir(transcript), 0o700); err != nil {
		return err
	}
	return os.WriteFile(transcript, take.Transcript, 0o600)
}

// pickScenarios lists what a request asks of a check, as cases that have not run, or that are skipped for being optional.
func pickScenarios(in layers.Checkout, check layers.Check, request suite.Request) (cases []result.Case, judged bool) {
	asked := slices.Clone(request.Files)
	for _, c := range request.Cases {
		asked = append(asked, c.Declared.File)
	}
	for _, file := range in.Files {
		named := slices.Contains(asked, file)
		if !named && (len(asked) > 0 || !check.Picks(file) || !request.Share.Has(suite.Piece{Unit: file})) {
			continue
		}
		path := filepath.Join(in.Root, file)
		source, _ := os.ReadFile(path) // Playing it will say why it cannot be read.
		found := check.Runner.Locate(check.Site(in), file, source)
		if i := slices.IndexFunc(request.Cases, func(c result.Case) bool { return c.Declared.File == file }); i >= 0 && !check.Picks(file) {
			found = []result.Case{request.Cases[i]} // A canary need not fit the glob.
		}
		summary := scenarios.Describe(path, source)
		leftOut := summary.OnlyOnRequest()
		if check.Optional != nil {
			leftOut = summary.Optional && !*check.Optional
		}
		for _, c := range found {
			if leftOut && !named {
				c.Status, c.Excerpt = result.Skipped, `It is optional. Name it with --case, or set "optional": true in its check.`
			}
			cases, judged = append(cases, c), judged || summary.Judged && c.Status == result.NotRun
		}
	}
	return cases, judged
}

func (r *run) stageFor(ctx context.Context, task checkTask, judged bool) (stage play.Stage, err error) {
	at, check := task.at, task.check
	target := r.config.Targets[check.Target]
	if at.workspace != nil {
		if namesFolder(target.CommandLine(), at.Origin) {
			return stage, fmt.Errorf("target %q names %s, so it would run your checkout and not the change; write a relative path in its \"run\"", check.Target, at.Origin)
		}
		if target.HTTP != nil && len(task.services.running) == 0 {
			r.note("Layer %q starts no service, so target %q may not run the code under test. Describe the server under \"services\", and name it in the layer's \"needs\".", check.Layer, check.Target)
		}
	}
	stage = play.Stage{Root: at.Root, Dir: filepath.Join(at.Root, check.Dir), Env: task.env, Vocabulary: r.config.ScenarioOptions(), Judge: r.config.JudgeFor(target)}
	if stage.Target, err = service.Fill(task.services.ports, target); err != nil {
		return stage, fmt.Errorf("target %q: %w", check.Target, err)
	}
	if judged && stage.Judge != nil {
		_ = r.warm(ctx, *stage.Judge) // Only the scenarios that ask the judge are held up, and each of them says why.
	}
	return stage, nil
}
