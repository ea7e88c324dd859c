package suite

import (
	"maps"
	"path"
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"truegreen/internal/lazyregexp"
)

// jsCall is the place where a script starts a test runner. It serves to
// detect the runner, to know its files and to write reruns, never to run it.
type jsCall struct {
	runner, program string
	// guessed marks `node FILE`, which is a test run only if the file says so.
	guessed bool
	// prefix holds the variables set for the call, as they were written.
	prefix []string
	// args follow the program, unquoted, and written has them as they were written.
	args, written []string
	// paths are the args that name tests, and flags are the written others that a rerun keeps.
	paths, flags []string
}

const maxScriptDepth = 8

var jsPrograms = map[string]string{
	"jest": "jest", "jest.js": "jest", "react-scripts": "jest", "craco": "jest", "react-app-rewired": "jest",
	"vitest": "vitest", "vitest.mjs": "vitest",
	"mocha": "mocha", "_mocha": "mocha", "mocha.js": "mocha", "ts-mocha": "mocha",
}

var shellAssignment = lazyregexp.New(`^[A-Za-z_]\w*=`)

// jsCalls finds the runners that a shell line starts, following it into the package's other scripts.
func jsCalls(line string, scripts map[string]string, depth int) []jsCall {
	file, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || depth > maxScriptDepth {
		return nil
	}
	var calls []jsCall
	elsewhere := false
	shell.Walk(file, func(node shell.Node) bool {
		command, ok := node.(*shell.CallExpr)
		if !ok {
			return true
		}
		var call jsCall
		for _, assign := range command.Assigns {
			call.prefix = append(call.prefix, line[assign.Pos().Offset():assign.End().Offset()])
		}
		for _, word := range command.Args {
			written := line[word.Pos().Offset():word.End().Offset()]
			call.written, call.args = append(call.written, written), append(call.args, strings.NewReplacer(`"`, "", "'", "").Replace(written))
		}
		if elsewhere = elsewhere || len(call.args) > 0 && call.args[0] == "cd"; !elsewhere {
			calls = append(calls, call.resolve(scripts, depth)...)
		}
		return false
	})
	// A script that only may be a test comes after any that is.
	sure := slices.DeleteFunc(slices.Clone(calls), func(call jsCall) bool { return call.guessed })
	if len(sure) > 0 {
		return sure
	}
	return calls
}

// resolve looks past wrappers such as cross-env and c8 for a runner, or for other scripts.
func (c jsCall) resolve(scripts map[string]string, depth int) []jsCall {
	for i, word := range c.args {
		program := path.Base(word)
		rest := jsCall{program: program, prefix: c.prefix, args: c.args[i+1:], written: c.written[i+1:]}
		switch {
		case i == 0 && slices.Contains([]string{"echo", "rm", "rimraf", "mkdir", "eslint", "tsc", "prettier"}, program):
			return nil
		case shellAssignment.MatchString(word):
			c.prefix = append(c.prefix, c.written[i])
		case jsPrograms[program] != "":
			rest.runner, rest.program = jsPrograms[program], strings.TrimSuffix(strings.TrimSuffix(program, ".js"), ".mjs")
			return []jsCall{rest}
		case program == "node" || program == "tsx":
			if at := slices.IndexFunc(rest.args, func(arg string) bool { return jsPrograms[path.Base(arg)] != "" }); at >= 0 {
				if at > 0 {
					c.prefix = append(c.prefix, "NODE_OPTIONS="+Quote(strings.Join(rest.args[:at], " ")))
				}
				continue
			}
			rest.runner, rest.guessed = "node", !slices.Contains(rest.args, "--test")
			return []jsCall{rest}
		case slices.Contains([]string{"npm", "pnpm", "yarn", "run-s", "run-p", "npm-run-all", "concurrently"}, program):
			if calls, ran := rest.scriptCalls(scripts, depth); ran {
				return calls
			}
		}
	}
	return nil
}

// scriptCalls follows a call such as `npm run unit -- --ci` or `run-s lint test:*`.
func (c jsCall) scriptCalls(scripts map[string]string, depth int) (calls []jsCall, ran bool) {
	single := c.program == "npm" || c.program == "pnpm" || c.program == "yarn"
	own, _, _ := strings.Cut(" "+strings.Join(c.args, " ")+" ", " -- ")
	if single && jsOtherPackages.MatchString(own) {
		return nil, true
	}
	for i, arg := range c.args {
		if arg == "exec" {
			break
		}
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			if matched, _ := path.Match(strings.TrimPrefix(arg, "npm:"), name); !matched {
				continue
			}
			words := slices.Concat(c.prefix, []string{scripts[name]})
			if single {
				words = append(words, slices.DeleteFunc(slices.Clone(c.written[i+1:]), func(word string) bool { return word == "--" })...)
			}
			// A script is not followed into itself.
			others := maps.Clone(scripts)
			delete(others, name)
			calls, ran = append(calls, jsCalls(strings.Join(words, " "), others, depth+1)...), true
		}
		if ran && single {
			break
		}
	}
	return calls, ran
}

var jsOtherPackages = lazyregexp.New(` (--workspaces?|workspaces?|-ws?|-r|--recursive|--filter|-F|--prefix|-C|--cwd)[ =]`)

// sort divides the arguments into paths and flags.
func (c *jsCall) sort(runner jsRunner) {
	isSwitch, runOnly := lazyregexp.New("^(--|"+runner.switches+")$"), lazyregexp.New("^(--|"+runner.runOnly+")$")
	for i := 0; i < len(c.args); i++ {
		arg, from := c.args[i], i
		flag, _, joined := strings.Cut(arg, "=")
		switch {
		case i == 0 && runner.name == "vitest" && slices.Contains([]string{"run", "watch", "dev"}, arg):
		case i == 0 && runner.name == "jest" && c.program != "jest" && arg == "test":
			c.flags = append(c.flags, arg)
		case !strings.HasPrefix(arg, "-"):
			c.paths = append(c.paths, arg)
		default:
			if !joined && i+1 < len(c.args) && !strings.HasPrefix(c.args[i+1], "-") && (!isSwitch.MatchString(arg) || jsSwitchValue.MatchString(c.args[i+1])) {
				i++
			}
			if !runOnly.MatchString(flag) {
				c.flags = append(c.flags, c.written[from:i+1]...)
			}
		}
	}
}

var jsSwitchValue = lazyregexp.New(`^(true|false|\d+)$`)

// values lists what the given flags are set to.
func (c jsCall) values(flags ...string) []string {
	var values []string
	for i, arg := range c.args {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(c.args) {
			value = c.args[i+1]
		}
		if slices.Contains(flags, flag) {
			values = append(values, value)
		}
	}
	return values
}
