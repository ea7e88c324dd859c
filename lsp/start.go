package lsp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/cli"
)

func (c *invocation) gate() (string, error) {
	if c.Failed {
		c.file = "" // What failed is a scope of its own.
		return c.startScoped(cli.Call{Command: "gate", Flags: []string{"--failed"}})
	}
	return c.startScoped(cli.Call{Command: "gate"})
}

func (c *invocation) fix() (string, error) {
	return c.startScoped(c.withAgent(cli.Call{Command: "fix"}))
}

func (c *invocation) grow() (string, error) {
	return c.startScoped(c.withAgent(cli.Call{Command: "grow"}))
}

func (c *invocation) gaps() (string, error) {
	return c.startScoped(cli.Call{Command: "grow", Flags: []string{"--list"}})
}

func (c *invocation) resume() (string, error) {
	run, err := c.findRun("no loop has stopped short", board.Resumable)
	if err != nil {
		return "", err
	}
	return c.start(c.withAgent(cli.Call{Command: "fix", Flags: []string{"--resume"}, Operands: []string{run.ID}}))
}

func (c *invocation) withAgent(call cli.Call) cli.Call {
	if c.Agent == "" {
		return call
	}
	return call.With("--agent=" + c.Agent)
}

func (c *invocation) brief() (string, error) {
	return c.startScoped(c.withAgent(cli.Call{Command: "fix", Flags: []string{"--dry-run"}}))
}

func (c *invocation) verify() (string, error) {
	if err := c.confirmSaved(); err != nil {
		return "", err
	}
	if c.Layer != "" {
		return c.start(cli.Call{Command: "verify", Flags: []string{"--layer=" + c.Layer}})
	}
	return c.start(cli.Call{Command: "verify"})
}

func (c *invocation) accept() (string, error) {
	run, err := c.findRun("no run has proposed test edits", func(run journal.Run) bool { return run.Proposal != nil && run.Settled == "" })
	if err != nil {
		return "", err
	}
	return c.start(cli.Call{Command: "accept", Operands: []string{run.ID}})
}

func (c *invocation) dismiss() (string, error) {
	open := func(run journal.Run) []result.Finding {
		return slices.DeleteFunc(slices.Clone(run.Findings), func(f result.Finding) bool {
			return c.Finding != "" && f.ID != c.Finding || c.Finding == "" && c.project.board.Load().Dismissed(f.ID)
		})
	}
	run, err := c.findRun("no run has such a finding", func(run journal.Run) bool { return len(open(run)) > 0 })
	if err != nil {
		return "", err
	}
	if c.Finding == "" {
		if len(open(run)) == 0 {
			return "", fmt.Errorf("run %s has no finding to dismiss", run.ID)
		}
		finding, err := choose(c, "Which finding is harmless? It will not be raised again.", open(run), func(f result.Finding) string {
			return fmt.Sprintf("%s at %s:%d", f.Code, f.File, f.Line)
		})
		if err != nil {
			return "", err
		}
		c.Finding = finding.ID
	}
	call := cli.Call{Command: "dismiss", Flags: []string{"--run=" + run.ID}, Operands: []string{c.Finding}}
	if run.Change == nil || run.Settled != "" || run.Kind == journal.Grow { // There is nothing to verify again.
		_, err := cli.Run(c.ctx, c.options.Executable, c.project.Root, call)
		c.project.history.Recheck()
		return run.ID, err
	}
	if run.Kind == journal.Verify {
		if err := c.confirmSaved(); err != nil {
			return "", err
		}
	}
	return c.start(call)
}

// startScoped starts a run on the case, else the layer, else the file that the argument names.
func (c *invocation) startScoped(call cli.Call) (string, error) {
	if err := c.confirmSaved(); err != nil {
		return "", err
	}
	if c.Case != "" {
		call = call.With("--case=" + c.Case)
	}
	switch {
	case c.InFile && c.file == "":
		return "", errors.New("no file was named; open a test, or the code that it tests, and try again")
	case c.InFile, c.Layer == "" && c.file != "":
		call = call.With("--file=" + c.project.abs(c.file))
	case c.Layer == "":
		c.project.forgetCatalogs()
		// With no layer or one, the command line knows what to do or to say.
		if names := layers.Names(c.project.catalog(c.project.Root).layers); len(names) > 1 {
			var err error
			if c.Layer, err = choose(c, "Which layer?", names, func(name string) string { return name }); err != nil {
				return "", err
			}
		}
	}
	if c.Layer != "" {
		call.Operands = []string{c.Layer}
	}
	return c.start(call)
}

// start returns as soon as the run has begun. Its end is announced later.
func (c *invocation) start(call cli.Call) (string, error) {
	p := c.project
	id, err := cli.Start(c.ctx, c.options.Executable, p.Root, call)
	if refusal, ok := errors.AsType[*cli.Refusal](err); ok && len(refusal.Agents) > 0 {
		if call, err = c.withOtherAgent(call, refusal); err == nil {
			id, err = cli.Start(c.ctx, c.options.Executable, p.Root, call)
		}
	}
	if err != nil {
		return "", err
	}
	p.history.Notice(id)
	if !c.can.progress {
		c.tell(protocol.MessageTypeInfo, "The "+strings.Replace(call.Command, "loops run", "loop's", 1)+" run has started.")
	}
	c.group.Background(func() { p.await(id) })
	return id, nil
}

// withOtherAgent asks for one of the agents that a refusal offers. Only the first choice is remembered, since a later one
// stands in for the user's own agent where that cannot do the job.
func (c *invocation) withOtherAgent(call cli.Call, refusal *cli.Refusal) (cli.Call, error) {
	question := "Which agent should do the work? (Yours cannot do this)"
	if refusal.Code == cli.NoAgent {
		question, call = "Which agent should do the work? (Remembered; "+config.FileName+" can name any other)", call.With("--remember")
	}
	agent, err := choose(c, question, refusal.Agents, func(agent cli.Agent) string { return strings.TrimSuffix(agent.Name+": "+agent.Detail, ": ") })
	return call.With("--agent=" + agent.Name), err
}
