package suite

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	shell "mvdan.cc/sh/v3/syntax"
)

// maxArgument bounds one argument or list of arguments. Linux refuses an argument of 128 KiB.
const maxArgument = 60 << 10

// commandLine is one call of a program, with the variables that are set for it.
type commandLine struct {
	env, argv []string
}

// parseCommandLine reads a shell line that only calls one program with literal
// words. A runner can add to such a line; any other is left to the shell.
func parseCommandLine(line string) (commandLine, bool) {
	script, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(script.Stmts) != 1 {
		return commandLine{}, false
	}
	statement := script.Stmts[0]
	call, ok := statement.Cmd.(*shell.CallExpr)
	if !ok || len(call.Args) == 0 || statement.Negated || statement.Background || len(statement.Redirs) > 0 || !onlyLiterals(call) {
		return commandLine{}, false
	}
	var parsed commandLine
	for _, assign := range call.Assigns {
		value, err := expand.Literal(&expand.Config{}, assign.Value)
		if err != nil {
			return commandLine{}, false
		}
		parsed.env = append(parsed.env, assign.Name.Value+"="+value)
	}
	parsed.argv, err = expand.Fields(&expand.Config{}, call.Args...)
	return parsed, err == nil && len(parsed.argv) > 0
}

func onlyLiterals(call *shell.CallExpr) bool {
	literal := true
	shell.Walk(call, func(node shell.Node) bool {
		switch node := node.(type) {
		case *shell.DblQuoted:
			for _, part := range node.Parts {
				_, text := part.(*shell.Lit)
				literal = literal && text
			}
			return false
		case *shell.Lit:
			// A pattern in a flag, as in -Dtest=Cart*, matches no file, so the shell leaves it alone.
			literal = literal && !strings.ContainsAny(node.Value, "{~") && (strings.HasPrefix(node.Value, "-") || !strings.ContainsAny(node.Value, "*?["))
		case nil, *shell.CallExpr, *shell.Assign, *shell.Word, *shell.SglQuoted:
		default:
			literal = false
		}
		return literal
	})
	return literal
}

// variable returns what a job will see in a variable, given the job's own entries.
func (s Site) variable(name string, own ...string) string {
	for _, entry := range slices.Backward(own) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	if value, ok := s.Env[name]; ok {
		return value
	}
	return os.Getenv(name)
}

// findProgram returns the absolute path of a program as a job would find it, or "".
func (s Site) findProgram(name string, own ...string) string {
	folders := filepath.SplitList(s.variable("PATH", own...))
	if strings.Contains(name, "/") {
		folders, name = []string{filepath.Dir(name)}, filepath.Base(name)
	}
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(s.folder(), cmp.Or(folder, "."))
		}
		program := filepath.Join(folder, name)
		if info, err := os.Stat(program); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return program
		}
	}
	return ""
}

// interpose puts a script first on PATH under a program's name, so that a
// wrapper such as make calls the script. The script finds the program in $real.
// It returns the job's PATH entry.
func (s Site) interpose(scratch, name, program, script string) (string, error) {
	folder := filepath.Join(scratch, "bin")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	// The script takes itself off PATH, so that the tests and version managers find the real program.
	header := "#!/bin/sh\nreal=" + Quote(program) + "\nown=" + Quote(folder+":") + `
case $PATH in *"$own"*) PATH=${PATH%%"$own"*}${PATH#*"$own"} ;; esac
`
	err := os.WriteFile(filepath.Join(folder, name), []byte(header+script), 0o700)
	return "PATH=" + folder + string(filepath.ListSeparator) + s.variable("PATH"), err
}

// valuesAfter lists the words that follow any of the flags.
func valuesAfter(words []string, flags ...string) []string {
	var values []string
	for i := 1; i < len(words); i++ {
		if slices.Contains(flags, words[i-1]) {
			values = append(values, words[i])
		}
	}
	return values
}

// withoutFlags drops the flags that take a value, given either as one word with = or as two.
func withoutFlags(args []string, flags ...string) []string {
	var kept []string
	for i := 0; i < len(args); i++ {
		if name, _, joined := strings.Cut(args[i], "="); !slices.Contains(flags, name) {
			kept = append(kept, args[i])
		} else if !joined {
			i++
		}
	}
	return kept
}
