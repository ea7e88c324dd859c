package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"truegreen/loop/config"
	"truegreen/loop/internal/agent"
	"truegreen/loop/internal/scheduler"
	"truegreen/loop/report"
)

// ScheduleRequest says how to put loops into the system's scheduler.
type ScheduleRequest struct {
	// Program is the path of truegreen.
	Program string
	// At is a cron line that comes before the loop's own.
	At string
	// Scheduler is "" for this system's.
	Scheduler           string
	Agent, AgentCommand string
	// Env names more variables to copy from this process.
	Env []string
}

// InstallSchedules schedules the named loop, or with no name every loop that has a schedule.
func (p Project) InstallSchedules(ctx context.Context, name string, request ScheduleRequest) ([]report.Schedule, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return nil, err
	}
	loops, err := loopsToSchedule(s.config, name, request.At)
	if err != nil {
		return nil, err
	}
	env, leftOut, err := nightEnvironment(request.Env)
	if err != nil {
		return nil, err
	}
	entries := make([]scheduler.Entry, len(loops))
	for i, loop := range loops {
		if entries[i], err = p.entryFor(ctx, s.config, loop, request); err != nil {
			return nil, err
		}
	}
	registry, err := scheduler.Open()
	if err != nil {
		return nil, err
	}
	var installed []report.Schedule
	for _, entry := range entries {
		if err := registry.Install(ctx, entry, env); err != nil {
			return nil, fmt.Errorf("loop %q was not scheduled: %w", entry.Loop, err)
		}
		described := describeSchedule(ctx, registry, entry)
		described.LeftOut = leftOut
		installed = append(installed, described)
	}
	return installed, nil
}

func loopsToSchedule(settings config.Config, name, at string) ([]namedLoop, error) {
	if name != "" {
		loop, err := findLoop(settings, name)
		if err == nil && loop.Schedule == "" && at == "" {
			err = Usagef(`loop %q has no schedule; pass --at "0 2 * * *", or give it a "schedule" in %s`, loop.name, config.FileName)
		}
		return []namedLoop{loop}, err
	}
	loops := slices.DeleteFunc(namedLoops(settings), func(loop namedLoop) bool { return loop.Schedule == "" })
	if len(loops) == 0 || at != "" {
		return nil, Usagef(`name the loop, as in truegreen schedule install NAME --at "0 2 * * *". Without a name, the loops that have a "schedule" in %s are installed`, config.FileName)
	}
	return loops, nil
}

// entryFor refuses now what would be refused at night.
func (p Project) entryFor(ctx context.Context, settings config.Config, loop namedLoop, request ScheduleRequest) (entry scheduler.Entry, err error) {
	entry = scheduler.Entry{Project: p.Root, Loop: loop.name, Schedule: cmp.Or(request.At, loop.Schedule), FromConfig: request.At == ""}
	if _, err := config.ParseSchedule(entry.Schedule); err != nil {
		return entry, UsageError{err}
	}
	asked := FixRequest{Agent: request.Agent, AgentCommand: request.AgentCommand}
	if _, err := p.RunLoop(ctx, loop.name, asked); err != nil {
		return entry, err
	}
	worker, err := p.chooseAgent(ctx, asked, loop.agentIn(settings))
	if err == nil && len(agent.Models(worker)) == 0 { // A run starts Ollama itself.
		err = worker.Ready(ctx)
	}
	if err != nil {
		return entry, err
	}
	if entry.Scheduler, err = scheduler.Choose(ctx, request.Scheduler); errors.Is(err, scheduler.ErrUnknown) {
		return entry, UsageError{err}
	} else if err != nil {
		return entry, err
	}
	entry.Argv = []string{request.Program, "loops", "run", "--scheduled"}
	if request.Agent != "" {
		entry.Argv = append(entry.Argv, "--agent="+request.Agent)
	} else if request.AgentCommand != "" {
		entry.Argv = append(entry.Argv, "--agent-cmd="+request.AgentCommand)
	}
	entry.Argv = append(entry.Argv, "--", loop.name)
	return entry, nil
}

// RemoveSchedule takes the name of a loop of this project, or any entry's id, and returns the id.
func (p Project) RemoveSchedule(ctx context.Context, name string) (string, error) {
	registry, err := scheduler.Open()
	if err != nil {
		return "", err
	}
	for _, id := range []string{scheduler.Entry{Project: p.Root, Loop: name}.ID(), name} {
		if registry.Has(id) {
			return id, registry.Remove(ctx, id)
		}
	}
	return "", Usagef("%q is not scheduled here; `truegreen schedule list --all` gives the names and ids", name)
}
