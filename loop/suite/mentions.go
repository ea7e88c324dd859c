package suite

import (
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

const (
	// maxMentions is how many places are kept from one piece of output.
	maxMentions = 50
	// maxScannedLine is how much of a line is searched for places.
	maxScannedLine = 2 << 10
	maxLabelBytes  = 300
)

// lineSuffix matches what follows a file's name in compilers' and linters' messages:
// :3:7, (3,7), :[3,7], `", line 3` and `: line 3`.
var lineSuffix = lazyregexp.New(`:(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\)|:\[(\d+)(?:,\d+)?\]|(?:",|:) line (\d+)`)

// mentions finds the places in the project that a line of output names, each
// labelled with the rest of the line. Relative paths start in the folder from.
func (s Site) mentions(from, line string) []result.Frame {
	if !strings.ContainsAny(line, ":(,") {
		return nil
	}
	line = line[:min(len(line), maxScannedLine)]
	var frames []result.Frame
	done := 0
	for _, match := range lineSuffix.FindAllStringSubmatchIndex(line, 16) {
		file, ok := s.fileEnding(from, line[done:match[0]])
		done = match[1]
		if !ok {
			continue
		}
		group := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
		number, err := strconv.Atoi(line[match[group]:match[group+1]])
		if err == nil {
			label := shortText(strings.Trim(line[done:], " \t\n:,-)"), maxLabelBytes)
			frames = append(frames, result.Frame{Location: result.Location{File: file, Line: number}, Label: label})
		}
	}
	return frames
}

// fileEnding finds the longest end of a text that names a project file. Paths may hold spaces.
func (s Site) fileEnding(from, text string) (string, bool) {
	for start := max(0, len(text)-512); start < len(text); start++ {
		if start > 0 && !strings.ContainsRune(" \t\"'([<=:`", rune(text[start-1])) {
			continue
		}
		if file, ok := s.resolve(from, text[start:]); ok {
			return file, true
		}
	}
	return "", false
}

// addMentions appends the frames that are new, up to maxMentions.
func addMentions(frames []result.Frame, more ...result.Frame) []result.Frame {
	for _, frame := range more {
		if len(frames) < maxMentions && !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
	}
	return frames
}
