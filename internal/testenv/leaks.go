package testenv

import (
	"fmt"
	"os"
	"time"

	"go.uber.org/goleak"
)

// WithoutLeaks takes the exit code of a package's tests, and fails them if they left a goroutine running.
func WithoutLeaks(code int) int {
	// One that is only slow to end, on a loaded machine, is no leak.
	for deadline := time.Now().Add(time.Minute); code == 0; {
		leaks := goleak.Find()
		if leaks == nil {
			break
		} else if time.Now().After(deadline) {
			fmt.Fprintln(os.Stderr, leaks)
			return 1
		}
	}
	return code
}
