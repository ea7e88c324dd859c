package loop

import (
	"maps"
	"path"
	"slices"

	"truegreen/loop/config"
	"truegreen/loop/guard"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

func (p Project) rules(settings config.Config, layer layers.Layer, reported []result.Case) guard.Rules {
	rules := guard.Rules{Project: p.Prefix(), Protect: settings.Protect, Unprotect: settings.Unprotect}
	commands := []guard.Command{{Dir: ".", Line: settings.Workspace.Setup}, {Dir: ".", Line: settings.Workspace.Format}}
	for _, check := range layer.Checks {
		commands = append(commands, guard.Command{Dir: check.Dir, Line: check.Run})
	}
	p.addScenarioRules(&rules, settings)
	for _, name := range slices.Sorted(maps.Keys(settings.Loops)) {
		loop := settings.Loops[name]
		commands = append(commands, guard.Command{Dir: ".", Line: loop.Score})
	}
	for _, command := range commands {
		if command.Line != "" {
			rules.Commands = append(rules.Commands, guard.Command{Dir: path.Join(p.Prefix(), command.Dir), Line: command.Line})
		}
	}
	for _, c := range reported {
		if !c.Fault && c.Declared.File != "" {
			rules.TestFiles = append(rules.TestFiles, p.FromTop(c.Declared.File))
		}
	}
	slices.Sort(rules.TestFiles)
	rules.TestFiles = slices.Compact(rules.TestFiles)
	return rules
}

// addScenarioRules covers every layer, as a fix for one must not rewrite the scenarios of another.
func (p Project) addScenarioRules(rules *guard.Rules, settings config.Config) {
	in := func(dir, line string) guard.Command {
		return guard.Command{Dir: path.Join(p.Prefix(), dir), Line: line}
	}
	for _, layer := range settings.Layers {
		for _, check := range layer.Checks {
			if check.Scenarios == "" {
				continue
			}
			rules.Scenarios = append(rules.Scenarios, guard.ScenarioCheck{Glob: check.Scenarios, SkipTags: check.SkipTags})
			for name, target := range settings.Targets {
				switch {
				case check.Target != name && check.Target != "":
				case target.Runner != nil:
					rules.Runners = append(rules.Runners, in(check.Dir, target.Runner.Run))
				case target.Command != nil:
					rules.Subjects = append(rules.Subjects, in(check.Dir, target.Command.Run))
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Services)) {
		rules.Subjects = append(rules.Subjects, in(settings.Services[name].Dir, settings.Services[name].Run))
	}
}
