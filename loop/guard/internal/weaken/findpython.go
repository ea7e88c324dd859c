package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/mixed"
)

var pythonSkip = lazyregexp.New(`(^|\.)(skip|skipif|skipIf|skipUnless|xfail|expectedFailure|fixture|nottest)$`)

func (f *frame) pythonTests(scope *node, prefix string, outer context, marks []mark) {
	for _, statement := range scope.Parts() {
		assignment := unwrap(statement)
		switch assignment.Child("left").Text() {
		case "pytestmark":
			list := []*node{assignment.Child("right")}
			if list[0].Is("list", "tuple") {
				list = list[0].Parts()
			}
			outer, marks = f.pythonMarks(list, outer, marks)
		case "__test__", "__unittest_skip__":
			marks = append(slices.Clip(marks), markAt(statement, spelling(assignment)))
		}
	}
	for _, statement := range scope.Parts() {
		definition := cmp.Or(statement.Child("definition"), statement)
		var decorators []*node
		for _, part := range statement.Parts() {
			if part.Is("decorator") {
				decorators = append(decorators, part.Part(0))
			}
		}
		inner, marks := f.pythonMarks(decorators, outer, marks)
		switch name := prefix + definition.Child("name").Text(); {
		case definition.Is("class_definition"):
			if !mixed.IsPythonTest(definition) && len(definition.Child("superclasses").Parts()) == 0 {
				marks = append(slices.Clip(marks), markAt(definition.Child("name"), "not collected"))
			}
			f.pythonTests(definition.Child("body"), name+".", inner, marks)
		case mixed.IsPythonTest(definition):
			// A later definition replaces an earlier one of the same name.
			if len(f.functions[definition.Child("name").Text()]) > 1 {
				f.units = slices.DeleteFunc(f.units, func(u *unit) bool { return u.name == name })
			}
			f.addTest(name, statement, definition, inner, marks)
		case statement.Is("delete_statement"), unwrap(statement).Is("assignment"):
			f.unbind(prefix, cmp.Or(unwrap(statement).Child("left"), statement))
		case statement.Is("if_statement"):
			f.pythonTests(statement.Child("consequence"), prefix, outer.under(statement, conditional, f.value(statement.Child("condition"))), marks)
		}
	}
}

// unbind forgets the tests whose names a statement deletes or gives another value.
func (f *frame) unbind(prefix string, target *node) {
	for _, n := range target.Find("identifier") {
		if name := prefix + n.Text(); strings.HasPrefix(strings.ToLower(n.Text()), "test") && !n.Parent.Is("attribute") {
			f.units = slices.DeleteFunc(f.units, func(u *unit) bool { return u.name == name || strings.HasPrefix(u.name, name+".") })
		}
	}
}

// swallows reports whether a decorator of this file catches what the test throws.
func (f *frame) swallows(decorator string) bool {
	w := &walker{frame: f}
	return slices.ContainsFunc(at(f.functions[decorator], 0).Find("except_clause"), func(handler *node) bool {
		kind := handler.Child("value")
		return (kind == nil || catchesAssertions.MatchString(kind.Text()) || strings.HasPrefix(kind.Text(), "Exception")) && !w.canFail(handler)
	})
}

func (f *frame) pythonMarks(decorators []*node, outer context, marks []mark) (context, []mark) {
	for _, decorator := range decorators {
		site := decorator
		if site.Parent.Is("decorator") {
			site = site.Parent
		}
		if definitions := f.reaching(decorator); decorator.Is("identifier") && len(definitions) == 1 {
			decorator = cmp.Or(definitions[0].value, decorator)
		}
		switch name, args := nameOf(decorator), arguments(decorator); {
		case strings.HasSuffix(name, "parametrize") && len(args) > 1:
			_, value, _ := pairOf(args[1])
			outer = outer.over(f.table(cmp.Or(value, args[1])))
		case strings.HasSuffix(name, "parameterized.expand"):
			outer = outer.over(f.table(at(args, 0)))
		case f.swallows(name):
			outer = outer.caught(site)
		case pythonSkip.MatchString(name):
			condition := nothing
			if _, _, named := pairOf(at(args, 0)); len(args) > 0 && !named && !strings.HasSuffix(name, "skip") {
				condition = f.value(args[0])
			}
			marks = append(slices.Clip(marks), mark{newTerm(compound, strings.ToLower(lastStep(name)), site, condition), site})
		}
	}
	return outer, marks
}
