package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// exports are the views of a run that a CI system was promised.
type exports struct {
	junit, sarif, timings string
	github                bool
}

// exporting gives a command that ends in a run the flags for those views.
func (a *app) exporting(cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&a.exports.junit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&a.exports.sarif, "sarif", "", "write SARIF 2.1.0 to this `file`")
	flags.StringVar(&a.exports.timings, "save-timings", "", "write the timings that balance shards to this `file`")
	flags.BoolVar(&a.exports.github, "github", false, "print GitHub annotations, and add to the step summary")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := cmd.ValidateFlagGroups(); err != nil { // Cobra does this later, when folders would have been made.
			return loop.Usagef("%w", err)
		}
		if a.detach && a.exports != (exports{}) {
			return loop.Usagef("--detach returns before there is a result to write; give --junit, --sarif, --github or --save-timings to `truegreen watch` instead")
		}
		for _, flag := range []string{"junit", "sarif", "save-timings"} {
			if file, _ := flags.GetString(flag); file != "" {
				if err := loop.CanWrite("--"+flag, file); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return cmd
}

// export writes the views of a run that were asked for. It tries each, whatever becomes of the others.
func (a *app) export(run journal.Run) error {
	asked := a.exports
	if run.Running && asked != (exports{}) {
		return loop.Usagef("run %s has no result yet; `truegreen watch` takes the same flags, and waits for it", run.ID)
	}
	var problems []error
	if asked.junit != "" {
		problems = append(problems, loop.WriteOutput(asked.junit, report.JUnit(run)))
	}
	if asked.sarif != "" {
		problems = append(problems, loop.WriteOutput(asked.sarif, report.SARIF(run, version)))
	}
	if asked.github {
		problems = append(problems, a.tellGitHub(run))
	}
	if asked.timings != "" {
		content, err := loop.Timings(run)
		if err == nil {
			err = loop.WriteOutput(asked.timings, content)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func (a *app) tellGitHub(run journal.Run) error {
	out := a.stdout
	if a.json { // The runner reads both.
		out = a.stderr
	}
	_, _ = out.Write(report.Annotations(run))
	summary := os.Getenv("GITHUB_STEP_SUMMARY")
	if summary == "" {
		return nil
	}
	file, err := os.OpenFile(summary, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.Write(report.StepSummary(run))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot add to the step summary: %w; check GITHUB_STEP_SUMMARY", err)
	}
	return nil
}

// conclude exports a run and prints it. A view that cannot be written turns a success into an error, and hides no failure.
func (a *app) conclude(run journal.Run, code int, draw func(report.Terminal)) error {
	problem := a.export(run)
	if errors.As(problem, new(loop.UsageError)) {
		return problem
	}
	if err := a.print(report.DocumentOf(run), draw); err != nil {
		return err
	}
	if problem != nil {
		report.NewTerminal(a.stderr).Say("truegreen: %v", problem)
	}
	if problem != nil && code == 0 {
		code = result.OutcomeError.ExitCode()
	}
	return exitStatus(code)
}
