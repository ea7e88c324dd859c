package loop

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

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

// detail says what a step is waiting for.
func (r *run) detail(at place, text string) {
	if !at.quiet {
		r.journal.Record(journal.Event{Progress: &journal.Progress{Detail: text}})
	}
}
