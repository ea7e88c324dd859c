package main

import (
	"context"

	"github.com/spf13/cobra"

	"truegreen/loop"
	"truegreen/loop/config"
	"truegreen/loop/report"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

func init() {
	register(setUp, (*app).checkCommand, (*app).schemaCommand)
}

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Validate scenarios and truegreen.json",
		RunE: inProject(func(ctx context.Context, project loop.Project, paths []string) error {
			validation, err := project.Validate(ctx, paths)
			if err == nil {
				err = a.print(validation.Problems, func(t report.Terminal) { t.Validation(validation) })
			}
			if err == nil && validation.Count(jsondoc.SeverityError) > 0 {
				return exitStatus(1)
			}
			return err
		}),
	}
}

func (a *app) schemaCommand() *cobra.Command {
	schemas := map[string]func() []byte{"scenario": scenarios.Schema, "config": config.Schema}
	return &cobra.Command{
		Use:       "schema scenario|config",
		Short:     "Print the JSON Schema of scenarios or of truegreen.json",
		ValidArgs: []string{"scenario", "config"},
		Args:      cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			schema := schemas[first(args)]
			if schema == nil || len(args) > 1 {
				return loop.Usagef("name one schema: scenario or config")
			}
			_, err := a.stdout.Write(schema())
			return err
		},
	}
}
