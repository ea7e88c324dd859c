package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/guard/internal/shell"
)

// callGraph is what the checks' commands and the runners' configuration reach in the base.
type callGraph struct {
	*Guard
	files map[string]layout.Guess
	// scripts holds the npm scripts that are run, by folder, and targets the make targets, by makefile.
	scripts map[string]map[string]bool
	targets map[string][]string
	// documentGlobs match the names of documents that doctest is pointed at.
	documentGlobs    []string
	doctests, vitest bool
	// linters are the static checkers that are run, and shellText all the scripts that are.
	linters      map[string]bool
	shellText    []Command
	includeGlobs []string
	// madeTargets are paths at which a file would make make skip a recipe.
	madeTargets map[string]bool
	seen        map[Command]bool
	onProgram   programVisitor
}

// A programVisitor is given each file that a command runs, and "" for one that the base lacks.
type programVisitor func(dir, file string, byShell bool)

func (g *Guard) newCallGraph() *callGraph {
	return &callGraph{
		Guard: g, files: map[string]layout.Guess{}, scripts: map[string]map[string]bool{}, targets: map[string][]string{},
		linters: map[string]bool{}, madeTargets: map[string]bool{}, seen: map[Command]bool{},
	}
}

// knows reports whether a file has been given a role already.
func (c *callGraph) knows(file string) bool {
	_, known := c.files[file]
	return known
}

func (c *callGraph) follow(commands []Command, onProgram programVisitor) {
	for _, command := range commands {
		c.lineWith(onProgram, path.Clean(command.Dir), path.Clean(command.Dir), command.Line)
	}
}

// lineWith is line with another visitor for as long as it lasts.
func (c *callGraph) lineWith(onProgram programVisitor, dir, home, script string) {
	outer := c.onProgram
	c.onProgram = onProgram
	c.line(dir, home, script)
	c.onProgram = outer
}

func (g *Guard) followCalls() *callGraph {
	c := g.newCallGraph()
	c.onProgram = c.program
	c.follow(g.rules.Runners, c.scenarioRunner)
	c.follow(g.rules.Commands, c.program)
	for _, file := range g.paths() {
		c.configuration(file)
	}
	return c
}

func (c *callGraph) roleOf(file string) (layout.Guess, bool) {
	if guess, ok := c.files[file]; ok {
		return guess, true
	}
	if slices.ContainsFunc(c.includeGlobs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
		return layout.Guess{Role: layout.Script, Reason: "a makefile includes it"}, true
	}
	if linter := layout.LinterOf(file); linter != "" && c.linters[linter] {
		return layout.Guess{Role: layout.Config, Reason: "configures " + linter + ", which a check runs"}, true
	}
	return layout.Guess{}, false
}

func (c *callGraph) documents(file string) bool {
	return slices.ContainsFunc(c.documentGlobs, func(glob string) bool {
		matches, _ := path.Match(glob, path.Base(file)) // A malformed glob matches nothing.
		return matches
	})
}

// line follows a script that runs in dir, and whose own file lies in home.
func (c *callGraph) line(dir, home, script string) {
	if c.seen[Command{dir, script}] {
		return
	}
	c.seen[Command{dir, script}] = true
	c.doctests = c.doctests || runsDoctest.MatchString(script)
	c.shellText = append(c.shellText, Command{dir, script}, Command{home, script})
	calls, _ := shell.Calls(script)
	for _, call := range calls {
		for _, setting := range call.Env {
			if options, found := strings.CutPrefix(setting, "NODE_OPTIONS="); found {
				c.options(dir, strings.Fields("--test "+options))
			}
		}
		switch words := shell.Program(call.Words); {
		case len(words) == 2 && words[0] == "cd" && c.hasFolder(path.Join(dir, words[1])):
			dir = path.Join(dir, words[1])
		case len(words) > 0:
			c.command(dir, home, words)
		}
	}
}

var interpreter = lazyregexp.New(`^((ba|z|da|k)?sh|source|\.|python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|lua|awk|bats)$`)

