package play

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"truegreen/loop/internal/play/target"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

const (
	// leastPause keeps a wait from spinning on a target whose looks take no time.
	leastPause = 10 * time.Millisecond
	// lull is how long a wait that is met gives a target that may still be at work to spoil it.
	lull = 2 * time.Second
)

// look brings the view up to date.
func (p *playing) look(ctx context.Context, at jsondoc.Span) *stop {
	if p.view.Settled {
		return nil
	}
	if err := p.lookWithin(ctx, callLimit); err != nil {
		return trouble(at, err)
	}
	return nil
}

func (p *playing) lookWithin(ctx context.Context, limit time.Duration) error {
	return within(ctx, limit, func(ctx context.Context) error {
		view, err := p.session.Look(ctx)
		if len(view.Messages) >= len(p.view.Messages) { // A look that fails may still have news.
			p.view = view
			p.view.Settled = view.Settled && err == nil
		}
		return err
	})
}

// watch looks until over says so, the target has settled or the limit is reached. It asks over after each look.
func (p *playing) watch(ctx context.Context, at jsondoc.Span, limit time.Duration, over func() bool) *stop {
	deadline := time.Now().Add(limit)
	for {
		pause := time.After(leastPause)
		if !p.view.Settled {
			if err := p.lookWithin(ctx, time.Until(deadline)); err != nil && !errors.Is(err, errOverdue) {
				return trouble(at, err)
			}
		}
		if over() || p.view.Settled || !time.Now().Before(deadline) {
			return nil
		}
		select {
		case <-ctx.Done():
			return failed(at, "%v", ctx.Err())
		case <-pause:
		}
	}
}

// decided reports whether more waiting is of no use.
func decided(miss *expect.Miss) bool { return miss == nil || miss.Weight != expect.Unmet }

// concluded is decided, but lets a target finish what it has begun, so that no part of it counts for the next message.
func (p *playing) concluded(miss *expect.Miss) bool {
	return decided(miss) && (miss != nil || !p.view.Busy)
}

// expired says why a wait that is not met has ended.
func (p *playing) expired(miss *expect.Miss, limit time.Duration) *stop {
	if decided(miss) {
		return p.settle(miss)
	}
	how := fmt.Sprintf("timed out after %s: ", limit)
	if p.view.Settled {
		how = "the target has finished, and "
	}
	return failed(miss.At, "%s", strings.TrimSuffix(how+p.explain(miss)+". "+p.view.Hint, ". "))
}

// calm says when a wait that is met has stayed so for a lull, with no new message.
type calm struct {
	since    time.Time
	messages int
}

func (c *calm) lasted(met bool, view target.View) bool {
	if !met || c.since.IsZero() || len(view.Messages) != c.messages {
		c.since, c.messages = time.Now(), len(view.Messages)
	}
	return met && time.Since(c.since) >= lull
}
