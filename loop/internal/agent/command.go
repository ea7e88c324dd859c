package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"truegreen/loop/internal/agent/transcript"
	"truegreen/loop/internal/proc"
)

// shellName is the shell's $0. It starts the shell's own complaints, which
// tells them from those of a program that the agent ran.
const shellName = "truegreen-agent"

// lastWords is how many of the last lines of stderr can say why a program gave
// up. Earlier ones may be test output that it quoted.
const lastWords = 12

var notStarted = regexp.MustCompile(`^(` + shellName + `: |(\S*/)?(env|timeout|nice|nohup): |(\S*/)?(ba|z)?sh: [^:]+: No such file)`)

// Command returns an agent that runs a line of shell in the worktree, with the
// brief on stdin and in the file $TRUEGREEN_BRIEF, and the round in $TRUEGREEN_ROUND.
func Command(line string) Agent { return command(line) }

type command string

func (c command) Name() string { return "command" }

// Ready cannot look for the program, which may exist only in the worktree.
func (c command) Ready(context.Context) error {
	if strings.TrimSpace(string(c)) == "" {
		return errors.New("the agent's command is empty. Give the line of shell that starts your agent")
	}
	return nil
}

func (c command) Work(ctx context.Context, turn Turn) (Reply, error) {
	turn = turn.withDefaults()
	defer watchLeftovers(turn.Dir)()
	said, complained := newTail(turn.Brief), newTail(turn.Brief)
	var logging sync.Mutex
	into := func(t *tail) io.WriteCloser {
		return proc.Lines(func(line []byte) {
			t.add(line)
			logging.Lock()
			defer logging.Unlock()
			turn.logf("%s", line)
		})
	}
	stdout, stderr := into(said), into(complained)
	exit, err := proc.Run(ctx, proc.Command{
		Argv: append(proc.Shell(string(c)), shellName), Dir: turn.Dir,
		Env:   turn.environment(),
		Stdin: strings.NewReader(turn.Brief), Output: stdout, Stderr: stderr,
	})
	err = errors.Join(err, stdout.Close(), stderr.Close())
	reply := Reply{Claim: cmp.Or(said.String(), complained.String()), Caveat: notNarrowed("A command", turn.Tools)}
	switch {
	case ctx.Err() != nil || exit.TimedOut:
		turn.logf("The agent was stopped before it had finished.")
		return reply, nil
	case err != nil:
		return reply, fmt.Errorf("cannot start the agent's command: %w", err)
	case exit.Code == 0:
		return reply, nil
	}
	turn.logf("The agent exited with code %d.", exit.Code)
	reply.ExitCode = exit.Code
	return reply, whyUnable(exit.Code, complained.String(), turn.Brief)
}

// whyUnable returns nil for a program that worked and failed, which spends a round.
func whyUnable(code int, stderr, brief string) error {
	lines := strings.Split(stderr, "\n")
	if last := lines[len(lines)-1]; proc.CannotStart(code) && notStarted.MatchString(last) {
		return fmt.Errorf("the agent's command could not start (%s). Install the program, make it executable, "+
			"or give its full path: the command runs at the project's root in a worktree, without your ignored files", clip(strings.TrimPrefix(last, shellName+": "), 300))
	}
	for _, line := range slices.Backward(lines[max(len(lines)-lastWords, 0):]) {
		// A sign that is in the brief is the failing tests' own wording.
		if cause, words := transcript.Sign(line); cause != transcript.Other && !strings.Contains(brief, words) {
			return unable("the agent", cause, strings.TrimSpace(line), "Run it once by hand to log in")
		}
	}
	return nil
}
