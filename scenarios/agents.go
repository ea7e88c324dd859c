package scenarios

import (
	"regexp"
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// cast returns the target agent, and all the agents that are needed.
func (s scenario) cast() (target string, agents []string) {
	required := AgentNames(s.Root.Get("required_agents"))
	if s.is(vocabulary.Collab) {
		required = append(required, Mentions(s.Root.Get("agents").Str())...)
	}
	target = AgentName(s.Root.Get("target_agent").Str())
	if field := vocabulary.File(s.kind).Field("target_agent"); target == "" && field != nil {
		target = defaultOf(field).Str()
		// A scenario that lists its agents does not mean one that it left out.
		if len(required) > 0 && !slices.Contains(required, target) {
			target = required[0]
		}
	}
	for _, name := range append([]string{target}, required...) {
		if name != "" && !slices.Contains(agents, name) {
			agents = append(agents, name)
		}
	}
	return target, agents
}

// AgentName drops the @ of a mention.
func AgentName(text string) string { return strings.TrimLeft(strings.TrimSpace(text), "@") }

// AgentNames reads a list of agents.
func AgentNames(list *jsondoc.Node) []string {
	names := Words(list)
	for i, name := range names {
		names[i] = AgentName(name)
	}
	return names
}

// mention also takes in the rest of an attachment or a path, such as @file:main.go or @types/node, to tell those apart.
var mention = regexp.MustCompile(`(?:^|[^\pL\pN_@])@(\pL[\pL\pN_-]*)([:/]\S)?`)

// Mentions lists the names that follow an @ in a text.
func Mentions(text string) []string {
	var names []string
	for _, found := range mention.FindAllStringSubmatch(text, -1) {
		if found[2] == "" {
			names = append(names, found[1])
		}
	}
	return names
}
