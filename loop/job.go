package loop

import (
	"context"
	"maps"
	"time"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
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

// job returns a job that does the work, or that ends in an error if the project has no layers.
func (p Project) job(s setup, start journal.Start, work func(context.Context, *run) (journal.End, error)) Job {
	if len(s.layers) == 0 {
		work = func(context.Context, *run) (journal.End, error) { return journal.End{}, layers.ErrNone }
	}
	return Job{project: p, config: s.config, start: start, work: work}
}
