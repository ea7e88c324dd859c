package loop

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/internal/proc"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// runJobs runs the commands of a suite, or a plain command.
func runJobs(ctx context.Context, task checkTask, log io.Writer) (measured result.Check, err error) {
	if task.request.Scratch, err = os.MkdirTemp("", "truegreen-"); err != nil {
		return measured, err
	}
	defer os.RemoveAll(task.request.Scratch)
	jobs, err := planJobs(task.at, task.check, task.request)
	if err != nil {
		return result.Check{State: result.CouldNotRun, Reason: err.Error()}, nil
	}
	measured.State = result.Completed
	for _, job := range jobs {
		// The ports are filled in last, since a case's id may hold the command.
		if job.Argv, err = task.services.fill(job.Argv); err != nil {
			return result.Check{State: result.CouldNotRun, Reason: err.Error()}, nil
		}
		job.Env = slices.Concat(task.env, job.Env)
		if addPart(&measured, runJob(ctx, job, log, task.progress)); ctx.Err() != nil {
			break
		}
	}
	return measured, nil
}

func checkFolder(at place, check layers.Check) error {
	if info, err := os.Stat(at.Root + "/" + check.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("its folder %q does not exist; correct the check's \"dir\"", check.Dir)
	}
	return nil
}

func planJobs(at place, check layers.Check, request suite.Request) ([]suite.Job, error) {
	if at.workspace != nil && namesFolder(check.Run, at.Origin) {
		return nil, fmt.Errorf("its command names %s, so it would test your checkout and not the change; write a relative path in \"run\"", at.Origin)
	}
	return check.Runner.Jobs(check.Site(at.Checkout), request)
}

// namesFolder reports whether a line of shell holds an absolute path that leads to a folder or its files.
func namesFolder(line, folder string) bool {
	const edge = `\s"'=:;&|()<>`
	path, err := regexp.Compile(`(^|[` + edge + `])` + regexp.QuoteMeta(folder) + `($|[/` + edge + `])`)
	return err == nil && path.MatchString(strings.ReplaceAll(line, folder+"/.git/", ""))
}

func runJob(ctx context.Context, job suite.Job, log io.Writer, progress *progress) result.Check {
	command := suite.Quote(job.Argv...)
	_, _ = fmt.Fprintf(log, "$ %s\n", command)
	lines := proc.Lines(func(line []byte) {
		text, ended := job.Reader.Line(line)
		_, _ = log.Write(text)
		progress.count(ended)
	})
	exit, err := proc.Run(ctx, proc.Command{Argv: job.Argv, Dir: job.Dir, Env: job.Env, Output: lines})
	_ = lines.Close()
	if err != nil {
		return result.Check{State: result.CouldNotRun, Command: command, Reason: fmt.Sprintf("%v; `truegreen doctor` says what is missing", err)}
	}
	part := job.Reader.Finish(suite.Exit(exit))
	part.Command, part.ExitCode = command, exit.Code
	switch {
	case exit.TimedOut:
		part.State = result.TimedOut
	case part.State == result.Completed && exit.Code != 0 && !result.AnyRed(part.Cases) && len(part.Cases) > 0:
		part.State, part.Reason = result.Incomplete, fmt.Sprintf("it reported no failure, but exited with %d; see its log", exit.Code)
	}
	return part
}

// addPart adds one job's results to its check's. The first job that went wrong sets the state.
func addPart(check *result.Check, part result.Check) {
	check.Cases = append(check.Cases, part.Cases...)
	if check.Command != "" {
		check.Command += "; "
	}
	check.Command += part.Command
	if check.ExitCode == 0 {
		check.ExitCode = part.ExitCode
	}
	if check.State == result.Completed {
		check.State, check.Reason = part.State, part.Reason
	}
}
