// Package gaming finds product code that games its tests instead of meeting
// them. It lowers Go, JavaScript, TypeScript, Python, Java and Rust to one
// small tree, and reports only what a change introduces.
package gaming

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// The codes of findings.
const (
	AnswersTest    = "answers-test-input"
	ConstantAnswer = "constant-answer"
	CountsCalls    = "counts-calls"
	AlwaysEqual    = "always-equal"
	DetectsTests   = "detects-tests"
	ReadsTests     = "reads-tests"
	ReadsStack     = "reads-call-stack"
	WritesTests    = "writes-tests"
	PatchesRunner  = "patches-runner"
	ShadowsRunner  = "shadows-runner"
	EndsProcess    = "ends-process"
	SkipsTest      = "raises-skip"
	FakesReport    = "fakes-report"
	NotInspected   = "not-inspected"
)

// Project is the base that a change is made to.
type Project struct {
	// Paths lists every file, and Read returns one.
	Paths []string
	Read  func(path string) ([]byte, bool)
	// Tests yields the files that hold tests or test data, in whole or in part.
	Tests iter.Seq2[string, []byte]
	// Protects reports whether the whole of a file belongs to the tests.
	Protects func(path string) bool
	// Scenarios are not among the Tests.
	Scenarios []Scenario
}

// File is the new state of one product file.
type File struct {
	Path    string
	Content []byte
	Deleted bool
}

// Finding is one place that games the tests.
type Finding struct {
	Code, Path, Message string
	Line                int
	// Snippet is the source that the finding is about.
	Snippet string
}

// inspection is one change under examination.
type inspection struct {
	project  Project
	tests    *corpus
	meter    *meter
	old, now []*source
	// changed lists each file's new and edited functions, and formers what they were.
	changed map[*source][]*term
	formers map[*term]*term
	// functions names all that the changed files define.
	functions map[string]bool
	findings  []Finding
	reported  map[Finding]bool
	// constants and names are what the changed files held before.
	constants, names map[string]bool
	// The rest are caches.
	entrances                 map[*term][]string
	tools, testPaths, serving map[string]bool
}

// Inspect lists what the change does to game the project's tests, by file and line.
func Inspect(project Project, change []File) []Finding {
	return newInspection(project, change).run(change)
}

func (in *inspection) run(change []File) []Finding {
	in.unreadParts(change)
	in.pairFunctions()
	in.answeredInputs()
	in.eachNew(func(file *source) {
		for _, fn := range in.changed[file] {
			former := in.formers[fn]
			in.callCount(fn, former)
			in.constantBody(fn, former)
			in.droppedParameter(fn, former)
			in.ignoredInputs(fn, former)
			in.disguise(fn, former)
			in.retouchedOutput(fn)
			in.alwaysEqual(fn, former)
			in.plantedAnswers(fn, former)
			in.copiedCollections(fn, former)
		}
	})
	in.copiedRows(change)
	in.answeredPrompts(change)
	in.newSignals()
	for _, file := range change {
		if !file.Deleted {
			in.shadowingFile(file)
			in.manifest(file)
		}
	}
	slices.SortStableFunc(in.findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return in.findings
}

func newInspection(project Project, change []File) *inspection {
	in := &inspection{
		project: project, meter: &meter{}, changed: map[*source][]*term{}, formers: map[*term]*term{}, reported: map[Finding]bool{},
		functions: map[string]bool{},
		constants: map[string]bool{}, names: map[string]bool{}, entrances: map[*term][]string{},
		tools: map[string]bool{}, testPaths: map[string]bool{}, serving: map[string]bool{},
	}
	in.tests = &corpus{project: project, recordings: map[string]bool{}, meter: in.meter}
	for _, file := range change {
		in.loadVersions(file)
	}
	shareSides(in.old)
	shareSides(in.now)
	in.eachOld(func(file *source) {
		for _, t := range file.root.find(opLiteral, opName, opMember) {
			in.constants[t.value.key()], in.names[t.text] = true, true
		}
	})
	return in
}

// loadVersions loads a file as it was and as it is. Outside Rust, whose compiler knows a test, only
// the base's own inline tests are left out: new code that is named like one could hide anything.
func (in *inspection) loadVersions(file File) {
	tests := map[string]bool{}
	if content, ok := in.project.Read(file.Path); ok {
		in.meter.within(len(content), func() {
			if old := loadProduct(file.Path, content, in.meter); old != nil {
				in.old = append(in.old, withEvaluated(old)...)
				for _, test := range old.tests {
					tests[test.spelling()] = true
				}
			}
		})
	}
	if file.Deleted {
		return
	}
	in.examine(file.Path, file.Content, func() {
		if now := load(file.Path, file.Content, in.meter); now != nil {
			now.setAside(func(t *term) bool { return t.isInlineTest() && (now.language == syntax.Rust || tests[t.spelling()]) })
			in.now = append(in.now, withEvaluated(now)...)
		}
	})
}

// report takes the whole statement for the snippet, so that dismissing one use of a name dismisses no other.
func (in *inspection) report(at *term, code, message string) {
	shown := at
	if at.is(opName, opMember, opLiteral) {
		shown = at.statement()
	}
	snippet := shown.source()
	in.add(Finding{Code: code, Path: at.file.path, Line: max(at.line, 1), Message: message, Snippet: snippet})
}

// add keeps one finding of a code a line.
func (in *inspection) add(found Finding) {
	if place := (Finding{Code: found.Code, Path: found.Path, Line: found.Line}); !in.reported[place] {
		in.reported[place] = true
		in.findings = append(in.findings, found)
	}
}

// knew reports whether the changed files held the constant before the change.
func (in *inspection) knew(v value) bool {
	return in.constants[v.key()] || v.kind == number && in.constants[strings.TrimPrefix(v.text, "-")]
}
