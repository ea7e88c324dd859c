package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/report"
)

func init() {
	register(setUp, (*app).initCommand, (*app).doctorCommand)
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a truegreen.json from what is detected",
		Args:  cobra.NoArgs,
		RunE: inProject(func(ctx context.Context, project loop.Project, _ []string) error {
			path, layers, err := project.Init(ctx)
			if err != nil {
				return err
			}
			return a.print(map[string]any{"file": path, "layers": layers}, func(t report.Terminal) {
				if len(layers) > 0 {
					t.Say("Wrote %s with the layers: %s. Next, run `truegreen gate`.", path, strings.Join(layers, ", "))
					return
				}
				t.Say("Wrote %s. No test suite was found, so add a layer, such as:", path)
				t.Say(`  "layers": [{ "name": "ci", "checks": [{ "run": "make test" }] }]`)
			})
		}),
	}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what is missing and how to get it, and list what is protected",
		Args:  cobra.NoArgs,
		RunE: inProject(func(ctx context.Context, project loop.Project, _ []string) error {
			diagnosis, err := project.Doctor(ctx)
			if err == nil {
				err = a.print(diagnosis, func(t report.Terminal) { t.Diagnosis(diagnosis) })
			}
			if err == nil && !diagnosis.Healthy() {
				return exitStatus(1)
			}
			return err
		}),
	}
}
