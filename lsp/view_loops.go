package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/layers"
	"truegreen/loop/report"
	"truegreen/lsp/internal/cli"
)

// card is a named loop or a starter, as it would run in a project.
type card struct {
	*row
	Name    string `json:"name"`
	Facts   []fact `json:"facts"`
	Problem string `json:"problem,omitempty"`
}

type fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

type folderChoice struct {
	URI   string `json:"uri"`
	Label string `json:"label"`
}

type schedule struct {
	At    string `json:"at"`
	Label string `json:"label"`
}

var schedules = []schedule{
	{"0 2 * * *", "Every night at 02:00"}, {"0 7 * * 1-5", "Weekdays at 07:00"}, {"0 * * * *", "Every hour"}, {"0 2 * * 0", "Sundays at 02:00"},
}

func (r request) loops() (any, error) {
	if err := r.locate(); err != nil {
		return nil, err
	}
	found, err := r.cards(r.Query)
	if err != nil {
		return nil, err
	}
	var cards []card
	for _, one := range found {
		cards = append(cards, r.cardOf(one))
	}
	return map[string]any{"loops": cards, "agents": report.Agents(r.asking), "folders": r.folderChoices(), "schedules": schedules}, nil
}

// cards lists the loops that have all the words of a query, with those that can run here first.
func (c *invocation) cards(query string) (cards []report.Card, err error) {
	call := cli.Call{Command: "loops"}
	if query = strings.TrimSpace(query); query != "" {
		call.Operands = []string{query}
	}
	err = c.read(call, &cards)
	slices.SortStableFunc(cards, func(a, b report.Card) int { return min(len(a.Problem), 1) - min(len(b.Problem), 1) })
	return cards, err
}

func (c *invocation) cardOf(loop report.Card) card {
	kind, standing := "loop", ""
	switch {
	case loop.Problem != "":
		standing = "cannot run here"
	case loop.Stopped:
		standing = "stopped at its cap"
	case loop.Schedule != "":
		standing = loop.Schedule
	}
	if loop.Starter {
		kind, standing = "starter", joined("starter", standing)
	}
	r := newRow("loop:"+c.project.Root+"#"+loop.Name, kind, cmp.Or(loop.Title, loop.Name), joined(loop.Name, standing), stateNone)
	if r.Actions = c.loopActions(loop); loop.Stopped {
		r.State = stateFailed
	} else if loop.Last != nil && loop.Last.Running {
		r.State, r.Run = stateRunning, loop.Last.ID
	}
	shown := card{row: r, Name: loop.Name, Problem: loop.Problem, Facts: factsOf(loop)}
	var lines []string
	for _, f := range shown.Facts {
		lines = append(lines, f.Label+": "+f.Value)
	}
	r.Tooltip = strings.Join(lines, "\n")
	return shown
}

func factsOf(loop report.Card) []fact {
	facts := []fact{{"Goal", loop.Goal}, {"Grades itself", "Truegreen runs the tests on a clean checkout: " + strings.Join(loop.Grading, "; ")}}
	for _, criterion := range loop.Criteria {
		facts = append(facts, fact{"A model grades", criterion})
	}
	facts = append(facts, []fact{
		{"Layer", loop.Layer}, {"Folder", loop.Dir}, {"Rounds", strconv.Itoa(loop.Rounds)}, {"Failure cap", loop.String()}, {"Agent", loop.Agent},
		{"Tools", cmp.Or(strings.Join(loop.Tools, ", "), "all that the agent has")}, {"Budget", report.Budget(loop.Budget)}, {"Schedule", loop.Schedule},
	}...)
	if last := loop.Last; last != nil {
		facts = append(facts, fact{"Last run", strings.TrimSuffix(fmt.Sprintf("%s: %s", cmp.Or(last.Outcome, "running"), last.Reason), ": ")})
	}
	facts = append(facts, fact{"Cannot run here", loop.Problem})
	for i := range facts {
		facts[i].Value = strings.Join(strings.Fields(facts[i].Value), " ")
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

func (c *invocation) loopActions(loop report.Card) (actions []action) {
	target := argument{URI: string(c.uriOf(c.project.Root)), Loop: loop.Name}
	runnable := canRun(loop)
	if loop.Stopped {
		actions = append(actions, commandAction("Re-arm", commandRearm, target))
	}
	if runnable {
		actions = append(actions, commandAction("Run once", commandRunLoop, target))
	}
	if loop.Starter {
		actions = append(actions, commandAction("Add to "+config.FileName, commandAddLoop, target))
	}
	if runnable {
		actions = append(actions, commandAction("Schedule", commandScheduleLoop, target))
	}
	return actions
}

// folderChoices lists the project, the folders just inside it that have tests if there are several, and the other open projects.
func (c *invocation) folderChoices() []folderChoice {
	p := c.project
	choices := []folderChoice{{string(c.uriOf(p.Root)), filepath.Base(p.Root) + " (the whole project)"}}
	known, tops := p.catalog(p.Root), map[string]bool{}
	for _, file := range known.checkout.Files {
		top, _, nested := strings.Cut(file, "/")
		if !nested {
			top = ""
		}
		for _, layer := range known.layers {
			if !tops[top] && slices.ContainsFunc(layer.Checks, func(check layers.Check) bool { return !check.Plays() && mayDeclare(check, file) }) {
				tops[top] = true
			}
		}
	}
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		if top != "" && len(tops) > 1 {
			choices = append(choices, folderChoice{string(c.uriOf(p.abs(top))), top})
		}
	}
	for _, other := range c.folderProjects() {
		if other != p {
			choices = append(choices, folderChoice{string(c.uriOf(other.Root)), other.Root})
		}
	}
	return choices
}
