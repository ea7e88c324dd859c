package weaken

import (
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
		if slices.ContainsFunc(annotations(method), func(n *node) bool { return annotationName(n) == "Parameters" }) {
			shared = shared.over(f.providedTable(method))
		}
	}
	for _, member := range scope.Parts() {
		marks, outer, isTest := slices.Clip(marks), shared, false
		name := member.Child("name").Text()
		var expected []*node
		for _, annotation := range annotations(member) {
			kind := annotationName(annotation)
			isTest = isTest || javaTestAnnotation.MatchString(kind)
			if oneOf(kind, "Ignore", "Disabled") {
				marks = append(marks, markAt(annotation, "disabled"))
			} else if javaSkipAnnotation.MatchString(kind) {
				marks = append(marks, markAt(annotation, spelling(annotation)))
			} else if strings.HasSuffix(kind, "Source") {
				outer = outer.over(f.javaSource(annotation, name))
			}
			for _, option := range annotation.Find("element_value_pair") {
				if key, value, _ := pairOf(option); oneOf(key, "expected", "expectedExceptions") {
					marks, expected = append(marks, markAt(option, raises)), append(expected, value)
				} else if key == "enabled" && value.Text() != "true" {
					marks = append(marks, markAt(option, "disabled"))
				}
			}
		}
		modifiers := member.Part(0).Text()
		if member.Is("class_declaration") {
			f.javaTests(member.Child("body"), prefix+name+".", append(marks, f.uncollectedClass(member)...))
		} else if junit3 := strings.HasPrefix(name, "test") && strings.Contains(scope.Parent.Child("superclass").Text(), "TestCase") && !f.words["Test"]; member.Is("method_declaration") && (isTest || junit3) {
			if member.Part(0).Is("modifiers") && hiddenMethod.MatchString(modifiers) {
				marks = append(marks, markAt(member.Child("name"), "not collected"))
			}
			u := f.addTest(prefix+name, member, member, outer, marks)
			for _, value := range expected {
				u.checks = append(u.checks, &check{claim: newTerm(compound, raises, value, f.value(value)), site: value, entry: value})
			}
		}
	}
}

var hiddenMethod = lazyregexp.New(`\s(private|static)$`)

func (f *frame) uncollectedClass(class *node) []mark {
	abstract := class.Part(0).Is("modifiers") && strings.HasSuffix(class.Part(0).Text(), "abstract")
	// JUnit runs an inner class only if it is marked.
	unmarked := class.Parent != f.root && f.words["jupiter"] && !slices.ContainsFunc(annotations(class), func(n *node) bool { return annotationName(n) == "Nested" })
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
	return f.table(first(value, annotation))
}
