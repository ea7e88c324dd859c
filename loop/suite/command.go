package suite

import (
	"errors"
	"fmt"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// Command returns the runner for a plain command: one case, judged by its exit code.
func Command() Runner { return plainCommand{} }

type plainCommand struct{}

func (plainCommand) Name() string                              { return "command" }
func (plainCommand) Stack() string                             { return "" }
func (plainCommand) Detect(Site) bool                          { return false }
func (plainCommand) Locate(Site, string, []byte) []result.Case { return nil }
func (plainCommand) Related(Site, string) ([]string, bool)     { return nil, true }
func (plainCommand) Canary(Site, string, []result.Case) Canary { return Canary{} }

func (plainCommand) Jobs(site Site, _ Request) ([]Job, error) {
	if strings.TrimSpace(site.Run) == "" {
		return nil, errors.New(`the check has no command. Give it a "run" or a "suite" key`)
	}
	return []Job{{Argv: []string{"sh", "-c", site.Run}, Dir: site.folder(), Reader: &commandReader{site: site}}}, nil
}

// commandReader keeps what any command's output says: its ends, the places that it names, and a missing tool.
type commandReader struct {
	site    Site
	output  excerpt
	places  []result.Frame
	refusal string
	// searched counts the lines that were searched for places.
	searched int
}

// maxSearchedLines keeps a loud command from being slowed down by its reader.
const maxSearchedLines = 20_000

// shellRefusal matches how sh, bash, env and make say that they could not start a program.
var shellRefusal = lazyregexp.New(`: (command not found|not found|No such file or directory|Permission denied|cannot execute.*)$`)

// makeRefusal matches the end of make's output after such a refusal. Each make that called it adds lines of its own.
var makeRefusal = lazyregexp.New(`\] Error 12[67](\n\w*make(\[\d+\])?: (Leaving directory .*|\*\*\* .* Error 2))*$`)

func (r *commandReader) Line(line []byte) ([]byte, []result.Case) {
	text := withoutColor(string(line))
	r.output.addLine([]byte(text))
	if r.searched < maxSearchedLines && strings.ContainsAny(text, ":(,") {
		r.searched++
		r.search(text)
	}
	r.noteRefusal(text)
	return logLine(line), nil
}

func (r *commandReader) noteRefusal(text string) {
	if len(text) < maxLabelBytes && strings.Contains(text, ": ") && shellRefusal.MatchString(text) {
		r.refusal = text
	}
}

func (r *commandReader) search(text string) {
	if len(r.places) < maxMentions {
		r.places = addMentions(r.places, r.site.mentions(r.site.Dir, text)...)
	}
}

// missingTool explains an exit code by which the shell says that it could not
// start a program. Make turns that code into its own, and quotes it.
func (r *commandReader) missingTool(exit Exit) (result.Check, bool) {
	underMake := exit.Code == 2 && makeRefusal.MatchString(r.output.String())
	if exit.TimedOut || r.refusal == "" || exit.Code != 126 && exit.Code != 127 && !underMake {
		return result.Check{}, false
	}
	reason := fmt.Sprintf("a program could not be started (%s). Install it or make it executable, or correct the check's command", r.refusal)
	return result.Check{State: result.CouldNotRun, Reason: reason}, true
}

func (r *commandReader) Finish(exit Exit) result.Check {
	if check, missing := r.missingTool(exit); missing {
		return check
	}
	id := "command::" + r.site.Run
	if r.site.Dir != "." {
		id = "command::" + r.site.Dir + "::" + r.site.Run
	}
	c := result.Case{ID: id, Name: r.site.Run, Status: result.Passed, Rerun: r.site.rerunCheck()}
	if exit.Code != 0 || exit.TimedOut {
		for line := range strings.Lines(string(r.output.tail)) { // It may have come after the last line that was searched.
			r.search(strings.TrimSuffix(line, "\n"))
		}
		c.Status, c.Excerpt, c.Frames = result.Failed, r.output.String(), r.places
		if c.Excerpt == "" {
			c.Excerpt = fmt.Sprintf("exit code %d, with no output", exit.Code)
		}
		if len(r.places) > 0 {
			c.Location = r.places[0].Location
		}
	}
	if exit.TimedOut {
		return stoppedAtLimit([]result.Case{c})
	}
	return result.Check{State: result.Completed, Cases: []result.Case{c}}
}

func stoppedAtLimit(cases []result.Case) result.Check {
	return result.Check{State: result.TimedOut, Reason: `it was stopped at its time limit. Look for a hang, or raise the check's "timeout"`, Cases: cases}
}

// settle compares a run's cases with its exit code.
func (r *commandReader) settle(tool string, exit Exit, cases []result.Case) result.Check {
	switch {
	case exit.TimedOut:
		return stoppedAtLimit(cases)
	case exit.Code != 0 && !result.AnyRed(cases):
		if check, missing := r.missingTool(exit); missing {
			return check
		}
		return r.incomplete(cases, "%s exited with code %d, but reported no failure", tool, exit.Code)
	case exit.Code > 128:
		return r.incomplete(cases, "%s was ended by signal %d", tool, exit.Code-128)
	}
	return result.Check{State: result.Completed, Cases: cases}
}

func (r *commandReader) incomplete(cases []result.Case, format string, args ...any) result.Check {
	reason := fmt.Sprintf(format, args...) + ". See the log"
	if output := strings.TrimSpace(r.output.String()); output != "" {
		reason += ", which ends: " + shortText(output[strings.LastIndexByte(output, '\n')+1:], maxLabelBytes)
	}
	return result.Check{State: result.Incomplete, Reason: reason, Cases: cases}
}
