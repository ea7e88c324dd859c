package loop

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/interp"
	shell "mvdan.cc/sh/v3/syntax"
)

// findProgram looks for a program as a shell in a folder would. An empty name is unknown, not missing.
func findProgram(dir, program string) error {
	if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	if _, err := exec.LookPath(program); err != nil && program != "" {
		return fmt.Errorf("%s was not found, or cannot be run; install it, or put it on PATH", program)
	}
	return nil
}

// firstProgram returns the program that a shell line starts with, or "" where only running it would tell.
func firstProgram(line string) string {
	parsed, err := shell.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(parsed.Stmts) == 0 {
		return ""
	}
	command := parsed.Stmts[0].Cmd
	for chain, ok := command.(*shell.BinaryCmd); ok; chain, ok = command.(*shell.BinaryCmd) {
		command = chain.X.Cmd
	}
	if call, ok := command.(*shell.CallExpr); ok && len(call.Args) > 0 && len(call.Assigns) == 0 && !interp.IsBuiltin(call.Args[0].Lit()) {
		return call.Args[0].Lit()
	}
	return ""
}
