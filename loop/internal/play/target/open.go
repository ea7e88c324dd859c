package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/loop/config"
)

// Open starts a conversation. The context bounds only the start: the session lasts until it is closed.
func Open(ctx context.Context, target config.Target, setting Setting) (Session, error) {
	setting.Log, setting.Secrets = cmp.Or(setting.Log, io.Discard), cmp.Or(setting.Secrets, &Secrets{})
	switch {
	case target.Ollama != nil:
		return openTeam(ctx, target.Ollama, setting)
	case target.HTTP != nil:
		return openProduct(ctx, *target.HTTP, setting)
	case target.Command != nil:
		return openProgram(*target.Command, setting), nil
	}
	return nil, &Outage{errors.New(`this target holds no conversation. Give it "ollama", "http" or "command"`)}
}

func outagef(format string, args ...any) error { return &Outage{fmt.Errorf(format, args...)} }

// IsOutage reports whether an error says nothing about the code.
func IsOutage(err error) bool {
	_, ok := errors.AsType[*Outage](err)
	return ok
}

func requireAgents(required, online []string) error {
	for _, name := range required {
		if !slices.Contains(online, name) {
			return outagef("%w: the scenario needs %s, and the target has %s", ErrOffline, name, excerpt(strings.Join(online, ", ")))
		}
	}
	return nil
}

// isDirect reports whether the scenario is a private talk with its agent.
func (s Setting) isDirect() bool { return gjson.GetBytes(s.Scenario, "channel_type").Str == "dm" }

// addressee names who is taken to have spoken, where a target does not say. It is "" where any agent may answer.
func (s Setting) addressee(to string) string {
	if to == "" && len(s.Agents) > 0 {
		return s.Agents[0]
	}
	return to
}

// environment is what a program is told of the scenario.
func (s Setting) environment() []string {
	file, err := filepath.Rel(s.Dir, filepath.Join(s.Root, s.File))
	if err != nil {
		file = s.File
	}
	return append(slices.Clip(s.Env),
		"TRUEGREEN_SCENARIO_NAME="+s.Name, "TRUEGREEN_SCENARIO_FILE="+file, "TRUEGREEN_SCENARIO_KIND="+s.Kind,
		"TRUEGREEN_AGENTS="+strings.Join(s.Agents, " "), "TRUEGREEN_WORKSPACE="+s.Workspace)
}
