package play

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"truegreen/loop/internal/play/target"
	"truegreen/loop/result"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

// stop is why a scenario ends without passing. Nil means that it goes on.
type stop struct {
	status result.Status
	at     jsondoc.Span
	reason string
}

func failed(at jsondoc.Span, format string, args ...any) *stop {
	return &stop{result.Failed, at, fmt.Sprintf(format, args...)}
}

func notRun(at jsondoc.Span, format string, args ...any) *stop {
	return &stop{result.NotRun, at, fmt.Sprintf(format, args...)}
}

// trouble blames a target's error on the product, unless it says nothing about the code.
func trouble(at jsondoc.Span, err error) *stop {
	if target.IsOutage(err) || errors.Is(err, target.ErrUnsupported) {
		return notRun(at, "%v", err)
	}
	return failed(at, "%v", err)
}

// interrupted replaces whatever the end of a context made of a scenario.
func interrupted(ctx context.Context, end *stop) *stop {
	var at jsondoc.Span
	if end != nil {
		at = end.at
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failed(at, "the check's time limit ran out before the scenario ended")
	}
	return failed(at, "the run was cancelled before the scenario ended")
}

// settle turns a miss, which may be nil, into a stop or a note.
func (p *playing) settle(miss *expect.Miss) *stop {
	switch {
	case miss == nil:
		return nil
	case miss.Weight == expect.Forgiven:
		p.note("let pass: " + p.explain(miss))
		return nil
	case miss.Weight == expect.Unknowable:
		return notRun(miss.At, "%s", miss.Reason)
	}
	return failed(miss.At, "%s", p.explain(miss))
}

func (p *playing) explain(miss *expect.Miss) string {
	if strings.TrimSpace(miss.Saw) == "" {
		return miss.Reason
	}
	return miss.Reason + ": " + jsondoc.Quote(p.transcript.excerpt(miss.Saw, miss.Hit, maxQuote))
}
