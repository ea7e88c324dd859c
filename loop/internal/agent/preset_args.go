package agent

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"truegreen/loop/internal/proc"
)

// An argument may hold 128 KB on Linux, and a model should not be handed a whole project.
const (
	maxTestCommands = 10
	maxCommandBytes = 4 << 10
	maxNamedFiles   = 10
)

// command returns what starts the program. No shell reads any of it.
func (p program) command(path string, turn Turn, allowed []string, scratch string) (proc.Command, error) {
	values := map[string][]string{"{model}": {p.settings.Model}, "{cache}": buildCaches()}
	values["{test_file}"], values["{product_file}"] = failingFiles(turn)
	if turn.BudgetUSD > 0 {
		values["{budget}"] = []string{strconv.FormatFloat(turn.BudgetUSD, 'f', -1, 64)}
	}
	if allowed == nil || slices.Contains(allowed, "run") {
		values["{test}"] = []string{testCommand(turn)}
	}

	argv, args := []string{path}, p.args
	if p.settings.Args != nil {
		args = p.settings.Args
	}
	for _, arg := range slices.Concat(args, p.settings.ExtraArgs) {
		argv = append(argv, strings.ReplaceAll(arg, "{brief}", turn.BriefFile))
	}
	for _, group := range p.optional {
		flags, placeholder := group[:len(group)-1], group[len(group)-1]
		for _, value := range values[placeholder] {
			if value != "" {
				argv = append(append(argv, flags...), value)
			}
		}
	}

	env := slices.Concat(turn.environment(), p.env)
	for _, name := range slices.Sorted(maps.Keys(p.settings.Env)) {
		env = append(env, name+"="+p.settings.Env[name])
	}
	if allowed != nil && p.narrow != nil {
		moreArgs, moreEnv, err := p.narrow(p.ownTools(allowed), scratch)
		if err != nil {
			return proc.Command{}, err
		}
		argv, env = append(argv, moreArgs...), append(env, moreEnv...)
	}
	return proc.Command{Argv: argv, Dir: turn.Dir, Env: env, Stdin: strings.NewReader(turn.Brief)}, nil
}

// testCommand reruns the first failing cases, for an agent that cannot choose a command itself.
func testCommand(turn Turn) string {
	var commands []string
	for _, c := range primary(turn.Failing) {
		command := "(" + c.Rerun + "\n)"
		if c.Rerun != "" && len(command) <= maxCommandBytes && len(commands) < maxTestCommands && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return strings.Join(commands, " && ")
}

// failingFiles returns the project's files that the failures name, for an agent that cannot look around.
func failingFiles(turn Turn) (tests, product []string) {
	if growth := turn.Growth; growth != nil { // The first list is to be read, and the second edited.
		for _, file := range growth.Tests[:min(len(growth.Tests), maxNamedFiles)] {
			product = append(product, filepath.Join(turn.Dir, file))
		}
		if turn.Protected(growth.Subject) {
			return []string{filepath.Join(turn.Dir, growth.Subject)}, product
		}
		return nil, append(product, filepath.Join(turn.Dir, growth.Subject))
	}
	for _, c := range primary(turn.Failing) {
		files := []string{c.File, c.Declared.File}
		for _, frame := range c.Frames {
			files = append(files, frame.File)
		}
		for _, file := range files {
			list, path := &product, filepath.Join(turn.Dir, file)
			if file != "" && turn.Protected(file) {
				list = &tests
			}
			if len(*list) < maxNamedFiles && !slices.Contains(*list, path) && slices.Contains(turn.Files, file) {
				*list = append(*list, path)
			}
		}
	}
	return tests, product
}

// buildCaches lists the folders outside a project that running its tests writes to.
func buildCaches() []string {
	home, _ := os.UserHomeDir()
	cache, _ := os.UserCacheDir()
	return slices.DeleteFunc([]string{
		cmp.Or(os.Getenv("GOCACHE"), filepath.Join(cache, "go-build")),
		filepath.Join(home, ".m2", "repository"),
		cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle")),
	}, func(dir string) bool {
		info, err := os.Stat(dir)
		return err != nil || !info.IsDir() || !filepath.IsAbs(dir)
	})
}
