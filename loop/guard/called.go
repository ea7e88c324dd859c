package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/guard/internal/shell"
	"truegreen/loop/internal/syntax"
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
	// onProgram is given each file that a command runs.
	onProgram func(dir, file string, byShell bool)
}

func (g *Guard) newCallGraph() *callGraph {
	return &callGraph{Guard: g, files: map[string]layout.Guess{}, scripts: map[string]map[string]bool{}, targets: map[string][]string{}, seen: map[Command]bool{}, linters: map[string]bool{}, madeTargets: map[string]bool{}}
}

func (c *callGraph) follow(commands []Command, onProgram func(dir, file string, byShell bool)) {
	defer func(outer func(string, string, bool)) { c.onProgram = outer }(c.onProgram)
	c.onProgram = onProgram
	for _, command := range commands {
		c.line(path.Clean(command.Dir), path.Clean(command.Dir), command.Line)
	}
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
		case len(words) == 2 && words[0] == "cd" && len(c.under(path.Join(dir, words[1]))) > 0:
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
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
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

var (
	checkerName = lazyregexp.New(`(?i)(^|[/_.-])(run_?tests?|manage|tests?|check\w*|verify|validate|lint|eval\w*|scor(e|er|ing)|grader?|judge|smoke|e2e|ci|gate|bench\w*)([/_.-]|$)`)
	toolFolder  = lazyregexp.New(`(^|/)(scripts?|tools?|hack|\.?ci|\.github|tasks)/`)
)

// program protects a file that is run, unless it is plainly the thing under test.
func (c *callGraph) program(dir, file string, byShell bool) {
	if _, known := c.files[file]; known || file == "" {
		return
	}
	content := c.read(file)
	isShell := byShell || isShellScript(file, content)
	if !checkerName.MatchString(file) && !toolFolder.MatchString(file) && layout.Of(file).Role == layout.Product && (!isShell || !c.isChecker(dir, file, content)) {
		return
	}
	c.checker(dir, file, isShell)
}

// checker protects a program that judges, and what it runs or loads in turn.
func (c *callGraph) checker(dir, file string, isShell bool) {
	if !isShell {
		if syntax.LanguageOf(file) == "" || !c.usedByProduct(file) {
			c.files[file] = layout.Guess{Role: layout.Helper, Reason: "a check runs it"}
			c.loadedBy(file)
		}
		return
	}
	c.files[file] = layout.Guess{Role: layout.Script, Reason: "a check runs it"}
	defer func(outer func(string, string, bool)) { c.onProgram = outer }(c.onProgram)
	c.onProgram = c.program
	c.line(dir, path.Dir(file), string(c.read(file)))
}

var runsChecks = lazyregexp.New(`(?m)^[^#\n]*\b(pytest|unittest|jest|vitest|mocha|(go|cargo|npm|yarn|pnpm|make) (run )?(test|vet|check)|mvn|gradlew?|--test|diff|cmp|assert\w*)\b`)

// isChecker judges a shell script with an ordinary name. It is the check if a
// command consists of it or it runs tests, and is under test if a checker only calls it.
func (c *callGraph) isChecker(dir, file string, content []byte) bool {
	return runsChecks.Match(content) || slices.ContainsFunc(c.rules.Commands, func(command Command) bool {
		calls, _ := shell.Calls(command.Line)
		return len(calls) == 1 && strings.Contains(command.Line, path.Base(file)) && path.Clean(command.Dir) == dir
	}) || libraryName.MatchString(file)
}

var libraryName = lazyregexp.New(`(^|/)(common|helpers?|env|setup)\.(ba)?sh$`)

func isShellScript(file string, content []byte) bool {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	return slices.Contains([]string{".sh", ".bash"}, path.Ext(file)) || bytes.HasPrefix(first, []byte("#!")) && shebang.Match(first)
}

var shebang = lazyregexp.New(`[/ ](ba|z|da|k)?sh\b`)

// loadedBy protects what a protected program imports from its own folder of tools.
func (c *callGraph) loadedBy(file string) {
	if language := syntax.LanguageOf(file); language != syntax.JS && language != syntax.Python {
		return
	}
	for _, written := range imports.Of(file, c.read(file)) {
		target := imports.Resolve(file, written)
		if !target.Exact {
			target.Path = path.Join(path.Dir(file), target.Path)
		}
		loaded := c.module(target.Path)
		if _, known := c.files[loaded]; !known && loaded != "" && (toolFolder.MatchString(loaded) || configName.MatchString(loaded)) && !c.usedOutside(loaded) {
			c.files[loaded] = layout.Guess{Role: c.files[file].Role, Reason: "loaded by " + file}
			c.loadedBy(loaded)
		}
	}
}

var configName = lazyregexp.New(`(?i)jest|vitest|mocha|babel|test|setup|scenario|assert|harness|\.(config|shared|base)\.`)

// usedOutside reports whether product code that no check runs imports a file.
func (c *callGraph) usedOutside(file string) bool {
	return slices.ContainsFunc(c.importersOf(file), func(importer string) bool {
		_, known := c.files[importer]
		return !known && layout.Of(importer).Role == layout.Product && !toolFolder.MatchString(importer)
	})
}

// module finds the file of a module that is named without its extension.
func (c *callGraph) module(name string) string {
	for _, ending := range []string{"", ".js", ".ts", ".cjs", ".mjs", ".jsx", ".tsx", ".json", ".py", "/index.js", "/index.ts", "/__init__.py"} {
		if c.has(name + ending) {
			return name + ending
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
