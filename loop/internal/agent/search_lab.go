package agent

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/agent/suspect"
	"truegreen/loop/internal/filetools"
	"truegreen/loop/result"
)

const (
	// firstLimit holds until a run has been timed. It also ends a base that never finishes.
	firstLimit = 2 * time.Minute
	// hungLimit is for tries on such a base, whose time says nothing.
	hungLimit = 20 * time.Second
	// buildAllowance covers the compiling that a try needs and a warm base did not.
	buildAllowance = 5 * time.Second
	// slack is how many times its usual time a run gets.
	slack = 3
	// maxSecondChances bounds the timed-out tries that are run again with more time.
	maxSecondChances = 5
)

var errRestore = errors.New("cannot undo a trial edit")

// lab measures the worktree with trial edits in it.
type lab struct {
	turn Turn
	root *os.Root
	// limit is the time that a try gets.
	limit time.Duration
	// needsCompany is set when the targets pass alone, so that every try runs the whole layer.
	needsCompany bool
	timedOut     []suspect.Suspect
}

// aim measures the red cases afresh, and returns those that a try can turn green.
// Without this, a case that fails only in company would make any edit look right.
func (l *lab) aim(ctx context.Context, red []result.Case) ([]result.Case, error) {
	l.needsCompany = false
	for {
		started, limit := time.Now(), max(firstLimit, slack*recorded(red))
		if slices.ContainsFunc(red, hangs) {
			limit = hungLimit
		}
		gate, err := l.measure(ctx, primary(red), limit)
		if err != nil {
			return nil, err
		}
		if blocked, ok := gate.Blocked(); ok {
			return nil, fmt.Errorf("the tests cannot run in the agent's worktree: %s", blocked.Reason)
		}
		if l.limit = slack*time.Since(started) + buildAllowance; ranOut(gate, started, limit) {
			l.limit = hungLimit
			return primary(red), nil
		}
		if targets := primary(stillWanted(red, gate)); len(targets) > 0 || l.needsCompany {
			return targets, nil
		}
		l.needsCompany = true
	}
}

// measure runs cases, or the whole layer for nil. Its error is ctx's once that has ended.
func (l *lab) measure(ctx context.Context, cases []result.Case, limit time.Duration) (result.Gate, error) {
	if l.needsCompany {
		cases = nil
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	gate, err := l.turn.Measure(limited, cases)
	if ctx.Err() != nil {
		return gate, ctx.Err()
	}
	return gate, err
}

// with calls do while a file has other content.
func (l *lab) with(file string, content []byte, do func() error) (err error) {
	original, err := l.root.ReadFile(file)
	if err != nil {
		return err
	}
	defer func() {
		if failure := filetools.WriteSource(l.root, file, original); failure != nil {
			err = fmt.Errorf("%w: %w", errRestore, failure)
		}
	}()
	if err := filetools.WriteSource(l.root, file, content); err != nil {
		return err
	}
	return do()
}

// withSecondChances ends with the likeliest edits that ran out of time, since a
// busy machine looks just like an endless loop.
func (l *lab) withSecondChances(suspects iter.Seq[suspect.Suspect]) iter.Seq[suspect.Suspect] {
	return func(yield func(suspect.Suspect) bool) {
		l.timedOut = nil
		for s := range suspects {
			if !yield(s) {
				return
			}
		}
		l.limit *= 2
		slices.Values(l.timedOut[:min(len(l.timedOut), maxSecondChances)])(yield)
	}
}

// hangs reports whether a case was stopped after a long time, which is not worth waiting for again.
func hangs(c result.Case) bool {
	return (c.Seconds == 0 || c.Seconds > hungLimit.Seconds()) && strings.Contains(c.Excerpt, "timed out after")
}

// ranOut goes by the clock too, because a runner may stop a test itself, shortly before the limit.
func ranOut(gate result.Gate, started time.Time, limit time.Duration) bool {
	return time.Since(started) > limit*2/3 || slices.ContainsFunc(gate.Checks, func(c result.Check) bool { return c.State == result.TimedOut })
}

// recorded adds up the time that cases took when they last ran.
func recorded(cases []result.Case) time.Duration {
	var seconds float64
	for _, c := range cases {
		seconds += c.Seconds
	}
	return time.Duration(seconds * float64(time.Second))
}
