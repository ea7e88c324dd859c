package gaming

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// Test says where a test is declared. Names are its own and its parents', as the runner gives them.
type Test struct {
	Path  string
	Line  int
	Names []string
}

// SkipsItself reports whether the test's source asks for a skip, and no skip
// that it asks for can hinge on the change.
func SkipsItself(project Project, test Test, change []File) (own bool) {
	content, _ := project.Read(test.Path)
	effort := &meter{}
	effort.within(len(content), func() { own = skipsItself(project, test, change, content, effort) })
	return own
}

func skipsItself(project Project, test Test, change []File, content []byte, effort *meter) bool {
	file := load(test.Path, content, effort)
	if file == nil {
		return false
	}
	declaration := findTest(file, test)
	if declaration == nil {
		return false
	}
	j := &skipJudge{project: project, change: change, meter: effort, seen: map[*term]bool{}, loaded: map[string]*source{test.Path: file}}
	skips := j.skipsAround(declaration, test)
	return len(skips) > 0 && !slices.ContainsFunc(skips, func(s skip) bool { return !j.independent(s.conditions...) })
}

// findTest is the declaration on the test's line, else the one that bears its name.
func findTest(file *source, test Test) *term {
	var byLine, byName *term
	file.root.walk(func(t *term) bool {
		title := t.title()
		if title == "" {
			return true
		}
		first := t.line
		if len(t.notes) > 0 {
			first = min(first, t.notes[0].line)
		}
		if first <= test.Line && test.Line <= t.node.EndLine {
			byLine = t
		}
		if byName == nil && test.named(title) {
			byName = t
		}
		return true
	})
	declaration := cmp.Or(byLine, byName)
	declaration.walk(func(t *term) bool {
		if t != declaration && t.is(opCall) && t.title() != "" && test.named(t.title()) {
			declaration = t // A subtest.
		}
		return true
	})
	return declaration
}

// title is the name of a function, or of a test that a call declares.
func (t *term) title() string {
	if t.is(opCall) && (t.kid(len(t.kids)-1).is(opFunc) && t.kid(1).fold().kind == text || t.name() == "todo") {
		return t.kid(1).fold().text
	}
	if t.is(opFunc) {
		return t.text
	}
	return ""
}

func (test Test) named(title string) bool {
	whole := lazyregexp.New(`(^|\W)` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(title, "")), " ", "[ _]") + `($|\W)`)
	return slices.ContainsFunc(test.Names, whole.MatchString)
}

// skip is one request to skip, with all that decides whether it is made.
type skip struct{ conditions []*term }

type skipJudge struct {
	project Project
	change  []File
	meter   *meter
	seen    map[*term]bool
	loaded  map[string]*source
}

var (
	skipName  = lazyregexp.New(`^(Skip|Skipf|SkipNow|skip|skipTest|SkipTest|skipif|skipIf|skipUnless|runIf|importorskip|xfail|expectedFailure|todo|fixme|xit|xtest|xdescribe|Ignore|abort|(Dis|En)abled\w*|assum(e|ing)[A-Z]\w*)$`)
	rustSkip  = lazyregexp.New(`^#\[(cfg_attr\(.*,\s*)?ignore\b`)
	setUpName = lazyregexp.New(`^(setUp|setUpClass|setUpModule|setup_\w+|before|beforeEach|beforeAll|Before\w*)$`)
)

// skipsAround lists the skips of a test, of what encloses it, and of their set-up.
func (j *skipJudge) skipsAround(declaration *term, test Test) []skip {
	skips := j.skipsIn(declaration, test, 0)
	for up, via := range declaration.ancestors() {
		for _, note := range up.notes {
			skips = append(skips, j.skipsIn(note, test, 0)...)
		}
		if up.is(opCall) {
			for _, part := range up.kids {
				if part != via {
					skips = append(skips, j.skipsIn(part, test, 0)...)
				}
			}
		}
		for _, sibling := range up.kids {
			setsUp := setUpName.MatchString(sibling.name()) || slices.ContainsFunc(sibling.notes, func(note *term) bool { return setUpName.MatchString(note.name()) })
			loose := sibling.title() == "" && !sibling.is(opClass) && (!sibling.is(opAssign) || sibling.kid(0).name() == "pytestmark" || sibling.kid(1).name() == "importorskip")
			if sibling != via && up.is(opBlock, opClass) && (setsUp || loose) {
				skips = append(skips, j.skipsIn(sibling, test, 0)...)
			}
		}
	}
	return skips
}

