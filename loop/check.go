package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// place is a checkout in which checks run.
type place struct {
	layers.Checkout
	// workspace is nil in the user's own checkout.
	workspace *workspace.Workspace
	// quiet leaves progress out of the journal and reuses one log, for an agent's many tries.
	quiet bool
	// repeat overrides what the checks say.
	repeat Repeat
	// limit, if set, shortens each check's time, and onFailure hears of each test that fails, as it does.
	limit     time.Duration
	onFailure func(result.Case)
}

// env lists the variables of a command that runs here, ending with its own.
func (p place) env(own ...string) []string {
	if p.workspace == nil {
		return own
	}
	return p.workspace.Env(own...)
}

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

// withFault makes sure that a check which stopped early has a failed case to show for it.
func withFault(measured result.Check, check layers.Check) result.Check {
	switch {
	case measured.State == result.Completed || measured.State == result.CouldNotRun:
	case check.Plain() && len(measured.Cases) == 1:
		c := &measured.Cases[0]
		c.Status, c.Excerpt = result.Failed, strings.TrimSpace(measured.Reason+"\n"+c.Excerpt)
	default:
		measured.Cases = append(measured.Cases, result.Case{
			ID: check.Name + "::[run]", Name: "the run of " + check.Name, Status: result.Failed, Fault: true,
			Excerpt: measured.Reason, Rerun: suite.Quote("truegreen", "gate", check.Layer),
		})
	}
	return measured
}

// tidy makes a check's text fit to be shown anywhere, with no trace of the folder that it ran in.
func tidy(measured result.Check, check layers.Check, root string) result.Check {
	clean := func(text string) string { return secret.Clean(strings.ReplaceAll(text, root+"/", "")) }
	measured.Reason, measured.Command = clean(measured.Reason), secret.Clean(measured.Command)
	for i := range check.Adopt(measured.Cases) {
		c := &measured.Cases[i]
		c.Name, c.Excerpt = clean(c.Name), clean(c.Excerpt)
		if c.Status == result.Passed {
			c.Excerpt = ""
		}
		if check.Plays() || len(check.Needs) > 0 { // Only Truegreen can play a scenario, or start the services.
			c.Rerun = suite.Quote("truegreen", "gate", check.Layer)
			if !c.Fault {
				c.Rerun += " --case " + suite.Quote(c.ID)
			}
		} else if len(check.Env) > 0 && c.Rerun != "" {
			c.Rerun = "(export " + secret.Mask(suite.Quote(entries(check.Env)...)) + "; " + c.Rerun + ")"
		}
		for j := range c.Frames {
			c.Frames[j].Label = clean(c.Frames[j].Label)
		}
	}
	return measured
}

func entries(env map[string]string) []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}

var notInNames = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// slug makes text fit for the name of a file or a branch.
func slug(text string) string {
	text = strings.Trim(notInNames.ReplaceAllString(secret.Mask(text), "-"), "-")
	return text[:min(len(text), 40)]
}

func (r *run) nextLog(name string) string {
	r.logs++
	return r.journal.LogPath(fmt.Sprintf("%03d-%s.log", r.logs, slug(name)))
}

// logFor names a new log or, in a quiet place, the one that each try reuses.
func (r *run) logFor(at place, name string) string {
	if at.quiet {
		return r.journal.LogPath("agent-" + slug(name) + ".log")
	}
	return r.nextLog(name)
}
