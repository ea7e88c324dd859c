package main

import (
	"embed"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"truegreen/loop"
	"truegreen/loop/journal"
)

// Cobra's own scripts eval the command line, which would run a completed test name such as "adds (two) numbers".
//
//go:embed shells
var shellScripts embed.FS

func init() {
	register(setUp, (*app).completionCommand)
}

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print the script that completes commands, layers, cases and runs in your shell",
		RunE: func(_ *cobra.Command, args []string) error {
			script, err := shellScripts.ReadFile("shells/truegreen." + first(args))
			if err != nil || len(args) > 1 {
				return loop.Usagef("name one shell: bash, zsh or fish")
			}
			if a.json {
				return a.printJSON(map[string]string{"shell": args[0], "script": string(script)})
			}
			_, err = a.stdout.Write(script)
			return err
		},
	}
}

// addCompletion has every command complete its operands by their names in its usage line, and its flags by theirs.
func addCompletion(root *cobra.Command) {
	check := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd { // The word to complete may be empty.
			return nil
		}
		return check(cmd, args)
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	eachCommand(root, func(cmd *cobra.Command) {
		cmd.ValidArgs, cmd.ValidArgsFunction = nil, completeOperand
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if complete := flagCompletion(flag.Name); complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // The flag exists, and is visited once.
			}
		})
	})
}

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		eachCommand(child, visit)
	}
}

// commandName is a command's path without the program: "loops run".
func commandName(cmd *cobra.Command) string {
	_, name, _ := strings.Cut(cmd.CommandPath(), " ")
	return name
}

// operandOf returns what a usage line calls the operand, such as LAYER, and whether there may be several.
func operandOf(cmd *cobra.Command) (name string, repeats bool) {
	_, name, _ = strings.Cut(cmd.Use, " ")
	return strings.CutSuffix(strings.Trim(name, "[]"), "...")
}

func completeOperand(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	operand, repeats := operandOf(cmd)
	before := 0 // A resumed run's id takes the place of a layer, and follows the name of a loop.
	if operand == "NAME" {
		before = 1
	}
	complete := operandCompletion(commandName(cmd), operand)
	if cmd.Flags().Changed("resume") && len(args) == before {
		complete = offering(runsThat(journal.Run.Resumable))
	} else if complete == nil || len(args) > 0 && !repeats {
		complete = cobra.NoFileCompletions
	}
	return complete(cmd, args, typed)
}

// operandCompletion is nil for free text.
func operandCompletion(command, operand string) cobra.CompletionFunc {
	switch {
	case strings.Contains(operand, "|"):
		return oneOf(strings.Split(operand, "|")...)
	case command == "schedule remove":
		return offering(scheduledLoops)
	case operand == "NAME":
		return offering(loopsFor(command))
	case operand == "ID":
		return offering(runsFor(command))
	}
	return map[string]cobra.CompletionFunc{
		"LAYER": offering(layerNames), "CASE": offering(caseIDs), "FINDING": offering(findingIDs), "REF": offering(refNames), "PATH": anyFile,
	}[operand]
}

// flagCompletion is nil for a switch, a number or free text.
func flagCompletion(flag string) cobra.CompletionFunc {
	return map[string]cobra.CompletionFunc{
		"layer": offering(layerNames), "case": offering(caseIDs), "tag": offering(tagNames), "base": offering(refNames),
		"run": offering(runsThat(hasFindings)), "agent": agentNames, "file": anyFile, "scheduler": oneOf("cron", "systemd", "launchd"),
		"timings": anyFile, "save-timings": anyFile, "out": anyFile, "junit": anyFile, "sarif": anyFile,
	}[flag]
}
