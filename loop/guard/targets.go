package guard

import (
	"path"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
)

// scenarioRunner protects what a runner target calls, whatever its name, since its exit code is the verdict.
func (c *callGraph) scenarioRunner(dir, file string, byShell bool) {
	if !c.knows(file) && file != "" {
		c.checker(dir, file, byShell || isShellScript(file, c.read(file)))
	}
}

var standIn = lazyregexp.New(`(?i)(^|[/_.-])(mock|fake|stub)`)

// findSubjects lists the programs that command targets and services start. They are the product, whatever their folder
// suggests, unless they lie among the tests, stand in for something else, or also run the checks.
func (g *Guard) findSubjects() map[string]bool {
	subjects := map[string]bool{}
	c := g.newCallGraph()
	c.follow(g.rules.Subjects, func(dir, file string, byShell bool) {
		own, _ := g.fromProject(file)
		if file == "" || subjects[file] || layout.TestFolder(own) != "" || standIn.MatchString(own) {
			return
		}
		content := g.read(file)
		if byShell = byShell || isShellScript(file, content); byShell && runsChecks.Match(content) {
			return
		}
		subjects[file] = true
		if byShell {
			c.line(dir, path.Dir(file), string(content))
		}
	})
	return subjects
}
