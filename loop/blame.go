package loop

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/result"
)

// culprit is what a program's complaint points at.
type culprit int

const (
	// unsaid is a program that failed without a word.
	unsaid culprit = iota
	failingTests
	projectFiles
	surroundings
)

var (
	exitLine    = regexp.MustCompile(`^.*? exited with (\d+):?`)
	aboutTests  = regexp.MustCompile(`(?i)\b(tests?|specs?)\b.*\b(fail|red\b|pass)|\bfail.*\b(tests?|specs?)\b`)
	notAProgram = []string{"126", "127"}
)

// blame reads a complaint of a hook or a formatter. A hook that runs the tests rejects a red base too, and is sound.
func (f *fixLoop) blame(complaint string, files []string) culprit {
	if exit := exitLine.FindStringSubmatch(complaint); exit != nil {
		if complaint = strings.TrimSpace(complaint[len(exit[0]):]); slices.Contains(notAProgram, exit[1]) {
			return surroundings
		}
	}
	switch {
	case complaint == "":
		return unsaid
	case aboutTests.MatchString(complaint) || slices.ContainsFunc(f.evidence.Base.Red(), func(c result.Case) bool { return mentions(complaint, c) }):
		return failingTests
	case slices.ContainsFunc(files, func(file string) bool {
		return strings.Contains(complaint, file) || path.Ext(file) != "" && strings.Contains(complaint, path.Base(file))
	}):
		return projectFiles
	}
	return surroundings
}
