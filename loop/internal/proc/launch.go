package proc

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// drainLimit bounds the wait for output that a process beyond our reach holds open.
const drainLimit = 5 * time.Second

// launch hands the job to a new supervisor, and waits for both.
func launch(ctx context.Context, j job, c Command) (ending, error) {
	self, err := ownProgram()
	if err != nil {
		return ending{}, fmt.Errorf("cannot find this program, to supervise %s: %w", j.Argv[0], err)
	}
	var p pipes
	defer p.close()
	ordersIn, orders := p.open()
	reports, reportsOut := p.open()
	cmd := &exec.Cmd{
		Path:        self,
		Args:        []string{supervisorName},
		Dir:         "/",
		ExtraFiles:  []*os.File{ordersIn, reportsOut},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		WaitDelay:   drainLimit,
	}
	cmd.Stdout, cmd.Stderr = sinks(c)
	if c.Stdin != nil {
		cmd.Stdin = p.feed(c.Stdin)
	}
	if p.err == nil {
		p.err = supervisors.start(cmd)
	}
	if p.err != nil {
		return ending{}, fmt.Errorf("cannot start %s: %w", j.Argv[0], p.err)
	}
	_, _ = ordersIn.Close(), reportsOut.Close()
	// If this fails the supervisor is gone, which await reports.
	_ = gob.NewEncoder(orders).Encode(j)
	done := make(chan struct{})
	defer close(done)
	defer context.AfterFunc(ctx, func() {
		_ = orders.Close()
		insist(cmd.Process, done)
	})()
	end, err := await(j, reports, cmd.Process.Pid)
	_ = cmd.Wait() // The report has said all that matters.
	supervisors.forget(cmd.Process.Pid)
	return end, err
}

// insist wakes a supervisor that its command has stopped, and kills one that still does not finish.
func insist(supervisor *os.Process, done <-chan struct{}) {
	_ = supervisor.Signal(syscall.SIGCONT)
	select {
	case <-done:
	case <-time.After(grace + killLimit + drainLimit):
		_ = supervisor.Kill()
	}
}

func await(j job, reports io.Reader, supervisor int) (ending, error) {
	decoder := gob.NewDecoder(reports)
	var start beginning
	if err := decoder.Decode(&start); err != nil {
		supervisors.endOrphansOf(supervisor)
		return ending{}, fmt.Errorf("cannot start %s: its supervisor ended early (%w)", j.Argv[0], err)
	}
	switch start.Errno {
	case 0:
	case syscall.ENOENT:
		return ending{}, fmt.Errorf("cannot start %s, for want of the interpreter that it names: %w", j.Path, exec.ErrNotFound)
	default:
		return ending{}, fmt.Errorf("cannot start %s: %w", j.Path, start.Errno)
	}
	var end ending
	if decoder.Decode(&end) != nil {
		// The supervisor was killed.
		_ = syscall.Kill(-start.PID, syscall.SIGKILL)
		supervisors.endOrphansOf(supervisor)
		return ending{Code: signalled(syscall.SIGKILL), Stopped: true}, nil
	}
	return end, nil
}
