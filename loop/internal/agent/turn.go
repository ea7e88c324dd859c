package agent

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// withDefaults fills in the parts of a turn that a caller may have no use for.
func (t Turn) withDefaults() Turn {
	if t.Log == nil {
		t.Log = io.Discard
	}
	if t.Progress == nil {
		t.Progress = func(string) {}
	}
	if t.Protected == nil {
		t.Protected = func(string) bool { return false }
	}
	return t
}

// environment returns the variables that an agent's program gets.
func (t Turn) environment() []string {
	return append(slices.Clip(t.Env), "TRUEGREEN_BRIEF="+t.BriefFile, "TRUEGREEN_ROUND="+strconv.Itoa(t.Round))
}

func (t Turn) logf(format string, args ...any) {
	_, _ = fmt.Fprintf(t.Log, format+"\n", args...) // A full disk under the log is no reason to stop working.
}

// unlessEnded drops an error that only says that the turn is over.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// maxProgressBytes keeps what an agent is doing to one line.
const maxProgressBytes = 100

// clip keeps the first bytes of a text.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}
