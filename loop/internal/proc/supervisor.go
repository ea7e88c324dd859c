package proc

import (
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// The supervisor is this same program, started under supervisorName. It reads a
// job from one pipe, and writes a beginning and an ending to another. The first
// pipe's closing is the order to stop, which the kernel gives for us if we are killed.
const (
	supervisorName = "truegreen-supervisor"
	ordersFD       = 3
	reportsFD      = 4

	// settle lets stragglers, such as the tee of a process substitution, finish by themselves.
	settle = 100 * time.Millisecond
	// grace is the time from TERM to KILL.
	grace = 2 * time.Second
	// killLimit is when to give up on a process that KILL cannot end, such as one of root's.
	killLimit = 10 * time.Second
	poll      = 20 * time.Millisecond
)

type beginning struct {
	PID   int
	Errno syscall.Errno
}

type ending struct {
	Code int
	// Stopped is true if the command was still running when it was told to stop.
	Stopped bool
}

// Choosing here, rather than in main, makes test binaries supervisors too.
func init() {
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		supervise()
		syscall.Exit(0) // os.Exit would run the hooks of coverage and race builds.
	}
}

func supervise() {
	runtime.LockOSThread() // The command's parent-death signal is tied to this thread.
	syscall.CloseOnExec(ordersFD)
	syscall.CloseOnExec(reportsFD)
	orders := os.NewFile(ordersFD, "orders")
	reports := gob.NewEncoder(os.NewFile(reportsFD, "reports"))
	var j job
	if gob.NewDecoder(orders).Decode(&j) != nil {
		return
	}
	stop := stopOrders(orders)
	adoptOrphans()
	pid, err := syscall.ForkExec(j.Path, j.Argv, &syscall.ProcAttr{Dir: j.Dir, Env: j.Env, Files: []uintptr{0, 1, 2}, Sys: ownGroup()})
	if err != nil {
		errno := syscall.EINVAL
		errors.As(err, &errno)
		_ = reports.Encode(beginning{Errno: errno})
		return
	}
	// Nobody may be listening any more, and the clean-up is due all the same.
	_ = reports.Encode(beginning{PID: pid})
	_ = reports.Encode(watchFamily(pid).finish(stop))
}

func stopOrders(orders io.Reader) <-chan os.Signal {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		_, _ = io.Copy(io.Discard, orders)
		stop <- syscall.SIGTERM
	}()
	return stop
}
