package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"truegreen/loop"
)

func (a *app) canAsk() bool {
	return !a.json && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

func (a *app) askForAgent(ctx context.Context, choices []loop.AgentChoice) (string, error) {
	_, _ = fmt.Fprintln(a.stderr, "Which agent should do the work? Your answer is remembered for this repository.")
	for i, choice := range choices {
		_, _ = fmt.Fprintf(a.stderr, "  %d. %s: %s\n", i+1, choice.Name, choice.Detail)
	}
	_, _ = fmt.Fprint(a.stderr, "Number or name: ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case answer := <-typed:
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(choices) {
			return choices[n-1].Name, nil
		} else if answer == "" {
			return "", loop.Usagef("no agent was chosen; pass --agent NAME or --agent-cmd COMMAND")
		}
		return answer, nil
	}
}
