package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/shell"
)

var (
	checkerName = lazyregexp.New(`(?i)(^|[/_.-])(run_?tests?|manage|tests?|check\w*|verify|validate|lint|eval\w*|scor(e|er|ing)|grader?|judge|smoke|e2e|ci|gate|bench\w*)([/_.-]|$)`)
	toolFolder  = lazyregexp.New(`(^|/)(scripts?|tools?|hack|\.?ci|\.github|tasks)/`)
)

// program protects a file that is run, unless it is plainly the thing under test.
func (c *callGraph) program(dir, file string, byShell bool) {
	if c.knows(file) || file == "" {
		return
	}
	content := c.read(file)
	isShell := byShell || isShellScript(file, content)
	named := checkerName.MatchString(file) || toolFolder.MatchString(file) || layout.Of(file).Role != layout.Product
	if named || isShell && c.isChecker(dir, file, content) {
		c.checker(dir, file, isShell)
	}
}

// checker protects a program that judges, and what it runs or loads in turn.
func (c *callGraph) checker(dir, file string, isShell bool) {
	if !isShell {
		if !isSource(file) || !c.usedByProduct(file) {
			c.files[file] = layout.Guess{Role: layout.Helper, Reason: "a check runs it"}
			c.loadedBy(file)
		}
		return
	}
	c.files[file] = layout.Guess{Role: layout.Script, Reason: "a check runs it"}
	c.lineWith(c.program, dir, path.Dir(file), string(c.read(file)))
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
