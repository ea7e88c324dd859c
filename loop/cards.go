package loop

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// Loops describes the project's loops and the starters that have every word of a query.
func (p Project) Loops(ctx context.Context, query string) ([]report.Card, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return nil, err
	}
	cards := []report.Card{}
	// Whole words come first, so that "java" does not find JavaScript.
	for _, fits := range []func(word, asked string) bool{strings.EqualFold, strings.HasPrefix} {
		for _, loop := range namedLoops(s.config) {
			if loop.matches(query, fits) {
				cards = append(cards, p.card(s, loop))
			}
		}
		if len(cards) > 0 {
			break
		}
	}
	return cards, nil
}

func (l namedLoop) matches(query string, fits func(word, asked string) bool) bool {
	split := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	words := split(strings.Join([]string{l.name, l.Title, l.Goal, l.Layer, l.Suite}, " "))
	return !slices.ContainsFunc(split(query), func(asked string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return fits(word, asked) })
	})
}

// Loop describes one loop.
func (p Project) Loop(ctx context.Context, name string) (report.Card, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return report.Card{}, err
	}
	loop, err := findLoop(s.config, name)
	if err != nil {
		return report.Card{}, err
	}
	return p.card(s, loop), nil
}

func (p Project) card(s setup, loop namedLoop) report.Card {
	card := report.Card{
		Name: loop.name, Title: loop.Title, Goal: loop.Goal, Starter: loop.starter, Layer: loop.Layer, Dir: cmp.Or(loop.Dir, "."),
		Criteria: loop.Criteria, Tools: append([]string{}, loop.Tools...), Rounds: loop.MostRounds(), Schedule: loop.Schedule,
		Budget: journal.Budget{Seconds: time.Duration(loop.TimeBudget).Seconds(), CostUSD: loop.CostBudget},
	}
	var damaged error
	if card.Streak, damaged = p.streak(loop); damaged != nil {
		card.Damaged = damaged.Error()
	}
	card.Stopped = card.AtCap()
	if chosen := loop.agentIn(s.config); chosen.Ollama != nil {
		card.Agent = "ollama:" + chosen.Ollama.Model
	} else {
		card.Agent = cmp.Or(chosen.Name, chosen.Run)
	}
	if last, found := p.Store.Latest(func(start journal.Start) bool { return start.Loop == loop.name && start.Kind.IsLoop() }, nil); found {
		entry := report.EntryOf(last)
		card.Last = &entry
	}
	p.describeWork(&card, s, loop)
	return card
}

// describeWork says where in this project a loop would work, and how it would be graded.
func (p Project) describeWork(card *report.Card, s setup, loop namedLoop) {
	within, err := p.loopScope(&s, loop.Loop, Target{Layer: loop.Layer}, nil)
	if err := cmp.Or(err, whyNotGradable(loop, s.config)); err != nil {
		card.Problem = err.Error()
	}
	card.Layer = cmp.Or(within.layer.Name, card.Layer)
	var dirs []string
	for _, check := range checksIn(within.layer, within.asked) {
		dirs = append(dirs, check.Dir)
	}
	if loop.Dir == "" && len(dirs) > 0 {
		card.Dir = strings.Join(slices.Compact(slices.Sorted(slices.Values(dirs))), ", ")
	}
	if loop.Score != "" {
		card.Grading = []string{"`" + loop.Score + "` improves beyond its noise", "the layer stays green"}
		return
	}
	criteria := (result.Account{}).Criteria(nil)
	if loop.Grow != nil {
		criteria = result.Accepted.Criteria()
	}
	for _, criterion := range criteria {
		card.Grading = append(card.Grading, criterion.Text)
	}
}
