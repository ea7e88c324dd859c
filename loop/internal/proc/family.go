package proc

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// family is the command and all that it started.
type family struct {
	// code receives the command's exit code.
	code chan int
	// gone is closed when no process is left.
	gone chan struct{}
}

func watchFamily(command int) family {
	f := family{code: make(chan int, 1), gone: make(chan struct{})}
	go func() {
		defer close(f.gone)
		for {
			var status syscall.WaitStatus
			pid, err := syscall.Wait4(-1, &status, 0, nil)
			switch {
			case errors.Is(err, syscall.EINTR):
			case err != nil:
				awaitOrphans()
				return
			case pid == command && status.Signaled():
				f.code <- signalled(status.Signal())
			case pid == command:
				f.code <- status.ExitStatus()
			}
		}
	}()
	return f
}

func (f family) finish(stop <-chan os.Signal) ending {
	select {
	case code := <-f.code:
		if !f.goneWithin(settle) {
			f.end()
		}
		return ending{Code: code}
	case <-stop:
		f.end()
	}
	select {
	case code := <-f.code:
		return ending{Code: code, Stopped: true}
	default:
		return ending{Code: signalled(syscall.SIGKILL), Stopped: true}
	}
}

func (f family) end() {
	signalDescendants(syscall.SIGTERM, syscall.SIGCONT)
	if f.goneWithin(grace) {
		return
	}
	// Each pass catches what was forked during the last.
	for deadline := time.Now().Add(killLimit); time.Now().Before(deadline); {
		signalDescendants(syscall.SIGKILL)
		if f.goneWithin(poll) {
			return
		}
	}
}

func (f family) goneWithin(limit time.Duration) bool {
	select {
	case <-f.gone:
		return true
	case <-time.After(limit):
		return false
	}
}

func signalDescendants(signals ...syscall.Signal) {
	for _, pid := range descendants() {
		for _, s := range signals {
			_ = syscall.Kill(pid, s) // It may have just ended.
		}
	}
}

// descendants lists this process's descendants, parents first.
func descendants() []int {
	children := childrenByParent()
	found := []int{os.Getpid()}
	for i := 0; i < len(found); i++ {
		parent := found[i]
		found = append(found, children[parent]...)
		delete(children, parent)
	}
	return found[1:]
}
