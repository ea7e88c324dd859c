package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"truegreen/loop"
	"truegreen/loop/report"
)

// app is what every command shares.
type app struct {
	stdout, stderr io.Writer
	args           []string
	json, detach   bool
	exports        exports
	// parsed is true once the command line is known to be well formed.
	parsed bool
	// tellID is nil unless this process is the detached half of a --detach.
	tellID func(id string)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "truegreen",
		Short:         "Run the tests yourself, and see which fixes are verified, not claimed",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			a.parsed = true
			return refuseEmpty(cmd, args)
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON value on stdout, and progress on stderr")
	for _, title := range []group{setUp, running, unattended, followUp} {
		root.AddGroup(&cobra.Group{ID: string(title), Title: string(title)})
		for _, build := range commands[title] {
			command := build(a)
			command.GroupID = string(title)
			root.AddCommand(command)
		}
	}
	addCompletion(root)
	addExamples(root)
	return root
}

// group is a heading in the list of commands.
type group string

const (
	setUp      group = "Set up:"
	running    group = "Run:"
	unattended group = "Leave running:"
	followUp   group = "Follow up:"
)

var commands = map[group][]func(*app) *cobra.Command{}

// register adds commands to the program. Each file calls it for its own, from init.
func register(under group, builders ...func(*app) *cobra.Command) {
	commands[under] = append(commands[under], builders...)
}

// refuseEmpty keeps an unset shell variable from quietly selecting a default.
func refuseEmpty(cmd *cobra.Command, args []string) (err error) {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if slices.ContainsFunc(args, blank) {
		err = loop.Usagef("%s was given an empty argument; give a value, or leave it out", cmd.Name())
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if len(values) == 0 || slices.ContainsFunc(values, blank) {
			err = loop.Usagef("--%s is empty; give a value, or leave the flag out", flag.Name)
		}
	})
	return err
}

// inProject makes a command's body of a function that needs the current project.
func inProject(do func(ctx context.Context, project loop.Project, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		project, err := loop.Open(cmd.Context(), ".")
		if err != nil {
			return err
		}
		return do(cmd.Context(), project, args)
	}
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// print writes a value as JSON under --json, and otherwise has it drawn.
func (a *app) print(value any, draw func(report.Terminal)) error {
	if a.json {
		return a.printJSON(value)
	}
	draw(report.NewTerminal(a.stdout))
	return nil
}

func (a *app) printJSON(value any) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	content := out.Bytes()
	if report.UnderActions() { // This can only be in a string, where the escape means the same.
		content = bytes.ReplaceAll(content, []byte("##["), []byte(`##\u005b`))
	}
	_, err := a.stdout.Write(content)
	return err
}
