package target

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"truegreen/loop/config"
)

// A collaboration has the usual rounds unless it asks for others, and never over the most.
const usualRounds, mostRounds = 2, 20

// speakingOrder is who answers a message.
type speakingOrder struct {
	// prompt is the message as the agents see it.
	prompt   string
	speakers []string
	// limit bounds the replies, those of agents who are drawn in by a mention included.
	limit int
}

var (
	// mention leaves out e-mail addresses, and attachments such as @file:main.go.
	mention       = regexp.MustCompile(`(?:^|[^\pL\pN_@])@([\pL\pN_]+(?:[.-][\pL\pN_]+)*)(:[^\s*])?`)
	collaboration = regexp.MustCompile(`^\s*/collaborate((?:\s+--(?:(?:rounds|messages)[ =]\d+|repo[ =]\S+|[\w-]+))*)(?:\s+|$)`)
	countFlag     = regexp.MustCompile(`--(rounds|messages)[ =](\d+)`)
)

// mentions lists the agents that a text mentions, in order. A model seldom keeps a name's case.
func mentions(text string, agents []string) []string {
	var found []string
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		at := slices.Index(agents, match[1])
		if at < 0 {
			at = slices.IndexFunc(agents, func(name string) bool { return strings.EqualFold(name, match[1]) })
		}
		if at >= 0 && match[2] == "" {
			found = withNew(found, agents[at])
		}
	}
	return found
}

// withNew appends those names that the list lacks.
func withNew(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(slices.Clip(list), name)
		}
	}
	return list
}

func (t *team) orderOf(content, to string) (speakingOrder, error) {
	known := t.present
	if len(t.config.Agents) == 0 {
		known = withNew(known, to) // One model answers to any name.
	}
	order := speakingOrder{prompt: content, speakers: mentions(content, known)}
	command := collaboration.FindStringSubmatch(content)
	switch {
	case len(order.speakers) > 0:
	case command != nil:
		order.speakers = t.present
	case to != "":
		if err := requireAgents([]string{to}, known); err != nil {
			return order, err
		}
		order.speakers = []string{to}
	default:
		order.speakers = t.present[:1]
	}
	order.limit = max(cmp.Or(t.config.MaxTurns, config.DefaultMaxTurns), len(order.speakers))
	if command != nil {
		order.prompt = content[len(command[0]):]
		order.collaborate(command[1])
	}
	return order, nil
}

// collaborate applies the flags of /collaborate: each agent speaks once a round, up to a number of messages.
func (o *speakingOrder) collaborate(flags string) {
	counts := map[string]int{}
	for _, flag := range countFlag.FindAllStringSubmatch(flags, -1) {
		count, _ := strconv.Atoi(flag[2]) // An overflow gives the largest number.
		counts[flag[1]] = count
	}
	agents := len(o.speakers)
	if agents > 1 { // One agent has no one to answer.
		o.speakers = slices.Repeat(o.speakers, min(cmp.Or(counts["rounds"], usualRounds), mostRounds))
	}
	if counts["rounds"] > 0 {
		o.limit = len(o.speakers)
	}
	o.limit = min(cmp.Or(counts["messages"], o.limit), agents*mostRounds)
}
