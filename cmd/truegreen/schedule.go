package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/report"
)

func init() {
	register(unattended, (*app).scheduleCommand)
}

func (a *app) scheduleCommand() *cobra.Command {
	cmd := a.scheduleListCommand()
	cmd.Use, cmd.Short = "schedule", "List, install or remove loops in the system's scheduler"
	cmd.AddCommand(a.scheduleInstallCommand(), a.scheduleListCommand(), a.scheduleRemoveCommand())
	return cmd
}

func (a *app) scheduleListCommand() *cobra.Command {
	var everyProject bool
	cmd := &cobra.Command{
		Use: "list", Short: "List this project's scheduled loops, and what would keep them from running", Args: cobra.NoArgs,
		RunE: inProject(func(ctx context.Context, project loop.Project, _ []string) error {
			schedules, damaged, err := project.Schedules(ctx, everyProject)
			if err != nil {
				return err
			}
			for _, damage := range damaged {
				report.NewTerminal(a.stderr).Say("truegreen: %v", damage)
			}
			return a.print(schedules, func(t report.Terminal) { t.Schedules(schedules) })
		}),
	}
	cmd.Flags().BoolVar(&everyProject, "all", false, "list those of every project")
	return cmd
}

func (a *app) scheduleInstallCommand() *cobra.Command {
	var request loop.ScheduleRequest
	cmd := &cobra.Command{
		Use: "install [NAME]", Aliases: []string{"add"}, Short: "Schedule a loop, or every loop that has a schedule", Args: cobra.MaximumNArgs(1),
		RunE: inProject(func(ctx context.Context, project loop.Project, args []string) error {
			if request.Agent != "" && request.AgentCommand != "" {
				return errTwoAgents
			}
			request.Program, _ = ownPath()
			installed, err := project.InstallSchedules(ctx, first(args), request)
			if err != nil {
				return err
			}
			return a.print(installed, func(t report.Terminal) { t.Schedules(installed) })
		}),
	}
	flags := cmd.Flags()
	addAgentFlags(cmd, &request.Agent, &request.AgentCommand)
	flags.StringVar(&request.At, "at", "", "when to run, as a cron `line`; the default is the loop's \"schedule\"")
	flags.StringVar(&request.Scheduler, "scheduler", "", "cron, systemd or launchd; the default is the one that is found")
	flags.StringSliceVar(&request.Env, "env", nil, "also copy the variable of this `name`, into a file that only you can read")
	return cmd
}

func (a *app) scheduleRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Take a loop, or the entry with this id, out of the scheduler", Args: cobra.ExactArgs(1),
		RunE: inProject(func(ctx context.Context, project loop.Project, args []string) error {
			id, err := project.RemoveSchedule(ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(map[string]string{"removed": id}, func(t report.Terminal) { t.Say("Removed the schedule of %s.", args[0]) })
		}),
	}
}
