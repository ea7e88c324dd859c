package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"truegreen/loop/result"
)

// sourceIndex holds what one file declares.
type sourceIndex struct {
	tests  []sourceTest
	byID   map[string]sourceTest
	tables []sourceTest
}

func (r *eventReader) source(file string) *sourceIndex {
	if r.sources[file] == nil {
		index := &sourceIndex{tests: r.suite.declared(file), byID: map[string]sourceTest{}}
		for _, test := range index.tests {
			index.byID[test.ID] = test
			if test.yields != nil {
				index.tables = append(index.tables, test)
			}
		}
		r.sources[file] = index
	}
	return r.sources[file]
}

// declaration finds the test, or the table of tests, that a reported name comes from.
func (i *sourceIndex) declaration(file, name string, line int) sourceTest {
	if test, ok := i.byID[file+"::"+name]; ok {
		return test
	}
	// A title such as "%s" fits any name, so the nearest table above the reported line wins.
	var found sourceTest
	for _, table := range i.tables {
		if table.yields(name) && (found.ID == "" || table.Line <= line) {
			found = table
		}
	}
	return found
}

func (r *eventReader) test(file string, event hookEvent) result.Case {
	declared := r.source(file).declaration(file, cmp.Or(event.Parent, event.Name), event.Line)
	line := cmp.Or(declared.Line, event.Line)
	if event.Parent != "" && declared.yields == nil {
		line = cmp.Or(event.Line, line)
	}
	c := newSourceTest(file, event.Name, cmp.Or(event.Title, event.Name), line).Case
	c.Status, c.Inherited, c.Seconds = event.Status, event.Inherited, event.Seconds
	switch {
	case event.Parent != "":
		c.Parent = file + "::" + event.Parent
	case declared.ID != c.ID:
		c.Parent = declared.ID
	}
	// A runner may not say what it would have skipped, or that a pass was an expected failure.
	if declared.skipped && declared.ID == c.ID && (c.Status == result.Passed && r.tool == "jest" || c.Status == result.NotRun) {
		c.Status = result.Skipped
	}
	if c.Status == result.Failed {
		c.Excerpt = r.excerptOf(event.Text)
		pinFailure(&c, r.placesOf(event), func(frame result.Frame) bool { return frame.File == file })
	}
	c.Rerun = r.suite.rerunOf(c, event.Selector)
	return c
}

// fault puts a unit's failure at the innermost place in the project, which is where a syntax error is.
func (r *eventReader) fault(file string, event hookEvent) result.Case {
	c := unitFault(file, event.Name, r.excerptOf(event.Text), nil)
	if file == r.site.Dir {
		c.Name = r.tool + " " + c.Name
	} else {
		c.Name = path.Base(file) + " " + c.Name
		c.Location = result.Location{File: file, Line: 1}
	}
	c.Declared = c.Location
	pinFailure(&c, r.placesOf(event), func(result.Frame) bool { return true })
	c.Rerun = r.suite.rerunOf(c, "")
	return c
}

func isFault(c result.Case, kind string) bool { return c.Fault && c.ID == c.Unit+"::["+kind+"]" }

func (r *eventReader) placesOf(event hookEvent) []result.Frame {
	var places []result.Frame
	for _, frame := range event.Frames {
		var ok bool
		if frame.File, ok = r.site.resolve(r.site.Dir, frame.File); ok {
			places = addMentions(places, frame)
		}
	}
	if len(places) > 0 && event.Kind != "fault" {
		return places
	}
	return addMentions(places, r.suite.places(withoutColor(event.Trace+"\n"+event.Text))...)
}

// excerptOf leaves out the frames of runners and libraries, and the checkout's own path.
func (r *eventReader) excerptOf(text string) string {
	lines := slices.DeleteFunc(strings.Split(messageFirst(withoutColor(text)), "\n"), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "at ") && !r.inProject(line)
	})
	text = strings.ReplaceAll(strings.Join(lines, "\n"), "file://"+r.site.Root+"/", "")
	return r.budget.take(clip(strings.ReplaceAll(text, r.site.Root+"/", "")))
}

func (r *eventReader) inProject(frame string) bool {
	return !slices.ContainsFunc([]string{"node_modules/", "node:", "(<anonymous>)", strings.TrimSuffix(r.events, "events.jsonl")},
		func(foreign string) bool { return strings.Contains(frame, foreign) })
}

// statusRank orders the reports on one case: its phases, or runs in several projects. The worst one counts.
var statusRank = map[result.Status]int{result.NotRun: 1, result.Skipped: 2, result.Passed: 3, result.Flaky: 4, result.Failed: 5}

// record merges a report into its case, and returns the case if this was its first result.
func (r *eventReader) record(c result.Case) (result.Case, bool) {
	if statusRank[c.Status] == 0 {
		r.problem = "its report has a test with no known status"
		return c, false
	}
	if c.Status == result.Failed {
		r.failures++
	}
	at, seen := r.index[c.ID]
	if !seen {
		r.index[c.ID], r.cases = len(r.cases), append(r.cases, c)
		return c, c.Status != result.NotRun && r.wants(c)
	}
	old := &r.cases[at]
	first := old.Status == result.NotRun && c.Status != result.NotRun
	c.Seconds += old.Seconds
	switch {
	case statusRank[c.Status] > statusRank[old.Status]:
		*old = c
	case c.Status == result.Failed && !strings.Contains(old.Excerpt, c.Excerpt):
		old.Excerpt, old.Inherited = clip(old.Excerpt+"\n\n"+c.Excerpt), old.Inherited && c.Inherited
	}
	old.Seconds = c.Seconds
	return *old, first && r.wants(c)
}

// wants reports whether the request covers a case: itself, what it comes from, or a file that it holds up.
func (r *eventReader) wants(c result.Case) bool {
	if c.Fault {
		return r.selection.hasFile(c.Unit) || c.Unit == r.site.Dir || slices.ContainsFunc(r.suite.filesOf(c.Unit), r.selection.hasFile)
	}
	// A parent's id is shorter than its subtest's, unless it is a table's, which ends the chain.
	for !r.selection.has(c.ID) {
		at, ok := r.index[c.Parent]
		if !ok || len(c.Parent) >= len(c.ID) {
			return c.Parent != "" && r.selection.has(c.Parent)
		}
		c = r.cases[at]
	}
	return true
}

// sourceTest is a test as its file declares it.
type sourceTest struct {
	result.Case
	// skipped is true where the source itself skips the test, or expects it to fail.
	skipped bool
	// yields is set for a table of tests, and accepts the names that come from it.
	yields func(name string) bool
}

func newSourceTest(file, name, title string, line int) sourceTest {
	at := result.Location{File: file, Line: line}
	return sourceTest{Case: result.Case{ID: file + "::" + name, Name: title, Status: result.NotRun, Location: at, Declared: at, Unit: file}}
}
