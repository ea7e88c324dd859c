package play

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"truegreen/loop/internal/play/target"
)

const (
	// callLimit bounds a call to the target for which the scenario gives no limit.
	callLimit = 5 * time.Minute
	// answerGrace lets a target that keeps a step's limit itself say what it was waiting for.
	answerGrace = 5 * time.Second
)

// errOverdue marks a call that was ended at its limit.
var errOverdue = errors.New("the target took too long")

// within ends a call that overruns its limit. A fault that came at the same moment stays what it is.
func within(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := call(ctx)
	if errors.Is(err, context.DeadlineExceeded) && !target.IsOutage(err) {
		return fmt.Errorf("%w, and was stopped after %s: %s", errOverdue, limit, strings.TrimSuffix(err.Error(), ": "+context.DeadlineExceeded.Error()))
	}
	return err
}

// usualWait is the limit of a wait that no step gives one.
const usualWait = 90 * time.Second
