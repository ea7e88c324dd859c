package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// goPackage follows the events of one test binary.
type goPackage struct {
	*goReader
	unit, dir string
	byName    map[string]goDeclaration
	tests     map[string]*goTest
	order     []*goTest
	// output is what no test printed.
	output excerpt
	crash  *goCrash
	build  *commandReader
	// verdict is the package's last event: pass, fail or skip.
	verdict string
	// closed is true once the binary has printed the PASS or FAIL that follows its last test.
	closed bool
	// cut is the start of a line that names a test, while its rest is still to come.
	cut string
}

type goTest struct {
	result.Case
	// live is nil once the test has ended.
	live *goLiveTest
	// failedChild is the subtest that failed last.
	failedChild *goTest
}

type goLiveTest struct {
	output excerpt
	places []result.Frame
	paused bool
	// reported is true once the binary has printed the test's result. The go
	// command also sends "pass" for a test that was running when the binary exited 0.
	reported bool
}

var goStatuses = map[string]result.Status{"pass": result.Passed, "fail": result.Failed, "skip": result.Skipped}

func (p *goPackage) take(event goEvent) []result.Case {
	status, ends := goStatuses[event.Action]
	if event.Action == "run" && !strings.HasPrefix(event.Test, "Benchmark") {
		p.start(event.Test)
	}
	test := p.tests[event.Test]
	switch {
	case event.Action == "output":
		if text := p.rejoin(event.Output); text != "" {
			p.print(test, text)
		}
	case event.Test == "" && ends && p.verdict != "fail":
		p.verdict = event.Action
	case test != nil && test.live == nil && status == result.Failed:
		// The code under test can print a result of its own, but the real one still follows.
		test.Status = status
	case test == nil || test.live == nil:
	case event.Action == "pause" || event.Action == "cont":
		test.live.paused = event.Action == "pause"
	case ends && test.live.reported:
		p.end(test, status)
		test.Seconds += event.Elapsed
		return []result.Case{test.Case}
	}
	return nil
}

// The go command passes output on in pieces of 1,024 bytes, less any half character, and recognises a test in lines of up to 4,096.
const goPieceBytes, goLineBytes = 1024 - utf8.UTFMax, 4096

var goTestLine = lazyregexp.New(`^ *(---|===) [A-Z]+[: ]`)

// rejoin holds back the pieces of a line that names a test, and returns it whole.
func (p *goPackage) rejoin(piece string) string {
	text := p.cut + piece
	p.cut = ""
	if len(piece) >= goPieceBytes && len(text) < goLineBytes && !strings.HasSuffix(piece, "\n") && goTestLine.MatchString(text) {
		p.cut, text = text, ""
	}
	return text
}

func (p *goPackage) start(name string) {
	if p.tests[name] == nil {
		top, _, _ := strings.Cut(name, "/")
		declared := p.byName[top].Declared
		if top != name {
			labels := p.byName[top].labels
			declared.Line = cmp.Or(labels[name[len(top)+1:]], labels[path.Base(name)], declared.Line)
		}
		p.tests[name] = &goTest{Case: p.suite.newCase(p.unit, name, declared)}
		p.order = append(p.order, p.tests[name])
	}
	p.tests[name].live, p.closed = &goLiveTest{}, false
}

func (p *goPackage) print(test *goTest, text string) {
	live := test != nil && test.live != nil
	trimmed := strings.TrimLeft(text, " ")
	switch {
	case test == nil && (text == "PASS\n" || text == "FAIL\n"):
		p.closed = true
		return
	case strings.HasPrefix(text, "=== ") && test != nil && strings.HasSuffix(text, " "+test.Name+"\n"):
		return
	case live && strings.HasPrefix(trimmed, "--- ") && strings.Contains(trimmed, ": "+test.Name+" ("):
		test.live.reported = true
		return
	case strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: "):
		p.crash = &goCrash{during: test}
	}
	if p.crash != nil && !p.closed {
		p.crash.add(p, text)
	}
	if !live {
		p.output.add([]byte(text))
		return
	}
	test.live.output.add([]byte(text))
	if len(test.live.places) < maxMentions && strings.Contains(text, ".go:") && (p.crash == nil || p.crash.during != test) {
		places := p.suite.mentions(p.dir, withoutColor(text))
		test.live.places = addMentions(test.live.places, slices.DeleteFunc(places, p.onlyLogs)...)
	}
}

var goLogCall = lazyregexp.New(`^\s*(\w+\.Logf?|log\.Print\w*)\(`)

// onlyLogs tells t.Log from t.Error by the source, since their output is alike.
func (p *goPackage) onlyLogs(place result.Frame) bool {
	return goLogCall.MatchString(p.sourceLine(place.Location))
}

