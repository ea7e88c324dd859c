// Package shell reads the commands in shell scripts and makefiles. It runs nothing.
package shell

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"

	"mvdan.cc/sh/v3/syntax"
)

// maxBytes is the size of the largest script that is read.
const maxBytes = 256 << 10

// maxBrackets bounds how deep a script can nest, since the parser recurses.
const maxBrackets = 20000

// maxValue bounds what variables expand to, which can double at each step.
const maxValue = 4096

// Call is one simple command.
type Call struct {
	// Words are the command and its arguments. An expansion is spelled "$",
	// unless it is a variable that the script set to plain text.
	Words []string
	// Env holds the assignments before the command, as NAME=value.
	Env []string
	// Ignored is true if the script succeeds although this command fails.
	Ignored bool
	// Unreached is true after an unconditional exit.
	Unreached  bool
	Start, End int
}

// Calls lists the commands of a script in order, and reports whether it could be parsed.
func Calls(script string) ([]Call, bool) {
	if len(script) > maxBytes || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return nil, false
	}
	if rest, marked := strings.CutPrefix(script, "\ufeff"); marked {
		script = "   " + rest // Offsets stay as they are.
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	r := &reader{script: script, variables: map[string]string{}}
	r.keepsStatus = strings.Contains(script, "$?") || strings.Contains(script, "PIPESTATUS")
	if first, _, _ := strings.Cut(strings.TrimLeft(script, " "), "\n"); strings.HasPrefix(first, "#!") {
		r.setOptions(strings.Fields(first))
	}
	r.statements(file.Stmts, false)
	return r.calls, true
}

type reader struct {
	script    string
	calls     []Call
	variables map[string]string
	// strict and pipefail follow `set`. KeepsStatus is true if the script handles exit codes itself.
	strict, pipefail, keepsStatus, exited bool
}

func (r *reader) statements(list []*syntax.Stmt, ignored bool) {
	for i, statement := range list {
		r.statement(statement, ignored || i < len(list)-1 && !r.strict && !r.keepsStatus)
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" {
			r.exited = true
		}
	}
}

var passesFailureOn = lazyregexp.New(`(?m)exit( [^0]|\s*[;})]|$)|false|return [^0]|\w=|die|fail`)

func (r *reader) statement(statement *syntax.Stmt, ignored bool) {
	ignored = ignored || statement.Background || statement.Negated
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		lost := command.Op == syntax.OrStmt && !passesFailureOn.MatchString(r.source(command.Y)) ||
			(command.Op == syntax.Pipe || command.Op == syntax.PipeAll) && !r.pipefail && !r.keepsStatus
		r.statement(command.X, lost || ignored && (command.Op != syntax.OrStmt))
		r.statement(command.Y, ignored)
	case *syntax.CallExpr:
		r.call(command, ignored)
	default:
		syntax.Walk(command, func(node syntax.Node) bool {
			if assign, ok := node.(*syntax.Assign); ok {
				r.call(&syntax.CallExpr{Assigns: []*syntax.Assign{assign}}, false)
			}
			inner, ok := node.(*syntax.Stmt)
			if ok {
				r.statement(inner, ignored)
			}
			return !ok
		})
	}
}

// source returns the start of a statement's text.
func (r *reader) source(statement *syntax.Stmt) string {
	const enough = 1000
	start := min(int(statement.Pos().Offset()), len(r.script))
	return r.script[start:max(start, min(int(statement.End().Offset()), start+enough, len(r.script)))]
}

func (r *reader) call(command *syntax.CallExpr, ignored bool) {
	call := Call{Ignored: ignored, Unreached: r.exited, Start: int(command.Pos().Offset()), End: int(command.End().Offset())}
	for _, assign := range command.Assigns {
		if assign.Name != nil && assign.Value != nil {
			r.variables[assign.Name.Value] = r.word(assign.Value.Parts)
			call.Env = append(call.Env, assign.Name.Value+"="+r.variables[assign.Name.Value])
		}
	}
	for _, arg := range command.Args {
		call.Words = append(call.Words, r.word(arg.Parts))
	}
	if len(call.Words) > 1 && call.Words[0] == "set" {
		r.setOptions(call.Words[1:])
	}
	r.calls = append(r.calls, call)
}

var shortOptions = lazyregexp.New(`^[-+][a-zA-Z]+$`)

// setOptions follows the arguments of `set`, or those of the shell itself.
func (r *reader) setOptions(args []string) {
	for i, arg := range args {
		if arg == "--" {
			return
		}
		if !shortOptions.MatchString(arg) {
			continue
		}
		on, named := arg[0] == '-', ""
		if strings.Contains(arg, "o") && i+1 < len(args) {
			named = args[i+1]
		}
		if strings.Contains(arg, "e") || named == "errexit" {
			r.strict = on
		}
		if named == "pipefail" {
			r.pipefail = on
		}
	}
}

func (r *reader) word(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.word(part.Parts))
		case *syntax.ParamExp:
			if part.Param != nil && r.variables[part.Param.Value] != "" && text.Len()+len(r.variables[part.Param.Value]) < maxValue {
				text.WriteString(r.variables[part.Param.Value])
			} else {
				text.WriteByte('$')
			}
		case *syntax.CmdSubst:
			for _, statement := range part.Stmts {
				r.statement(statement, false)
			}
			text.WriteByte('$')
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

// Program returns a command's words without those that only launch it, such as `env` or `uv run`.
func Program(words []string) []string {
	for len(words) > 1 {
		switch name := path.Base(words[0]); {
		case slices.Contains([]string{"uv", "poetry", "pdm", "pipenv", "hatch"}, name) && words[1] == "run",
			slices.Contains([]string{"npm", "pnpm", "yarn"}, name) && words[1] == "exec", name == "timeout":
			words = words[2:]
		case slices.Contains([]string{"env", "exec", "time", "nice", "command", "npx", "bunx", "cross-env", "xvfb-run"}, name),
			strings.Contains(words[0], "="), strings.HasPrefix(words[0], "-"):
			words = words[1:]
		default:
			return words
		}
	}
	return words
}
