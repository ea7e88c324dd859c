package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
)

// Delegate has the project's own runner play the scenario, and returns both ends of what it printed.
func Delegate(ctx context.Context, target config.Target, setting Setting) (answer Answer, output string, err error) {
	if target.Runner == nil {
		return Answer{}, "", outagef(`this target has no "runner"`)
	}
	var printed proc.Ends
	limit := target.Runner.Timeout.Or(config.DefaultRunnerTimeout)
	exit, err := proc.Run(ctx, proc.Command{
		Argv: proc.Shell(withScenario(target.Runner.Run)), Dir: setting.Dir, Env: setting.environment(),
		Output: io.MultiWriter(&printed, cmp.Or(setting.Log, io.Discard)), Timeout: limit,
	})
	output = secret.Clean(printed.String())
	switch {
	case errors.Is(err, context.Canceled):
		return Answer{}, output, err
	case err != nil:
		return Answer{}, output, &Outage{err}
	case exit.TimedOut && ctx.Err() != nil:
		return Answer{Detail: "the runner was stopped at the check's time limit"}, output, nil
	case exit.TimedOut:
		return Answer{Detail: fmt.Sprintf("the runner was stopped at its time limit of %s", limit)}, output, nil
	case proc.CannotStart(exit.Code):
		return Answer{}, output, outagef("the runner could not start (%s). Install it, or correct \"run\"", excerpt(output))
	}
	return Answer{OK: exit.Code == 0, Detail: fmt.Sprintf("the runner exited with code %d", exit.Code)}, output, nil
}

var runnerToken = regexp.MustCompile(`\$?\{(?:name|file|kind)\}|\\[^']|['"]|\\'`)

// withScenario turns {name}, {file} and {kind} into their variables, quoted to suit the place where each stands.
// The shell never parses a variable's value, so no file name can become a command.
func withScenario(command string) string {
	quote := ""
	return runnerToken.ReplaceAllStringFunc(command, func(token string) string {
		switch {
		case token[0] == '{':
			variable := "${TRUEGREEN_SCENARIO_" + strings.ToUpper(strings.Trim(token, "{}")) + "}"
			if quote == `"` {
				return variable
			}
			return quote + `"` + variable + `"` + quote
		case token == quote, token == `\'` && quote == "'":
			quote = ""
		case quote == "" && (token == `"` || token == "'"):
			quote = token
		}
		return token
	})
}
