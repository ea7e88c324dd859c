package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"truegreen/loop/config"
	"truegreen/loop/journal"
	"truegreen/loop/report"
	"truegreen/loop/result"
	"truegreen/scenarios/jsondoc/jsonedit"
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

// AddLoop copies a starter into the configuration, and leaves the rest of the file as it is.
func (p Project) AddLoop(ctx context.Context, name string) (report.Card, error) {
	card, err := p.Loop(ctx, name)
	if err != nil {
		return card, err
	}
	file := filepath.Join(p.Root, config.FileName)
	if !card.Starter {
		return card, Usagef("loop %q is already in %s, which was left as it is", card.Name, file)
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("{}\n"), nil
	}
	if err == nil {
		text, err = jsonedit.Set(text, config.Starters()[card.Name], "loops", card.Name)
	}
	if err == nil {
		_, err = config.Parse(text)
	}
	if err == nil {
		err = jsonedit.Save(file, text)
	}
	if err != nil {
		return card, fmt.Errorf("cannot add the loop to %s, which was left as it is: %w", file, err)
	}
	card.Starter = false
	return card, nil
}

// Rearm sets a loop's failed verifications in a row back to none.
func (p Project) Rearm(ctx context.Context, name string) (report.Card, error) {
	card, err := p.Loop(ctx, name)
	if err != nil {
		return card, err
	}
	if card.Last != nil && card.Last.Running { // Its end would write over the count.
		return card, Usagef("loop %q is running; re-arm it once run %s has ended", card.Name, card.Last.ID)
	}
	if err := p.Store.SetFailures(card.Name, 0); err != nil {
		return card, err
	}
	return p.Loop(ctx, name)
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
