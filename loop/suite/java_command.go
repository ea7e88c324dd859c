package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// noPredictiveSelection keeps Develocity from choosing tests by their history.
const noPredictiveSelection = "-Dpts.enabled=false"

// javaCommand is a build tool's call: the check's own, else the default one.
type javaCommand struct {
	env, call, args []string
	// wrapped is true for a command such as `make test`, whose arguments are unknown.
	wrapped bool
}

func newJavaCommand(site Site, wrapper, tool string) javaCommand {
	if line, ok := parseCommandLine(site.Run); ok && slices.Contains([]string{wrapper, tool}, path.Base(line.argv[0])) {
		return javaCommand{env: line.env, call: line.argv[:1], args: line.argv[1:]}
	}
	return javaCommand{call: site.findTool(wrapper, tool), args: []string{"test"}, wrapped: site.Run != ""}
}

// findTool prefers the project's wrapper, which pins the tool's version, and returns the words that start it.
func (s Site) findTool(wrapper, tool string) []string {
	for dir, up := s.Dir, "./"; ; dir, up = path.Dir(dir), strings.TrimPrefix(up, "./")+"../" {
		if s.has(path.Join(dir, wrapper)) {
			if s.findProgram(up+wrapper) == "" {
				return []string{"sh", up + wrapper} // Checkouts made on Windows lose the executable bit.
			}
			return []string{up + wrapper}
		}
		if dir == "." {
			return []string{tool}
		}
	}
}

// argv returns the command with its program's full path.
func (c javaCommand) argv(site Site, advice string, args ...string) ([]string, error) {
	program := site.findProgram(c.call[0], c.env...)
	if program == "" {
		return nil, fmt.Errorf("cannot find `%s`. %s", c.call[0], advice)
	}
	return slices.Concat([]string{program}, c.call[1:], args), nil
}
