// Package cli runs the truegreen command for the language server, which runs no project code itself.
package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Agent is one that the user may choose.
type Agent struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// Refusal is the command's own account of why it did nothing.
type Refusal struct {
	Message string `json:"error"`
	Code    string `json:"code"`
	// Agents lists those with which the command would run.
	Agents []Agent `json:"agents"`
}

// NoAgent is the code of a refusal to fix before an agent is chosen.
const NoAgent = "no-agent"

func (r *Refusal) Error() string { return r.Message }

// Call is one use of the command. Flags are written as --name=value, so that no value is taken for a flag.
type Call struct {
	Command  string
	Flags    []string
	Operands []string
}

// With returns the call with more flags.
func (c Call) With(flags ...string) Call {
	c.Flags = slices.Concat(c.Flags, flags)
	return c
}

// Start begins a run that outlives the editor, and returns its id.
func Start(ctx context.Context, executable, root string, call Call) (string, error) {
	out, err := Run(ctx, executable, root, call.With("--detach"))
	if err != nil {
		return "", err
	}
	var started struct {
		ID string `json:"id"`
	}
	if json.Unmarshal(out, &started) != nil || started.ID == "" {
		return "", fmt.Errorf("`truegreen %s` named no run; if Truegreen was upgraded, restart the language server", call.Command)
	}
	return started.ID, nil
}

// Run carries out a call in a project's root, and returns its JSON. The error may be a *Refusal.
func Run(ctx context.Context, executable, root string, call Call) ([]byte, error) {
	args := slices.Concat(strings.Fields(call.Command), []string{"--json"}, call.Flags)
	if len(call.Operands) > 0 {
		args = slices.Concat(args, []string{"--"}, call.Operands)
	}
	cmd := exec.CommandContext(ctx, executable, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = root, &stderr, 5*time.Second
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	if refusal := new(Refusal); json.Unmarshal(out, refusal) == nil && refusal.Message != "" {
		return nil, refusal
	}
	if cmd.ProcessState == nil {
		return nil, fmt.Errorf("cannot start Truegreen (%w); if it was moved or upgraded, restart the language server", err)
	}
	return nil, fmt.Errorf("`truegreen %s` ended with %w: %s", call.Command, err, strings.TrimSpace(stderr.String()))
}