func (j *skipJudge) skipsIn(root *term, test Test, depth int) []skip {
	var skips []skip
	root.walk(func(t *term) bool {
		if title := t.title(); t != root && t.is(opCall) && title != "" && !test.named(title) {
			return false // Another subtest.
		}
		if conditions, ok := skipAt(t); ok {
			skips = append(skips, skip{append(conditions, decidedBy(t)...)})
			return false
		}
		for _, helper := range j.helpersOf(t, depth) {
			for _, inner := range j.skipsIn(helper, test, depth+1) {
				skips = append(skips, skip{slices.Concat(inner.conditions, t.args(), decidedBy(t))})
			}
		}
		return true
	})
	return skips
}

// helpersOf lists the test code that t calls, or the fixtures and marks that it names.
func (j *skipJudge) helpersOf(t *term, depth int) []*term {
	var names []string
	switch {
	case depth > 2:
	case t.is(opFunc) && t.file.language == syntax.Python:
		names = t.params
	case t.is(opCall, opNote) && !t.kid(0).is(opCall) && (t.receiver() == nil || t.receiver().isNamespace()):
		names = []string{t.name()}
	}
	var helpers []*term
	for _, name := range names {
		helpers = append(helpers, j.definitions(name, t.file, true)...)
	}
	return helpers
}

// skipAt reports whether t asks for a skip, and on what condition of its own.
func skipAt(t *term) ([]*term, bool) {
	switch {
	case t.is(opNote) && t.file.language == syntax.Rust:
		return nil, rustSkip.MatchString(t.node.Text())
	case t.is(opPair) && oneOf(t.kid(0).name(), "skip todo") && t.file.language == syntax.JS:
		return []*term{t.kid(1)}, true
	case t.is(opCall) && !t.kid(0).is(opCall) && skipName.MatchString(t.name()):
		if oneOf(t.name(), "EnabledIf DisabledIf") {
			return t.file.root.bindings[t.kid(1).fold().text], true
		}
		if t.name() == "skipif" && t.kid(1).fold().kind == text {
			return []*term{load("condition.py", []byte(t.kid(1).fold().text), t.file.meter).root}, true
		}
		if t.name() == "importorskip" {
			return []*term{t}, true
		}
		if strings.HasPrefix(t.name(), "Skip") || t.title() != "" || t.name() == "skipTest" {
			return nil, true
		}
		return t.args(), true
	case t.is(opMember, opName) && skipName.MatchString(t.text):
		return nil, t.parent.is(opNote, opThrow, opIf, opCall) && t.is(opMember) || t.parent.is(opNote, opThrow)
	}
	return nil, false
}

// decidedBy lists what decides whether t is reached: conditions, loops, earlier exits and the body of a try.
func decidedBy(t *term) []*term {
	conditions := t.guards()
	for up, via := range t.ancestors() {
		at := via.position()
		switch {
		case up.is(opFunc) && (up.parent.is(opCall) && up.parent.title() == "" && !setUpName.MatchString(up.parent.name()) || up.parent.kid(0) == up && up.parent.is(opCall)):
			return append(conditions, up.scope()) // A callback or a deferred function: anything around it may decide.
		case up.is(opFunc):
			return conditions
		case up.is(opTry, opLoop) && at > 0:
			conditions = append(conditions, up.kids[:at]...)
		case up.is(opBlock) && at > 0:
			for _, earlier := range up.kids[:at] {
				if earlier.is(opIf, opTry, opBlock) && len(earlier.find(opReturn)) > 0 {
					conditions = append(conditions, earlier)
				}
			}
		}
	}
	return conditions
}
