package lsp

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"truegreen/loop/journal"
	"truegreen/lsp/internal/cli"
)

// findRun returns the run that the argument names, else the latest that fits, in the layer if one is named.
func (c *invocation) findRun(none string, fits func(journal.Run) bool) (journal.Run, error) {
	store := c.project.store
	if c.Run != "" {
		id, err := store.Resolve(c.Run)
		if err != nil {
			return journal.Run{}, err
		}
		return store.Read(id)
	}
	inLayer := func(start journal.Start) bool { return c.Layer == "" || slices.Contains(start.Layers, c.Layer) }
	if run, ok := store.Latest(inLayer, fits); ok {
		return run, nil
	}
	return journal.Run{}, errors.New(none)
}

// onOffer also knows of a fix that was applied and undone.
func (c *invocation) onOffer(run journal.Run) bool {
	undone := run.Settled == journal.Applied &&
		slices.ContainsFunc(c.project.board.Load().Offers, func(offer journal.Run) bool { return offer.ID == run.ID && offer.Settled == journal.Applied })
	return run.Applicable() || undone
}

// findOffer prefers the fix that the editor shows to a newer one that it has no use for.
func (c *invocation) findOffer(none string, fits func(journal.Run) bool) (journal.Run, error) {
	if err := c.settle(c.ctx, c.project); err != nil { // An undo that has just been typed brings an offer back.
		return journal.Run{}, err
	}
	for _, offer := range c.project.board.Load().Offers {
		if c.Run == "" && (c.Layer == "" || slices.Contains(offer.Layers, c.Layer)) {
			c.Run = offer.ID
		}
	}
	return c.findRun(none, fits)
}

func (c *invocation) cancel() (string, error) {
	run, err := c.findRun("nothing is running", func(run journal.Run) bool { return run.Running })
	if err != nil {
		return "", err
	}
	return run.ID, c.project.store.Cancel(run.ID)
}

func (c *invocation) discard() (string, error) {
	run, err := c.findOffer("there is no fix to discard", func(run journal.Run) bool {
		return run.Settled == "" && (run.Branch() != "" || run.Proposal != nil)
	})
	if err == nil {
		_, err = cli.Run(c.ctx, c.options.Executable, c.project.Root, cli.Call{Command: "discard", Operands: []string{run.ID}})
	}
	if err != nil {
		return "", err
	}
	c.project.history.Notice(run.ID)
	return run.ID, nil
}

func (c *invocation) report() (string, error) {
	run, err := c.findRun("there is no report yet; gate a file or a layer first", func(run journal.Run) bool { return !run.Running })
	switch {
	case err != nil:
		return "", err
	case run.Running:
		return "", fmt.Errorf("run %s is still going; its report is written when it ends", run.ID)
	}
	if _, err := os.Stat(run.ReportPath()); err != nil {
		return "", fmt.Errorf("run %s left no report: %s", run.ID, run.Reason)
	}
	c.show("report", run.ReportPath())
	return run.ID, nil
}

func (c *invocation) transcript() (string, error) {
	if err := errors.Join(c.project.history.Wait(c.ctx), c.publisher.job.Wait(c.ctx)); err != nil {
		return "", err
	}
	if c.Layer != "" && !isJSON(c.file) {
		c.file = "" // It is no scenario, and only picks the project.
	}
	path, run := c.project.board.Load().Transcript(c.Layer, c.Case, c.file)
	if path == "" {
		return "", errors.New("there is no transcript yet; open a scenario and run it first")
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the transcript of run %s is gone; run the scenario again", run)
	}
	c.show("transcript", path)
	return run, nil
}
