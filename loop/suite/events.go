package suite

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"truegreen/loop/result"
)

// hookEvent is one line of the file that the reporters in hooks/ write.
type hookEvent struct {
	// Kind is start, end or exit for a runner; unit, done, skip, script or
	// fault for a file; test; error for a failure that belongs to no file;
	// left for a file or test that is another shard's; or foreign for a module that came from another checkout.
	Kind string
	// File is absolute. Name is the part of an id after it, or a fault's kind.
	File, Name, Title, Parent string
	// Selector is how the runner's command line names the test.
	Selector  string
	Line      int
	Status    result.Status
	Inherited bool
	Seconds   float64
	Code      int
	// Text explains a failure. Its places are in Frames, or else in Trace and Text.
	Text, Trace string
	Frames      []result.Frame
	// By is the process that wrote the event, and Seal signs its results at an end.
	By   int
	Seal string
}

const (
	// hookTick ends a line of output that only says that there are new events.
	hookTick      = "\x1etruegreen"
	maxEventBytes = 1 << 20
)

// hookedSuite is what the event reader asks of a language.
type hookedSuite interface {
	// declared lists the tests in a file's source.
	declared(file string) []sourceTest
	// sourceOf returns the file that a compiled test comes from, or else the file itself.
	sourceOf(file string) string
	// filesOf lists the test files that a unit's fault keeps from running, apart from the unit itself.
	filesOf(unit string) []string
	// rerunOf renders the command for a case, or for a fault's whole unit.
	rerunOf(c result.Case, selector string) string
	// places lists the project's places in a failure's text, innermost first.
	places(text string) []result.Frame
	// obstacle explains output that shows something not to be installed, or returns "".
	obstacle(text string) string
}

// eventReader turns the events of every runner that one job starts into cases.
type eventReader struct {
	commandReader
	tool      string
	suite     hookedSuite
	selection fileSelection
	share     *Share
	events    string
	offset    int64
	seals     seals

	cases   []result.Case
	index   map[string]int
	sources map[string]*sourceIndex
	budget  excerptBudget
	// open counts, by file, the starts that have no end yet.
	open map[string]int
	// skippedFiles, which may be folders, skipped themselves while they loaded.
	skippedFiles []string
	starts, ends int
	// failures counts unwanted cases too, as the exit code does.
	failures int
	// ownCode is the highest exit code of the runners themselves.
	ownCode          int
	problem, foreign string
}

func newEventReader(tool string, site Site, suite hookedSuite, selection fileSelection, home string) *eventReader {
	return &eventReader{
		commandReader: commandReader{site: site},
		tool:          tool, suite: suite, selection: selection, events: filepath.Join(home, "events.jsonl"),
		index: map[string]int{}, sources: map[string]*sourceIndex{}, open: map[string]int{}, seals: seals{},
	}
}

func (r *eventReader) sharing(share *Share) *eventReader {
	r.share = share
	return r
}

func (r *eventReader) Line(line []byte) ([]byte, []result.Case) {
	if text, ticked := bytes.CutSuffix(line, []byte(hookTick)); ticked {
		return bytes.Clone(r.seals.takeKey(text)), r.catchUp()
	}
	text := withoutColor(string(line[:min(len(line), maxScannedLine)]))
	r.output.addLine([]byte(text))
	r.noteRefusal(text)
	return logLine(line), nil
}

// catchUp takes the whole lines that are new in the event file, and returns the cases that ended.
func (r *eventReader) catchUp() (ended []result.Case) {
	file, err := os.Open(r.events)
	if err != nil {
		return nil
	}
	defer file.Close()
	lines := bufio.NewReaderSize(io.NewSectionReader(file, r.offset, 1<<62), maxEventBytes)
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && len(line) < maxEventBytes {
			return ended
		}
		r.offset += int64(len(line))
		if c, ok := r.take(line); ok {
			ended = append(ended, c)
		}
	}
}

// take applies one line, and returns the case that it ends, if any.
func (r *eventReader) take(line []byte) (result.Case, bool) {
	var event hookEvent
	if err := json.Unmarshal(line, &event); err != nil {
		r.problem = "its report has a line that cannot be read"
		return result.Case{}, false
	}
	r.seals.note(event, line)
	file := r.relative(event.File)
	if source := r.suite.sourceOf(file); source != file {
		file, event.Line = source, 0
	}
	switch event.Kind {
	case "start":
		r.starts++
	case "end":
		r.ends++
	case "exit":
		r.ownCode = max(r.ownCode, event.Code)
	case "unit":
		r.open[file]++
	case "done":
		r.open[file] = max(0, r.open[file]-1)
		if r.share != nil && r.share.Has(Piece{Unit: file}) {
			r.share.Ran(Piece{Unit: file})
		}
	case "skip":
		r.skippedFiles = append(r.skippedFiles, file)
	case "left":
		if r.share != nil {
			r.share.Saw(Piece{file, event.Name})
		}
	case "foreign":
		r.foreign = event.File
	case "error":
		r.problem = "it failed outside any test file: " + shortText(firstLineOf(withoutColor(event.Text)), maxLabelBytes)
	case "fault":
		return r.record(r.fault(file, event))
	case "script":
		return r.record(r.test(file, hookEvent{Name: "[script]", Title: filepath.Base(file), Line: 1, Status: result.Passed}))
	case "test":
		return r.record(r.test(file, event))
	}
	return result.Case{}, false
}

// relative names a file from Root, though git may ignore it, as it does compiled tests.
func (r *eventReader) relative(file string) string {
	if local, inside := strings.CutPrefix(file, r.site.Root+"/"); inside {
		return local
	}
	if file == "" || file == r.site.Root {
		return r.site.Dir
	}
	return r.site.in(filepath.Base(file))
}
