package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// invocations returns the arguments of each call of truegreen in a shell script.
func invocations(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "example")
	if err != nil {
		t.Fatalf("%v in\n%s", err, script)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "truegreen" {
			args, err := expand.Fields(nil, call.Args[1:]...)
			if err != nil {
				t.Fatalf("%v in\n%s", err, script)
			}
			calls = append(calls, args)
		}
		return true
	})
	return calls
}

// parse reads a command line as the program would, and names the command.
func parse(args []string) (string, error) {
	root := new(app).root()
	eachCommand(root, func(cmd *cobra.Command) { cmd.RunE = func(*cobra.Command, []string) error { return nil } })
	eachCommand(root, func(cmd *cobra.Command) { cmd.SetFlagErrorFunc(nil) })
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	return commandName(cmd), err
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	eachCommand(new(app).root(), func(cmd *cobra.Command) {
		name, shown := commandName(cmd), false
		for _, args := range invocations(t, cmd.Example) {
			called, err := parse(args)
			if err != nil {
				t.Errorf("the example %q of %q does not parse: %v", args, name, err)
			}
			shown = shown || name == "" || called == name || strings.HasPrefix(called, name+" ")
			if operand, _ := operandOf(cmd); called == name && strings.Contains(operand, "|") {
				if given := args[len(strings.Fields(name))]; !slices.Contains(strings.Split(operand, "|"), given) {
					t.Errorf("the example %q gives %q, want %s", args, given, operand)
				}
			}
		}
		if !shown {
			t.Errorf("%q has no example of its own", cmd.CommandPath())
		}
	})
}

func TestEveryExampleIsShown(t *testing.T) {
	for name, example := range examples {
		cmd, _, err := new(app).root().Find(strings.Fields(name))
		if err != nil || commandName(cmd) != name || !slices.Equal(strings.Fields(cmd.Example), strings.Fields(example)) {
			t.Errorf("no command shows the examples of %q", name)
		}
	}
}

func TestAMistakenExampleIsCaught(t *testing.T) {
	for _, line := range []string{"gaet", "gate --fiel a.go", "gate a b", "gate --failed --case X", "fix --rounds many", "hooks run claude --nope"} {
		if _, err := parse(strings.Fields(line)); err == nil {
			t.Errorf("%q parses", line)
		}
	}
}
