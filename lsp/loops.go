package lsp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"truegreen/loop/config"
	"truegreen/loop/report"
	"truegreen/lsp/internal/cli"
	"truegreen/scenarios/jsondoc/jsonedit"
)

// newLoop leads a client that has no view of the cards through the same steps.
func (c *invocation) newLoop() (string, error) {
	loop, err := c.chooseLoop(func(loop report.Card) bool { return loop.Problem == "" })
	if err != nil {
		return "", err
	}
	next, err := choose(c, cmp.Or(loop.Goal, loop.Name), c.loopActions(loop), func(a action) string { return a.title })
	if err != nil {
		return "", err
	}
	return commands()[next.command](c)
}

// chooseLoop returns the loop that the argument names, else asks for one that fits.
func (c *invocation) chooseLoop(fits func(report.Card) bool) (loop report.Card, err error) {
	if c.Loop != "" {
		err = c.read(cli.Call{Command: "loops show", Operands: []string{c.Loop}}, &loop)
		return loop, err
	}
	cards, err := c.cards("")
	if err != nil {
		return loop, err
	}
	if cards = slices.DeleteFunc(cards, func(loop report.Card) bool { return !fits(loop) }); len(cards) == 0 {
		return loop, errors.New("no loop of this project fits; `truegreen loops` says how each stands")
	}
	loop, err = choose(c, "Which loop?", cards, func(loop report.Card) string { return cmp.Or(loop.Title, loop.Name) })
	c.Loop = loop.Name
	return loop, err
}

// read carries out a call in the project, and decodes its answer.
func (c *invocation) read(call cli.Call, answer any) error {
	out, err := cli.Run(c.ctx, c.options.Executable, c.project.Root, call)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}

// loopPlan is a loop with the user's choices for it.
type loopPlan struct {
	report.Card
	// dir is the folder of the project that a starter is narrowed to, or "".
	dir string
}

// planLoop asks for whichever of the loop, its folder and its agent the argument leaves open.
func (c *invocation) planLoop(fits func(report.Card) bool) (plan loopPlan, err error) {
	if plan.Card, err = c.chooseLoop(fits); err != nil {
		return plan, err
	}
	if c.Folder == "" && plan.Starter {
		folder, err := pick(c, "Which folder should it work on?", c.folderChoices(), func(f folderChoice) string { return f.Label })
		if c.Folder = folder.URI; err != nil {
			return plan, err
		}
	}
	if c.Folder != "" {
		if plan, err = c.moveLoop(plan); err != nil {
			return plan, err
		}
	}
	if c.Agent != "" || plan.Agent != "" && !plan.Starter {
		return plan, nil
	}
	agents := report.Agents(c.ctx)
	if plan.Agent != "" {
		agents = slices.Insert(agents, 0, report.Agent{Label: "As configured", Description: plan.Agent})
	}
	agent, err := choose(c, "Which agent should do the work?", agents, agentTitle)
	c.Agent = agent.Name
	return plan, err
}

func agentTitle(agent report.Agent) string { return agent.Label + ": " + agent.Description }

// moveLoop takes a plan to the argument's folder, which may be another project's.
func (c *invocation) moveLoop(plan loopPlan) (loopPlan, error) {
	at, err := uri.Parse(c.Folder)
	if err != nil || !at.IsFile() || !isFolder(at.FsPath()) {
		return plan, fmt.Errorf("%s is not a folder", c.Folder)
	}
	dir := realFolder(at.FsPath())
	p, err := c.findProject(dir)
	if err == nil && p != c.project {
		c.project = p
		plan.Card, err = c.chooseLoop(nil)
	}
	if err != nil || dir == p.Root || p.relative(dir) == plan.Dir {
		return plan, err
	}
	if plan.dir = p.relative(dir); !plan.Starter {
		return plan, fmt.Errorf(`loop %q has its own folder; change its "dir" in %s`, plan.Name, config.FileName)
	}
	return plan, nil
}

func canRun(loop report.Card) bool { return loop.Problem == "" && !loop.Stopped }

func (c *invocation) runLoop() (string, error) {
	plan, err := c.planLoop(canRun)
	if err != nil {
		return "", err
	}
	if plan.dir != "" {
		question := "A loop for " + plan.dir + " alone has to be in " + config.FileName
		if answer, err := choose(c, question, []string{"Add it and run", answerCancel}, func(a string) string { return a }); err != nil || answer == answerCancel {
			return "", cmp.Or(err, errDeclined)
		}
	}
	if err = c.confirmSaved(); err == nil && plan.dir != "" {
		err = c.writeLoop(plan)
	}
	if err != nil {
		return "", err
	}
	return c.start(c.withAgent(cli.Call{Command: "loops run", Operands: []string{plan.Name}}))
}

