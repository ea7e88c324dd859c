package agent

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"truegreen/loop/internal/agent/transcript"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
)

// stderrMark starts a line of the log that came from stderr.
const stderrMark = "stderr: "

// hearing is what a program printed, and how it ended.
type hearing struct {
	transcript.Transcript
	stdout, stderr *tail
	// code is 0 for a program that was stopped.
	code int
}

// listen runs the program, and stops it early if it retries in vain or stays after it has finished.
func (p program) listen(ctx context.Context, command proc.Command, turn Turn) (*hearing, error) {
	heard := &hearing{stdout: newTail(turn.Brief), stderr: newTail(turn.Brief)}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var mu sync.Mutex // Guards heard, the log and lingering.
	var lingering *time.Timer
	into := func(kept *tail, mark string, read func(*transcript.Transcript, string)) io.WriteCloser {
		return proc.Lines(func(line []byte) {
			mu.Lock()
			defer mu.Unlock()
			kept.add(line)
			turn.logf("%s%s", mark, line)
			if read == nil || heard.Failure.Hopeless { // What it says on being stopped would hide the cause.
				return
			}
			doing := heard.Doing
			if read(&heard.Transcript, string(line)); heard.Doing != doing {
				turn.Progress(clip(strings.Join(strings.Fields(secret.Mask(heard.Doing)), " "), maxProgressBytes))
			}
			switch {
			case heard.Failure.Hopeless:
				stop()
			case heard.Finished && lingering == nil:
				lingering = time.AfterFunc(p.linger, stop)
			case !heard.Finished && lingering != nil:
				lingering.Stop()
				lingering = nil
			}
		})
	}
	stdout, stderr := into(heard.stdout, "", p.format.Stdout), into(heard.stderr, stderrMark, p.format.Stderr)
	command.Output, command.Stderr = stdout, stderr
	exit, err := proc.Run(running, command)
	stopped := exit.TimedOut || errors.Is(err, context.Canceled)
	_, _ = stdout.Close(), stderr.Close() // They only deliver a last line.
	if lingering != nil {
		lingering.Stop()
	}
	switch {
	case stopped:
		turn.logf("The agent was stopped.")
		return heard, nil
	case err == nil && exit.Code != 0:
		turn.logf("The agent exited with code %d.", exit.Code)
		if heard.code = exit.Code; p.format.Exit != nil {
			p.format.Exit(&heard.Transcript, exit.Code)
		}
	}
	return heard, err
}
