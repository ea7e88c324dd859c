package loop

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/scenarios/jsondoc"
)

// namedLoop is an entry of the configuration's loops, or a starter.
type namedLoop struct {
	config.Loop
	name    string
	starter bool
}

// namedLoops lists the project's loops, and then the starters whose names those leave free.
func namedLoops(settings config.Config) []namedLoop {
	var all []namedLoop
	for _, name := range slices.Sorted(maps.Keys(settings.Loops)) {
		all = append(all, namedLoop{settings.Loops[name], name, false})
	}
	starters := config.Starters()
	for _, name := range slices.Sorted(maps.Keys(starters)) {
		if _, taken := settings.Loops[name]; !taken {
			all = append(all, namedLoop{starters[name], name, true})
		}
	}
	return all
}

// findLoop takes a loop's name, or its title.
func findLoop(settings config.Config, name string) (namedLoop, error) {
	all := namedLoops(settings)
	var names []string
	for _, loop := range all {
		if loop.name == name {
			return loop, nil
		}
		names = append(names, loop.name)
	}
	if i := slices.IndexFunc(all, func(loop namedLoop) bool { return strings.EqualFold(loop.Title, name) }); i >= 0 {
		return all[i], nil
	}
	if guess := jsondoc.Suggest(name, names); guess != "" {
		return namedLoop{}, Usagef("there is no loop %q; did you mean %s?", name, guess)
	}
	return namedLoop{}, Usagef("there is no loop %q; the loops are %s", name, strings.Join(names, ", "))
}

// RunLoop plans a run of a named loop or a starter. What the request sets comes before what the loop does.
func (p Project) RunLoop(ctx context.Context, name string, request FixRequest) (Job, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return Job{}, err
	}
	loop, err := findLoop(s.config, name)
	if err != nil {
		return Job{}, err
	}
	streak, _ := p.streak(loop) // The run itself tells of a damaged count.
	if err := cmp.Or(whyNotGradable(loop, s.config), refuseAtCap(loop.name, streak)); err != nil && !request.DryRun {
		return Job{}, err
	}
	s.config.Agent = loop.agentIn(s.config)
	request.Rounds, request.Layer = cmp.Or(request.Rounds, loop.MostRounds()), loop.Layer

	job, err := p.planLoop(ctx, s, loop, request)
	if err != nil {
		return Job{}, err
	}
	job.start.Loop, job.start.Streak, job.start.Goal, job.start.Criteria = loop.name, streak, loop.Goal, loop.Criteria
	return job.limited(loop.Loop, request), nil
}

func (p Project) planLoop(ctx context.Context, s setup, loop namedLoop, request FixRequest) (Job, error) {
	if loop.Grow != nil {
		return p.growJob(ctx, s, loop.Loop, GrowRequest{FixRequest: request})
	}
	if loop.Score != "" {
		if request.Resume {
			return Job{}, Usagef("loop %q is a score loop, which starts from your files each time; leave --resume out", loop.name)
		}
		return p.improve(ctx, s, loop.name, loop.Loop, request)
	}
	earlier, err := p.runToResume(request, loop.name)
	if err != nil {
		return Job{}, err
	}
	return p.fixJob(ctx, s, loop.Loop, request, earlier)
}

func whyNotGradable(loop namedLoop, settings config.Config) error {
	if len(loop.Criteria) > 0 && settings.Judge.Ollama == nil {
		return Usagef(`loop %q has criteria, and no model to grade them; add "judge": {"ollama": {"model": ...}} to %s`, loop.name, config.FileName)
	}
	return nil
}

// agentIn gives the loop's agent. One that only sets a time limit is the project's otherwise.
func (l namedLoop) agentIn(settings config.Config) config.Agent {
	chosen := l.Agent
	if chosen.Name == "" && chosen.Run == "" && chosen.Ollama == nil {
		chosen = settings.Agent
	}
	chosen.Timeout = cmp.Or(l.Agent.Timeout, settings.Agent.Timeout)
	return chosen
}