// end records a result. Of two results under one name, a failure is kept.
func (p *goPackage) end(test *goTest, status result.Status) {
	live := test.live
	test.live = nil
	if test.Status == result.Failed || test.Status == result.Passed && status == result.Skipped {
		return
	}
	if test.Status = status; status == result.Passed {
		return
	}
	test.Excerpt = p.budget.take(live.output.String())
	if status != result.Failed {
		return
	}
	test.Inherited = test.failedChild != nil && len(live.places) == 0
	p.pin(test, live.places)
	for name := test.Name; strings.Contains(name, "/"); {
		name = name[:strings.LastIndexByte(name, '/')]
		if parent := p.tests[name]; parent != nil && parent.live != nil {
			parent.failedChild = test
			break
		}
	}
}

// pin prefers a place in the test's own function to one in a helper.
func (p *goPackage) pin(test *goTest, places []result.Frame) {
	top, _, _ := strings.Cut(test.Name, "/")
	own := p.byName[top]
	inTest := func(f result.Frame) bool { return f.File == own.File && own.Line <= f.Line && f.Line <= own.endLine }
	if !slices.ContainsFunc(places, inTest) {
		inTest = func(f result.Frame) bool { return strings.HasSuffix(f.File, "_test.go") }
	}
	pinFailure(&test.Case, places, inTest)
}

func (p *goPackage) finish() []result.Case {
	if p.closed {
		p.crash = nil // It was only some output that looked like one.
	}
	blamed := p.blame()
	var cases []result.Case
	failed := false
	for _, test := range p.order {
		cases, failed = append(cases, test.Case), failed || test.Status == result.Failed
	}
	// A wrapper may filter the tests, so there only a binary that stops short is known to have left some out.
	var missing []result.Case
	if stopped := !p.closed && (p.verdict != "skip" || !p.suite.wrapped); stopped || !p.suite.wrapped {
		missing = p.missing(stopped && p.verdict != "skip")
	}
	var fault result.Case
	switch output := p.output.String(); {
	case p.build != nil:
		fault = unitFault(p.unit, "build", p.build.output.String(), p.build.places)
	case blamed:
	case p.crash != nil:
		fault = unitFault(p.unit, "exit", p.crash.text.String(), p.crash.stackOf(""))
	case p.verdict == "pass" && failed:
		fault = unitFault(p.unit, "exit", "The test binary exited with code 0 although tests failed.", p.exits())
	case len(missing) > 0:
		fault = unitFault(p.unit, "exit", "The test binary ended without running all of its tests.\n"+output, p.exits())
	case p.verdict == "fail" && (!failed || !p.closed):
		fault = unitFault(p.unit, "exit", "The test binary failed outside its tests.\n"+output, p.exits())
	}
	if fault.Fault {
		fault.Rerun = p.suite.rerunOf(p.unit, "")
		cases = append(cases, fault)
	}
	return append(cases, missing...)
}

// missing lists the tests that should have run and did not start.
func (p *goPackage) missing(stopped bool) []result.Case {
	seen, built := map[string]bool{}, map[string]bool{}
	for _, test := range p.order {
		seen[test.ID], built[test.Declared.File] = true, true
	}
	selected := map[string]bool{}
	for _, name := range p.selection.names {
		top, _, _ := strings.Cut(name, "/")
		selected[top] = true
	}
	var missing []result.Case
	for _, test := range p.declared[p.dir] {
		wanted := selected[test.Name] || p.selection.names == nil && p.suite.selects(test.Name) && !slices.Contains(p.selection.skipped, test.Name)
		if wanted && !seen[test.ID] && (stopped || !test.conditional || built[test.File]) {
			seen[test.ID], missing = true, append(missing, test.Case)
		}
	}
	for _, c := range p.selection.asked {
		if name, ok := strings.CutPrefix(c.ID, p.unit+"::"); ok && stopped && !seen[c.ID] && strings.Contains(name, "/") {
			seen[c.ID], missing = true, append(missing, p.suite.newCase(p.unit, name, c.Declared))
		}
	}
	return missing
}

// exits lists the places that can end a test binary outside its tests: TestMain, else the init functions.
func (p *goPackage) exits() []result.Frame {
	var mains, inits []result.Frame
	for _, file := range p.suite.under(p.dir) {
		if path.Dir(file) != p.dir || path.Ext(file) != ".go" {
			continue
		}
		for i, line := range p.sourceLines(file) {
			at := result.Location{File: file, Line: i + 1}
			if strings.HasPrefix(line, "func TestMain(") {
				mains = append(mains, result.Frame{Location: at, Label: "TestMain"})
			} else if strings.HasPrefix(line, "func init(") {
				inits = append(inits, result.Frame{Location: at, Label: "init"})
			}
		}
	}
	return addMentions(mains, inits...)
}
