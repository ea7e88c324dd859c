// Package proc runs other people's programs: within a time limit, away from
// the terminal, and so that nothing that they start outlives them.
package proc

import (
	"context"
	"errors"
	"io"
	"syscall"
	"time"
)

// Command describes a program to run.
type Command struct {
	// Argv[0] is looked up in the command's own PATH and Dir.
	Argv []string
	Dir  string
	// Env is added to this process's environment. Later entries win, and a bare "KEY" unsets.
	Env []string
	// Stdin is /dev/null when nil.
	Stdin io.Reader
	// Output receives stdout, and is never written to after Run returns.
	Output io.Writer
	// Stderr is merged into Output, in order, when nil.
	Stderr io.Writer
	// Timeout is unlimited when zero.
	Timeout time.Duration
}

// Exit says how a command ended.
type Exit struct {
	// Code is 128 plus the signal's number if a signal ended the command.
	Code int
	// TimedOut holds even if the command caught the signal and exited 0.
	TimedOut bool
}

// Shell returns the Argv that runs a line of shell.
func Shell(line string) []string {
	return []string{"/bin/sh", "-c", line}
}

// CannotStart reports whether an exit code is the shell's for a program that is not executable, or missing.
func CannotStart(code int) bool { return code == 126 || code == 127 }

// Run runs the command to its end, and then ends whatever it left running.
// The error is non-nil only if the program could not start, or ctx was
// cancelled. A deadline of ctx counts as a time limit.
func Run(ctx context.Context, c Command) (Exit, error) {
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	if ctx.Err() != nil {
		return interrupted(ctx, signalled(syscall.SIGTERM))
	}
	j, err := newJob(c)
	if err != nil {
		return Exit{}, err
	}
	end, err := launch(ctx, j, c)
	switch {
	case err != nil:
		return Exit{}, err
	case end.Stopped && ctx.Err() != nil:
		return interrupted(ctx, end.Code)
	case end.Stopped && end.Code == 0:
		// A signal to the supervisor cut the command short, so this is no success.
		return Exit{Code: signalled(syscall.SIGTERM)}, nil
	}
	return Exit{Code: end.Code}, nil
}

func interrupted(ctx context.Context, code int) (Exit, error) {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Exit{Code: code, TimedOut: true}, nil
	}
	return Exit{Code: code}, context.Canceled
}

func signalled(signal syscall.Signal) int {
	return 128 + int(signal)
}