func (c *invocation) addLoop() (string, error) {
	plan, err := c.planLoop(func(loop report.Card) bool { return loop.Starter })
	if err == nil {
		err = c.writeLoop(plan)
	}
	if err != nil {
		return "", err
	}
	c.tell(protocol.MessageTypeInfo, "Added the loop "+plan.Name+" to "+config.FileName+".")
	if c.can.showDocument {
		c.show("loop", c.project.abs(config.FileName))
	}
	return "", nil
}

// writeLoop copies a starter into the configuration, with the chosen folder and agent.
func (c *invocation) writeLoop(plan loopPlan) error {
	if names, _ := c.unsaved(); slices.Contains(names, config.FileName) {
		return fmt.Errorf("%s has unsaved changes; save it and try again", config.FileName)
	}
	if _, err := c.withChoices([]byte("{}"), plan); err != nil {
		return fmt.Errorf("the loop was not added: %w", err)
	}
	file := c.project.abs(config.FileName)
	defer c.touch(file)
	if err := c.read(cli.Call{Command: "loops add", Operands: []string{plan.Name}}, new(report.Card)); err != nil {
		return err
	}
	settings, err := os.ReadFile(file)
	if err == nil {
		settings, err = c.withChoices(settings, plan)
	}
	if err != nil {
		return fmt.Errorf("the loop was added without its folder and agent: %w", err)
	}
	return jsonedit.Save(file, settings)
}

func (c *invocation) withChoices(settings []byte, plan loopPlan) (_ []byte, err error) {
	var agent any = c.Agent
	if name, model, hasModel := strings.Cut(c.Agent, ":"); name == "ollama" {
		agent = map[string]any{name: map[string]string{"model": model}}
	} else if hasModel {
		agent = map[string]string{"name": name, "model": model}
	}
	if plan.dir != "" {
		settings, err = jsonedit.Set(settings, plan.dir, "loops", plan.Name, "dir")
	}
	if err == nil && c.Agent != "" {
		settings, err = jsonedit.Set(settings, agent, "loops", plan.Name, "agent")
	}
	if err == nil {
		_, err = config.Parse(settings)
	}
	return settings, err
}

func (c *invocation) scheduleLoop() (string, error) {
	plan, err := c.planLoop(canRun)
	if err != nil {
		return "", err
	}
	if c.At == "" && plan.Schedule == "" {
		when, err := choose(c, "When should it run?", schedules, func(s schedule) string { return s.Label })
		if c.At = when.At; err != nil {
			return "", err
		}
	}
	call := c.withAgent(cli.Call{Command: "schedule install", Operands: []string{plan.Name}})
	if c.At != "" {
		call = call.With("--at=" + c.At)
		_, err = config.ParseSchedule(c.At)
	}
	if err == nil && plan.dir != "" {
		err = c.writeLoop(plan)
	}
	var installed []report.Schedule
	if err == nil {
		err = c.read(call, &installed)
	}
	for _, entry := range installed {
		level, message := protocol.MessageTypeInfo, fmt.Sprintf("Scheduled %s at %q in %s. `truegreen schedule remove %[1]s` takes it out.", entry.Loop, entry.Schedule, entry.Scheduler)
		if len(entry.LeftOut) > 0 {
			message += " Its runs will not have " + strings.Join(entry.LeftOut, ", ") + "."
		}
		if len(entry.Problems) > 0 {
			level, message = protocol.MessageTypeWarning, message+" But: "+strings.Join(entry.Problems, "; ")
		}
		c.tell(level, message)
	}
	return "", err
}

func (c *invocation) rearm() (string, error) {
	loop, err := c.chooseLoop(func(loop report.Card) bool { return loop.Stopped })
	if err == nil {
		err = c.read(cli.Call{Command: "loops rearm", Operands: []string{loop.Name}}, &loop)
	}
	if err != nil {
		return "", err
	}
	c.changes.note(viewRuns)
	c.tell(protocol.MessageTypeInfo, "Re-armed "+loop.Name+": "+loop.String()+".")
	return "", nil
}
