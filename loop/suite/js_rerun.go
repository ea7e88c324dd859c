package suite

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/result"
)

func (s *jsSuite) rerunOf(c result.Case, _ string) string {
	if c.Unit == s.Dir {
		line, _, _ := s.command()
		return s.fromRoot(line)
	}
	return s.rerunNamed(c, c.Fault || c.ID == c.Unit+"::[script]")
}

// rerunNamed renders the script's own call of the runner, for one file and, unless whole, one test.
func (s *jsSuite) rerunNamed(c result.Case, whole bool) string {
	name := strings.TrimPrefix(c.ID, c.Unit+"::")
	local, _ := s.local(c.Unit)
	build := ""
	if compiled := s.compiled()[c.Unit]; compiled != "" {
		local, _ = s.local(compiled)
		build = `PATH="$PWD/node_modules/.bin:$PATH" ` + Quote("sh", "-c", s.buildSteps()) + " && "
	}
	if strings.HasPrefix(local, "-") {
		local = "./" + local
	}
	words := slices.Clone(s.runner.rerunFlags)
	if !whole {
		pattern := jsNamePattern(name)
		if s.runner.name == "node" {
			pattern = nodeNamePattern(name, c.Parent != "")
		}
		words = append(words, fmt.Sprintf(`%s=^ ?%s$`, s.runner.nameFlag, pattern))
	}
	if s.runner.name == "jest" {
		words = append(words, "--runTestsByPath")
	}
	if s.rerunStart == "" {
		s.rerunStart = s.callWithoutPaths() + s.undoSettings()
	}
	return s.fromRoot(build + s.rerunStart + " " + Quote(append(words, local)...))
}

func (s *jsSuite) undoSettings() (flags string) {
	config := s.config()
	for _, setting := range slices.Sorted(maps.Keys(s.runner.undo)) {
		if config.has(setting) {
			flags += " " + s.runner.undo[setting]
		}
	}
	return flags
}

// callWithoutPaths renders the script's call of the runner for a shell in the suite's folder.
func (s *jsSuite) callWithoutPaths() string {
	words := slices.Clone(s.call.prefix)
	program := s.call.program
	if program == "" {
		program = s.runner.name
	}
	switch {
	case s.plugAndPlay():
		words = append(words, "yarn", program)
	case program != "node" && s.upward("node_modules/.bin/"+program) != "":
		bin, _ := filepath.Rel(s.folder(), s.upward("node_modules/.bin/"+program))
		words = append(words, Quote(bin))
	default:
		words = append(words, program)
	}
	words = append(words, s.call.flags...)
	if s.runner.name == "node" && !slices.Contains(s.call.args, "--test") {
		words = append(words, "--test")
	}
	return strings.Join(words, " ")
}
