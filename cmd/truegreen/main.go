// Command truegreen is Truegreen's command line and language server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"truegreen/loop"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// version is set by the Makefile.
var version = "dev"

const exitUsage = 2

// exitStatus ends the program with a code, once all has been said.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	app := &app{stdout: os.Stdout, stderr: os.Stderr, args: os.Args[1:], tellID: journal.Detached()}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed pipe, as after `| head`, must not end a run before its journal is whole.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	root := app.root()
	root.SetArgs(app.args)
	code := app.exitCode(root.ExecuteContext(ctx))
	stop()
	os.Exit(code)
}

// failure is what --json prints when no run could start.
type failure struct {
	Error   string             `json:"error"`
	Code    string             `json:"code"`
	Outcome result.Outcome     `json:"outcome,omitempty"`
	Reason  string             `json:"reason,omitempty"`
	Agents  []loop.AgentChoice `json:"agents,omitempty"`
}

// exitCode reports an error, and maps it to the program's exit code.
func (a *app) exitCode(err error) int {
	var status exitStatus
	if err == nil || errors.As(err, &status) {
		return int(status)
	}
	said := failure{Error: err.Error(), Code: "error", Outcome: result.OutcomeError, Reason: err.Error()}
	code := said.Outcome.ExitCode()
	switch unnamed, unfit := new(loop.NoAgentError), new(loop.NoWriterError); {
	case errors.Is(err, context.Canceled):
		said.Code, said.Outcome, code = "cancelled", result.OutcomeCancelled, result.OutcomeCancelled.ExitCode()
	case errors.As(err, &unnamed):
		said, code = failure{Error: said.Error, Code: "no-agent", Agents: unnamed.Choices}, exitUsage
	case errors.As(err, &unfit):
		said, code = failure{Error: said.Error, Code: "usage", Agents: unfit.Choices}, exitUsage
	case errors.As(err, new(loop.UsageError)) || !a.parsed:
		said, code = failure{Error: said.Error, Code: "usage"}, exitUsage
	}
	_, _ = fmt.Fprintln(a.stderr, report.Inert("truegreen: "+err.Error()))
	if !a.parsed {
		_, _ = fmt.Fprintln(a.stderr, "Run `truegreen --help` for usage.")
	}
	if a.json || !a.parsed && slices.Contains(a.args, "--json") {
		_ = a.printJSON(said)
	}
	return code
}
