// Package agent runs whatever tries to repair the code. Nothing that an agent
// returns is trusted: the loop measures the files that it leaves behind.
package agent

import (
	"context"
	"io"

	"truegreen/loop/result"
)

// Turn is one round of work in a worktree.
type Turn struct {
	// Dir is the project's folder in the agent's worktree.
	Dir string
	// Env holds the KEY=value entries that commands need in that worktree.
	Env   []string
	Round int
	// Brief is the task, and BriefFile a file outside the worktree that holds it.
	Brief, BriefFile string
	// Log takes the agent's output. It is bounded, and masks secrets.
	Log io.Writer
	// Progress shows a short line to whoever watches the run.
	Progress func(text string)

	// Failing lists the wanted cases that are still red.
	Failing []result.Case
	// Files lists the project's files, relative to Dir.
	Files []string
	// Protected reports whether all of a file, relative to Dir, is off limits.
	Protected func(file string) bool
	// Measure runs cases on the files as they now are in Dir; nil runs the whole
	// layer. A deadline on ctx ends it as timed out, not as an error.
	Measure func(ctx context.Context, cases []result.Case) (result.Gate, error)
	// Passing lists the cases that must stay green.
	Passing []result.Case
	// Growth is set where the task is to write a test, and not to repair code.
	Growth *Growth
	// Tools narrows the tools of an agent that has a list of them. Nil leaves it whole.
	Tools []string
	// BudgetUSD is what is left of the run's budget, or 0 where it has none.
	BudgetUSD float64
}

// Growth names the test files that a new test may go into, and the file that it is about.
type Growth struct {
	Tests   []string
	Subject string
}

// WritesTests is false for an agent that can only repair code.
func WritesTests(agent Agent) bool { return agent.Name() != searchName }

// Reply is what an agent has to say after a turn.
type Reply struct {
	// Claim is the agent's last message.
	Claim string
	// Caveat is shown with any result that this agent's work is part of.
	Caveat string
	// Exhausted is true when another turn would do nothing new.
	Exhausted bool
	// ExitCode is that of an agent that is a program.
	ExitCode int
	Usage    result.Usage
}

// Agent edits files to turn failing cases green.
type Agent interface {
	Name() string
	// Ready says why the agent cannot work at all, and what to do about it.
	Ready(ctx context.Context) error
	// Work takes one turn. When ctx ends it stops, and returns what it has with
	// a nil error. An error means that it could not work, which spends no round.
	Work(ctx context.Context, turn Turn) (Reply, error)
}
