package hook

import (
	"strconv"
	"strings"
	"time"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/suite"
)

// NoteLimit bounds every call of a hook but the one that runs the tests.
const NoteLimit = 30 * time.Second

// Options say how a turn is judged.
type Options struct {
	// Layer is "" for all of them.
	Layer string
	// Handbacks is the most times that the agent is sent back to work after one prompt.
	Handbacks int
	// Timeout bounds one verification.
	Timeout time.Duration
}

// Defaults are the options that a hook's command line need not give.
var Defaults = Options{Handbacks: 3, Timeout: 30 * time.Minute}

// Command is how a tool is to call Truegreen.
type Command struct {
	Program string
	Options
}

func (c Command) line(tool Tool) string {
	words := []string{c.Program, "hooks", "run", tool.Name()}
	if c.Layer != "" {
		words = append(words, "--layer", c.Layer)
	}
	if c.Handbacks != Defaults.Handbacks {
		words = append(words, "--handbacks", strconv.Itoa(c.Handbacks))
	}
	if c.Timeout != Defaults.Timeout {
		words = append(words, "--timeout", c.Timeout.String())
	}
	return suite.Quote(words...)
}

var ownCommand = lazyregexp.New(`truegreen[^/\s]* hooks run (claude|cursor)\b`)

// isOwn recognises the command wherever the program lies, and under whatever name it now runs.
func isOwn(line, program string) bool {
	return ownCommand.MatchString(line) || strings.HasPrefix(line, suite.Quote(program, "hooks", "run")+" ")
}

// allowance is a tool's limit in seconds, which leaves the hook time to say that it reached its own.
func allowance(limit time.Duration) int { return int((limit + 30*time.Second).Seconds()) }

// handler is one hook in either tool's settings.
type handler struct {
	Type      string `json:"type,omitempty"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout"`
	LoopLimit int    `json:"loop_limit,omitempty"`
}

// entry is an item for the list of an event's hooks.
type entry struct {
	event string
	value any
}
