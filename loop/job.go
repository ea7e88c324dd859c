package loop

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// Job is a request that was found sound, and has not started.
type Job struct {
	project Project
	config  config.Config
	start   journal.Start
	// tools narrows the agent's tools, and batchSize is the most failures that a round is asked for.
	tools     []string
	batchSize int
	// grades holds the opinions that an earlier run was given.
	grades map[gradeKey]result.Criterion
	// work may return what it has so far beside an error.
	work func(context.Context, *run) (journal.End, error)
}

// run is a job under way.
type run struct {
	Project
	config  config.Config
	journal *journal.Recorder
	start   journal.Start
	began   time.Time
	// tools and batchSize are the job's.
	tools     []string
	batchSize int
	// usage adds up what the agent has reported, and stopped names the budget that is spent.
	usage   result.Usage
	stopped string
	grades  map[gradeKey]result.Criterion
	// logs numbers the log files, so that they sort in the order of events.
	logs int
	// notes holds what has been noted, so that nothing is said twice.
	notes    []string
	lastStep string
	// indivisible names the checks that cannot run only some of their cases.
	indivisible []string
	// cleanups stop what was started for the whole run.
	cleanups []func()
	ollama   ollamaState
}

// Scheduled reports whether the system's scheduler asked for the job.
func (j Job) Scheduled() bool { return j.start.Scheduled }

// Do carries out the job, and calls started with the run's id as soon as it
// has one. If a loop is already running on the layer, that is the id, own is
// false, and Do returns at once. The outcome is in the journal.
func (j Job) Do(ctx context.Context, started func(id string, own bool)) error {
	ended, err := j.record(ctx, started)
	if err == nil {
		j.announce(ctx, ended)
	}
	return err
}

// record carries out the job, and holds its layer meanwhile. It returns the zero Run if another loop has that.
func (j Job) record(ctx context.Context, started func(id string, own bool)) (journal.Run, error) {
	var damaged error
	if j.start.Kind.IsLoop() {
		release, running, err := j.project.Store.ClaimLoop(ctx, j.start.Layers[0])
		if err != nil {
			return journal.Run{}, err
		}
		if running != "" {
			started(running, false)
			return journal.Run{}, nil
		}
		defer release()
		if j.start.Loop != "" { // Another run may have ended since this one was planned.
			j.start.Streak.Failures, damaged = j.project.Store.Failures(j.start.Loop)
		}
		if err := refuseAtCap(j.start.Loop, j.start.Streak); err != nil {
			return journal.Run{}, err
		}
	}
	recorder, err := j.project.Store.Begin(j.start)
	if err != nil {
		return journal.Run{}, err
	}
	started(recorder.ID(), true)
	r := &run{
		Project: j.project, config: j.config, journal: recorder, start: j.start, began: time.Now(),
		tools: j.tools, batchSize: j.batchSize, grades: map[gradeKey]result.Criterion{},
	}
	maps.Copy(r.grades, j.grades)
	if damaged != nil {
		r.note("%v", damaged)
	}
	end := r.perform(ctx, j.work)
	end.Usage = r.usage
	r.count(end.Outcome)
	r.writeReports(end)
	return recorder.Preview(end), recorder.End(end)
}

func (r *run) perform(ctx context.Context, work func(context.Context, *run) (journal.End, error)) (end journal.End) {
	ctx, stop := r.journal.Cancellable(ctx)
	defer stop()
	defer func() {
		for _, cleanup := range slices.Backward(r.cleanups) {
			cleanup()
		}
	}()
	defer func() {
		if cause := recover(); cause != nil {
			trace := r.journal.Path("crash.txt")
			_ = os.WriteFile(trace, debug.Stack(), 0o600)
			end = journal.End{Verdict: result.Verdict{Outcome: result.OutcomeError, Reason: fmt.Sprintf("Truegreen crashed: %v; the trace is in %s", cause, trace)}}
		}
	}()
	end, err := work(ctx, r)
	if err == nil && ctx.Err() == nil {
		err = r.gradeEnd(ctx, &end)
	}
	switch lost := r.journal.Lost(); {
	case lost != nil:
		end.Verdict = result.Verdict{Outcome: result.OutcomeError, Reason: lost.Error()}
	case ctx.Err() != nil:
		end.Verdict = result.Verdict{Outcome: result.OutcomeCancelled, Reason: "stopped on request"}
	case err != nil:
		end.Verdict = result.Verdict{Outcome: result.OutcomeError, Reason: secret.Clean(err.Error())}
	case r.stopped != "":
		end.Reason += "; " + r.stopped
	}
	return end
}

func (r *run) writeReports(end journal.End) {
	ended := r.journal.Preview(end)
	markdown := report.Markdown(ended)
	if r.config.Reports != "" {
		if err := copyReport(r.Root, r.config.Reports, repo.ReportCopyName(ended.ID), markdown); err != nil {
			r.note("The report could not be copied to %s: %v", r.config.Reports, err)
		}
	}
	if err := os.WriteFile(ended.ReportPath(), markdown, 0o600); err != nil {
		r.note("The report could not be written: %v", err)
	}
}

// copyReport goes through os.Root, so that a link cannot lead it out of the project.
func copyReport(project, folder, name string, markdown []byte) error {
	root, err := os.OpenRoot(project)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(filepath.Join(folder, name), markdown, 0o644)
}

func (r *run) step(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); text != r.lastStep {
		r.lastStep = text
		r.journal.Record(journal.Event{Step: text})
	}
}

func (r *run) note(format string, args ...any) {
	if text := secret.Clean(fmt.Sprintf(format, args...)); !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
		r.journal.Record(journal.Event{Note: text})
	}
}

func (r *run) measured(gate result.Gate, fingerprint string) {
	r.journal.Record(journal.Event{Measured: &journal.Measurement{Gate: gate, Fingerprint: fingerprint}})
}
