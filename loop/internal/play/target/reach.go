package target

import (
	"slices"
	"strings"

	"truegreen/loop/config"
)

// SeesWorkspace reports whether a target is ever told where a scenario's files are.
func SeesWorkspace(target config.Target) bool {
	if target.HTTP == nil {
		return true
	}
	api, _ := target.HTTP.Resolved() // Opening it says what is wrong.
	return slices.ContainsFunc(placeholders(api), func(p config.Placeholder) bool {
		return p.Name == "workspace" || p.Name == "metadata" || strings.HasPrefix(p.Name, "metadata.workspace_context")
	})
}

// GivesMetadata reports whether a target's replies can have any.
func GivesMetadata(target config.Target) bool {
	if target.HTTP == nil {
		return true
	}
	api, _ := target.HTTP.Resolved()
	return api.Reply != nil && api.Reply.Metadata != ""
}

// MayPerform is false where a target is sure to refuse a step. Only a program has to be asked.
func MayPerform(target config.Target, action string) bool {
	switch {
	case target.Ollama != nil:
		return action == "channel_interject"
	case target.HTTP != nil:
		api, _ := target.HTTP.Resolved()
		_, described := api.Actions[action]
		return described
	}
	return true
}
