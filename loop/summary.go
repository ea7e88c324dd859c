package loop

import (
	"context"
	"time"

	"truegreen/loop/report"
)

// Summary sums up the runs that were under way at some time since the given one.
func (p Project) Summary(ctx context.Context, since time.Time) report.Digest {
	digest := report.NewDigest(since)
	for _, start := range p.Store.List() {
		// Only a loop runs for long, or leaves work that still waits.
		if start.Started.Before(since) && !start.Kind.KeepsBranch() {
			continue
		}
		if run, err := p.Store.Read(start.ID); err == nil {
			digest.Add(run)
		} else if !start.Started.Before(since) {
			digest.Skip(start.ID, err.Error())
		}
	}
	for _, id := range p.Store.Unreadable(since) {
		digest.Skip(id, "its journal is damaged, and has no start")
	}
	schedules, _, _ := p.Schedules(ctx, false) // `schedule list` names what cannot be read.
	for _, schedule := range schedules {
		if len(schedule.Problems) > 0 {
			digest.Schedules = append(digest.Schedules, schedule)
		}
	}
	return *digest
}
