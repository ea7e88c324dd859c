package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// checkTask is one check to run in one place.
type checkTask struct {
	at       place
	check    layers.Check
	request  suite.Request
	services *backing
	progress *progress
	// env holds the variables of its commands, and log is the path of its log.
	env []string
	log string
}

// repeatCheck runs a check as often as it, or the run, asks. It stops after a run that was cut short.
func (r *run) repeatCheck(ctx context.Context, task checkTask) (result.Check, error) {
	var runs []result.Check
	for range cmp.Or(task.at.repeat.Times, task.check.Repeat, 1) {
		measured, err := r.runCheck(ctx, task)
		if err != nil {
			return measured, err
		}
		if runs = append(runs, measured); measured.State != result.Completed {
			break
		}
	}
	return result.Repeated(runs, cmp.Or(task.at.repeat.PassRate, task.check.PassRate, 1)), nil
}

// runCheck returns an error only if the run was cancelled or its own files cannot be written.
func (r *run) runCheck(ctx context.Context, task checkTask) (result.Check, error) {
	check := task.check
	measured, err := result.Check{State: result.CouldNotRun}, error(nil)
	if problem := r.prepare(ctx, &task); problem != nil {
		measured.Reason = problem.Error()
	} else {
		measured, err = r.runPrepared(ctx, task)
	}
	if measured.Name, measured.Layer = check.Name, check.Layer; check.Runner != nil {
		measured.Runner = check.Runner.Name()
	}
	if ctx.Err() == context.Canceled {
		return measured, ctx.Err()
	}
	return tidy(withFault(measured, check), check, task.at.Root), err
}

// prepare completes a task, or says why it cannot run.
func (r *run) prepare(ctx context.Context, task *checkTask) error {
	check := task.check
	if check.Runner == nil {
		return errors.New(check.Problem)
	}
	if err := cmp.Or(task.services.problem, checkFolder(task.at, check)); err != nil {
		return err
	}
	own, err := task.services.fill(entries(check.Env))
	if err != nil {
		return err
	}
	task.env = slices.Concat(task.at.env(own...), task.services.ports.Env())
	task.log = r.logFor(task.at, check.Name)
	return r.warm(ctx, r.config.ModelsOf(check.Check, check.Models)...)
}

func (r *run) runPrepared(ctx context.Context, task checkTask) (measured result.Check, err error) {
	log, err := proc.CreateLog(task.log)
	if err != nil {
		return measured, err
	}
	defer log.Close()
	limited, stop := task.services.watch(ctx)
	defer stop()
	task.request.Timeout = task.check.Timeout.Or(config.DefaultCheckTimeout)
	task.request.Timeout = min(task.request.Timeout, cmp.Or(task.at.limit, task.request.Timeout))
	if !task.check.Plays() || task.check.Timeout != 0 {
		limited, stop = context.WithTimeout(limited, task.request.Timeout)
		defer stop()
	}
	began := time.Now()
	if task.check.Plays() {
		measured, err = r.playScenarios(limited, task, log)
	} else {
		measured, err = runJobs(limited, task, log)
	}
	if measured.State == result.TimedOut {
		measured.Reason = fmt.Sprintf("stopped at its time limit of %s; if it needs longer, raise the check's \"timeout\"", task.request.Timeout)
	}
	measured.Log, measured.Seconds = task.log, time.Since(began).Seconds()
	task.services.answerFor(ctx, &measured)
	return measured, err
}

func entries(env map[string]string) []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}
