package suite

import (
	"path"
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

var (
	terminalCodes = lazyregexp.New(`\x1b(\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))`)
	// lineSuffix matches what follows a file's name in compilers' and linters' messages:
	// :3:7, (3,7), :[3,7], `", line 3` and `: line 3`.
	lineSuffix = lazyregexp.New(`:(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\)|:\[(\d+)(?:,\d+)?\]|(?:",|:) line (\d+)`)
)

// withoutColor returns a line without terminal codes and without the end of a CRLF.
func withoutColor(line string) string {
	if strings.Contains(line, "\x1b") {
		line = terminalCodes.ReplaceAllString(line, "")
	}
	return strings.TrimSuffix(line, "\r")
}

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

// pinFailure puts a failure at the first of its places that inTest accepts, and keeps the others as its frames.
func pinFailure(c *result.Case, places []result.Frame, inTest func(result.Frame) bool) {
	if at := slices.IndexFunc(places, inTest); at >= 0 {
		c.Location = places[at].Location
	}
	c.Frames = nil
	for _, place := range places {
		if place.Location != c.Location {
			c.Frames = addMentions(c.Frames, place)
		}
	}
}

// shortText cuts a text to about limit bytes. The result shares no memory with a longer text.
func shortText(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}

// excerptBudget shortens excerpts once a run has so many failures that they would fill memory.
type excerptBudget struct{ spent int }

func (b *excerptBudget) take(text string) string {
	if b.spent += len(text); b.spent > 8<<20 {
		if space := strings.LastIndexAny(text[:min(len(text), 160)], " \n"); len(text) > 160 && space > 0 {
			return shortText(text, space) // Half a secret could not be recognised.
		}
		return shortText(text, 160)
	}
	return text
}

// unitFault returns the failure of a whole unit. Kind is one word, such as "build".
func unitFault(unit, kind, text string, places []result.Frame) result.Case {
	name := "[" + kind + "]"
	fault := result.Case{ID: unit + "::" + name, Name: name, Unit: unit, Status: result.Failed, Fault: true, Excerpt: text, Frames: places}
	if len(places) > 0 {
		fault.Location = places[0].Location
	}
	return fault
}

// named lists the project's files that have a base name.
func (s Site) named(base string) []string {
	var files []string
	for _, file := range s.Files {
		if strings.HasSuffix(file, base) && path.Base(file) == base {
			files = append(files, file)
		}
	}
	return files
}

// withinFolder reports whether a Root-relative path is the folder dir or lies below it.
func withinFolder(dir, file string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// logLine returns a copy of a line with its newline.
func logLine(line []byte) []byte {
	return append(append(make([]byte, 0, len(line)+1), line...), '\n')
}
