package loop

import (
	"cmp"
	"context"
	"os"
	"slices"

	"truegreen/loop/config"
	"truegreen/loop/internal/scheduler"
	"truegreen/loop/internal/secret"
	"truegreen/loop/report"
)

// Schedules describes the entries of this project, or of all, and names those that cannot be read.
func (p Project) Schedules(ctx context.Context, everyProject bool) (schedules []report.Schedule, damaged []error, err error) {
	registry, err := scheduler.Open()
	if err != nil {
		return nil, nil, err
	}
	entries, damaged := registry.List()
	schedules = []report.Schedule{}
	for _, entry := range entries {
		if everyProject || entry.Project == p.Root {
			schedules = append(schedules, describeSchedule(ctx, registry, entry))
		}
	}
	slices.SortFunc(schedules, func(a, b report.Schedule) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.Loop, b.Loop))
	})
	return schedules, damaged, nil
}

func describeSchedule(ctx context.Context, registry scheduler.Registry, entry scheduler.Entry) report.Schedule {
	described := report.Schedule{
		ID: entry.ID(), Loop: entry.Loop, Project: entry.Project, Schedule: entry.Schedule, Scheduler: entry.Scheduler,
		Log: registry.LogPath(entry.ID()), Problems: scheduleProblems(ctx, entry),
	}
	if firing, fired := registry.LastFiring(entry.ID()); fired {
		described.Last = &report.Firing{Started: firing.Started, ExitCode: firing.Exit, Said: secret.Clean(firing.Said)}
	}
	return described
}

// scheduleProblems says what stands between an entry and its next run.
func scheduleProblems(ctx context.Context, entry scheduler.Entry) []string {
	const again = "; install it again"
	problems := []string{}
	if held, err := entry.Holds(ctx); err != nil {
		problems = append(problems, err.Error())
	} else if !held {
		problems = append(problems, entry.Scheduler+" no longer has it"+again)
	} else if caveat := entry.Caveat(ctx); caveat != "" {
		problems = append(problems, caveat)
	}
	if _, err := os.Stat(entry.Argv[0]); err != nil {
		problems = append(problems, entry.Argv[0]+" is gone"+again)
	}
	project, err := Open(ctx, entry.Project)
	if _, gone := os.Stat(entry.Project); gone != nil {
		return append(problems, "its project is gone; run `truegreen schedule remove "+entry.ID()+"`")
	}
	var card report.Card
	if err == nil {
		card, err = project.Loop(ctx, entry.Loop)
	}
	if err == nil {
		err = refuseAtCap(card.Name, card.Streak)
	}
	switch {
	case err != nil:
		problems = append(problems, err.Error())
	case card.Problem != "":
		problems = append(problems, card.Problem)
	case entry.FromConfig && card.Schedule != entry.Schedule:
		problems = append(problems, "its schedule in "+config.FileName+" has changed"+again+", or remove it")
	}
	return problems
}
