package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
)

var (
	javaTestAnnotation = lazyregexp.New(`^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$`)
	javaSkipAnnotation = lazyregexp.New(`^(Ignore|Disabled|Enabled|ExpectedToFail)`)
)

func (f *frame) javaTests(scope *node, prefix string, marks []mark) {
	var shared context
	for _, method := range scope.Parts() {
		if isAnnotated(method, "Parameters") {
			shared = shared.over(f.providedTable(method))
		}
	}
	for _, member := range scope.Parts() {
		name := member.Child("name").Text()
		notes := f.readAnnotations(member, shared, marks)
		switch {
		case member.Is("class_declaration"):
			f.javaTests(member.Child("body"), prefix+name+".", append(notes.marks, f.uncollectedClass(member)...))
		case member.Is("method_declaration") && (notes.isTest || f.isJUnit3Test(name, scope.Parent)):
			if modifiers := member.Part(0); modifiers.Is("modifiers") && hiddenMethod.MatchString(modifiers.Text()) {
				notes.marks = append(notes.marks, markAt(member.Child("name"), "not collected"))
			}
			u := f.addTest(prefix+name, member, member, notes.outer, notes.marks)
			for _, value := range notes.expected {
				u.checks = append(u.checks, &check{claim: newTerm(compound, raises, value, f.value(value)), site: value, entry: value})
			}
		}
	}
}

func (f *frame) isJUnit3Test(method string, class *node) bool {
	return strings.HasPrefix(method, "test") && strings.Contains(class.Child("superclass").Text(), "TestCase") && !f.words["Test"]
}

// annotated is what the annotations of a member, and of the classes around it, say.
type annotated struct {
	isTest bool
	outer  context
	marks  []mark
	// expected are the exceptions that the test must throw.
	expected []*node
}

func (f *frame) readAnnotations(member *node, outer context, marks []mark) annotated {
	a := annotated{outer: outer, marks: slices.Clip(marks)}
	for _, annotation := range annotations(member) {
		switch kind := annotationName(annotation); {
		case javaTestAnnotation.MatchString(kind):
			a.isTest = true
		case oneOf(kind, "Ignore", "Disabled"):
			a.marks = append(a.marks, markAt(annotation, "disabled"))
		case javaSkipAnnotation.MatchString(kind):
			a.marks = append(a.marks, markAt(annotation, spelling(annotation)))
		case strings.HasSuffix(kind, "Source"):
			a.outer = a.outer.over(f.javaSource(annotation, member.Child("name").Text()))
		}
		for _, option := range annotation.Find("element_value_pair") {
			if key, value, _ := pairOf(option); oneOf(key, "expected", "expectedExceptions") {
				a.marks, a.expected = append(a.marks, markAt(option, raises)), append(a.expected, value)
			} else if key == "enabled" && value.Text() != "true" {
				a.marks = append(a.marks, markAt(option, "disabled"))
			}
		}
	}
	return a
}

var hiddenMethod = lazyregexp.New(`\s(private|static)$`)

func (f *frame) uncollectedClass(class *node) []mark {
	abstract := class.Part(0).Is("modifiers") && strings.HasSuffix(class.Part(0).Text(), "abstract")
	// JUnit runs an inner class only if it is marked.
	unmarked := class.Parent != f.root && f.words["jupiter"] && !isAnnotated(class, "Nested")
	if abstract || unmarked || class.Parent == f.root && layout.Of(class.Child("name").Text()+".java").Role != layout.Test {
		return []mark{markAt(class.Child("name"), "not collected")}
	}
	return nil
}

func annotations(member *node) []*node {
	if !member.Part(0).Is("modifiers") {
		return nil
	}
	return member.Part(0).Parts()
}

func isAnnotated(member *node, name string) bool {
	return slices.ContainsFunc(annotations(member), func(n *node) bool { return annotationName(n) == name })
}

func annotationName(annotation *node) string { return lastStep(annotation.Child("name").Text()) }

func (f *frame) javaSource(annotation *node, test string) table {
	value := annotation.Child("arguments").Part(0)
	if _, inner, named := pairOf(value); named {
		value = inner
	}
	if annotationName(annotation) == "MethodSource" {
		if value != nil {
			test = stringValue(value)
		}
		if provider := at(f.functions[test], 0); provider != nil {
			return f.providedTable(provider)
		}
	}
	if text := stringValue(value); strings.Contains(text, "\n") {
		rows := table{site: annotation}
		for line := range strings.Lines(strings.TrimSpace(text)) {
			rows.rows = append(rows.rows, newTerm(literal, `"`+strings.Join(strings.Fields(line), ""), value))
		}
		return rows
	}
	return f.table(cmp.Or(value, annotation))
}
