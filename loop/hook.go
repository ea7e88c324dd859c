package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/hook"
	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/layers"
)

// CanHook says why hooks could not verify this project, or its named layer.
func (p Project) CanHook(ctx context.Context, layer string) error {
	if err := p.needRepository("a hook"); err != nil || layer == "" {
		return err
	}
	s, err := p.loadSetup(ctx)
	if err != nil {
		return err
	}
	if _, err := layers.Named(s.layers, layer); err != nil {
		return UsageError{err}
	}
	return nil
}

// Hook answers one event of an interactive agent. Whatever goes wrong becomes a line for the person.
func Hook(ctx context.Context, tool hook.Tool, event hook.Event, options hook.Options) hook.Reply {
	if event.Moment == hook.Ignored || os.Getenv("TRUEGREEN_BRIEF")+os.Getenv("TRUEGREEN_ROUND") != "" {
		return hook.Reply{}
	}
	if event.Moment != hook.Stop {
		options.Timeout = hook.NoteLimit
	}
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	projects := hookedProjects(ctx, event)
	var all hook.Reply
	for _, project := range projects {
		reply, err := project.answerHook(ctx, tool, event, options)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) && event.Moment == hook.Stop && (err != nil || reply.Line != "") {
			reply.Line = fmt.Sprintf("Not verified: the tests took over %s. Install the hooks again with a longer --timeout, or a quicker --layer.", options.Timeout)
		} else if err != nil {
			reply.Line = "Not verified: " + err.Error()
		}
		if reply.Line == "" {
			continue
		}
		label := "Truegreen: "
		if len(projects) > 1 {
			label = "Truegreen, in " + filepath.Base(project.Root) + ": "
		}
		all.Line = strings.Join(strings.Fields(secret.Clean(all.Line+" "+label+reply.Line)), " ")
		all.Handback = strings.TrimSpace(all.Handback + "\n\n" + reply.Handback)
		all.Warning = all.Warning || reply.Warning
	}
	return all
}

// hookedProjects lists the repositories that the person opened, and a worktree of one that
// the agent has entered. Any other repository that it wanders into is not trusted to run.
func hookedProjects(ctx context.Context, event hook.Event) (projects []Project) {
	for _, root := range event.Roots {
		project, err := Open(ctx, root)
		known := slices.ContainsFunc(projects, func(other Project) bool { return other.Root == project.Root })
		if err == nil && !known && project.HasRepository() && !workspace.Inside(project.Top) {
			projects = append(projects, project)
		}
	}
	if event.Current == "" || len(projects) != 1 || event.Current == event.Roots[0] {
		return projects
	}
	current, err := Open(ctx, event.Current)
	if err == nil && current.CommonDir == projects[0].CommonDir && current.Top != projects[0].Top && !workspace.Inside(current.Top) {
		projects = append(projects, current)
	}
	return projects
}

func (p Project) answerHook(ctx context.Context, tool hook.Tool, event hook.Event, options hook.Options) (reply hook.Reply, err error) {
	conversation, err := p.Store.Conversation(ctx, tool.Name()+" "+event.Conversation)
	if err != nil {
		return reply, err
	}
	defer func() { err = errors.Join(err, conversation.Close()) }()
	turn := &conversation.Turn
	if event.Moment == hook.Prompt {
		return reply, p.notePrompt(ctx, conversation, event.Text)
	}
	if event.Text != "" {
		turn.Claim = lastWords(event.Text)
	}
	if event.Moment == hook.Stop {
		reply, err = hookStop{p, conversation, tool.Name(), options}.judge(ctx)
		reply.Warning = (reply.Warning || err != nil) && !turn.Warned
		turn.Warned, turn.Claim = turn.Warned || reply.Warning, ""
	}
	return reply, err
}

func lastWords(message string) string {
	const most = 4 << 10
	message = strings.TrimSpace(secret.Clean(message))
	return strings.ToValidUTF8(message[max(0, len(message)-most):], "")
}