func (c *callGraph) command(dir, home string, words []string) {
	name, args := path.Base(words[0]), words[1:]
	c.options(dir, words)
	operands := withoutFlags(args)
	for _, word := range append([]string{name}, operands[:min(len(operands), 1)]...) {
		if linter := layout.Linter(word); linter != "" {
			c.linters[linter] = true
		}
	}
	switch inline := slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || arg == "-ec" }); {
	case name == "make" || name == "gmake" || name == "just":
		c.make(dir, name, args)
	case name == "tox":
		outline.Parse("tox.ini", c.read(path.Join(dir, "tox.ini"))).Leaves(func(names []string, leaf *outline.Entry) {
			if strings.HasPrefix(names[len(names)-1], "commands") {
				c.line(dir, dir, leaf.Value)
			}
		})
	case slices.Contains([]string{"npm", "pnpm", "yarn", "run-s", "run-p", "npm-run-all"}, name):
		for _, script := range operands {
			c.npmScript(path.Join(dir, valueOf(args, "--prefix", "-C", "--cwd", "--dir")), script)
		}
	case strings.HasSuffix(name, "sh") && inline >= 0 && inline+1 < len(args):
		c.line(dir, home, args[inline+1])
	case name == "go" && len(operands) > 1 && operands[0] == "run":
		target := path.Join(dir, operands[1])
		for _, file := range append(slices.Clip(c.under(target)), target) {
			if path.Ext(file) == ".go" && c.has(file) && (file == target || path.Dir(file) == target) {
				c.onProgram(dir, file, false)
			}
		}
	case (name == "." || name == "source") && len(operands) > 0 && !strings.Contains(operands[0], "$") && !c.has(path.Join(dir, operands[0])):
		c.files[path.Join(dir, operands[0])] = layout.Guess{Role: layout.Script, Reason: "a check would run it"}
	case strings.HasPrefix(name, "python") && valueOf(args, "-m") != "":
		c.onProgram(dir, c.module(path.Join(dir, strings.ReplaceAll(valueOf(args, "-m"), ".", "/"))), false)
	case interpreter.MatchString(name) && len(operands) > 0:
		c.onProgram(dir, c.locate(dir, home, operands[0]), strings.HasSuffix(name, "sh") || name == "." || name == "source")
	case strings.Contains(words[0], "/"):
		c.onProgram(dir, c.locate(dir, home, words[0]), false)
	case name == "diff" || name == "cmp" || name == "comm":
		for _, operand := range operands {
			if file := c.locate(dir, home, operand); file != "" && expectedName.MatchString(file) {
				c.files[file] = layout.Guess{Role: layout.Data, Reason: "a check compares output with it"}
			}
		}
	}
}

var expectedName = lazyregexp.New(`(?i)expect|want|golden|answer|baseline|\.(out|txt)$`)

func withoutFlags(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// valueOf returns the value of the first of the flags that is given, or "".
func valueOf(args []string, flags ...string) string {
	for i, arg := range args {
		if flag, value, joined := strings.Cut(arg, "="); slices.Contains(flags, flag) && joined {
			return value
		} else if slices.Contains(flags, flag) && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

// locate finds the file that a word names. A word that starts with an
// expansion most often starts from the script's own folder, or from the top.
func (c *callGraph) locate(dir, home, word string) string {
	roots := []string{dir}
	if cut := strings.LastIndex(word, "$"); cut >= 0 {
		word, roots = word[cut+1:], []string{home, dir, "."}
	}
	for _, root := range roots {
		if file := path.Join(root, word); c.has(file) {
			return file
		}
	}
	return ""
}

func (c *callGraph) npmScript(dir, pattern string) {
	manifest := path.Join(dir, "package.json")
	for _, script := range outline.Parse(manifest, c.read(manifest)).Get("scripts").Items() {
		name := strings.Join(script.Name, "")
		if matches, _ := path.Match(pattern, name); matches || name == "pre"+pattern || name == "post"+pattern {
			if c.scripts[dir] == nil {
				c.scripts[dir] = map[string]bool{}
			}
			c.scripts[dir][name] = true
			c.line(dir, dir, script.Value)
		}
	}
}
