package loop

import (
	"time"

	"truegreen/loop/internal/workspace"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// place is a checkout in which checks run.
type place struct {
	layers.Checkout
	// workspace is nil in the user's own checkout.
	workspace *workspace.Workspace
	// quiet leaves progress out of the journal and reuses one log, for an agent's many tries.
	quiet bool
	// repeat overrides what the checks say.
	repeat Repeat
	// limit, if set, shortens each check's time, and onFailure hears of each test that fails, as it does.
	limit     time.Duration
	onFailure func(result.Case)
}

// env lists the variables of a command that runs here, ending with its own.
func (p place) env(own ...string) []string {
	if p.workspace == nil {
		return own
	}
	return p.workspace.Env(own...)
}
