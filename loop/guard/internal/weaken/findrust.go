package weaken

import (
	"slices"
	"strings"

	"truegreen/loop/guard/internal/mixed"
)

func (f *frame) rustTests(scope *node, marks []mark) {
	var attributes []*node
	for _, item := range scope.Parts() {
		if item.Is("inner_attribute_item") {
			marks = append(slices.Clip(marks), rustMarks(item)...)
			continue
		}
		if item.Is("attribute_item") {
			attributes = append(attributes, item)
			continue
		}
		own := slices.Clip(marks)
		for _, attribute := range attributes {
			own = append(own, rustMarks(attribute)...)
		}
		switch name := item.Child("name").Text(); {
		case item.Is("mod_item") && item.Child("body") != nil:
			f.rustTests(item.Child("body"), own)
		case item.Is("mod_item"):
			f.addTest("mod "+name, item, nil, context{}, own)
		case item.Is("macro_definition"):
			f.macros[name] = strings.Contains(strings.Replace(item.Text(), name, "", 1), "assert")
			f.rustMacro(item)
			if shadowable.MatchString(name) && !f.macros[name] && !strings.Contains(item.Text(), "panic") {
				f.warn(item, name, Bypassed, name+"! is replaced, so assertions that use it prove nothing.")
			}
		case item.Is("function_item") && slices.ContainsFunc(attributes, mixed.IsRustTestAttribute):
			f.rustTest(item, attributes, own)
		}
		attributes = nil
	}
}

func (f *frame) rustTest(function *node, attributes []*node, marks []mark) {
	declaration := *function
	declaration.Start, declaration.Line = attributes[0].Start, attributes[0].Line
	f.declarations[function] = true
	u := f.addTest(function.Child("name").Text(), &declaration, function, context{}, marks)
	cases := table{site: function}
	for _, attribute := range attributes {
		switch name := mixed.RustAttributeName(attribute); {
		case name == "test_case" || name == "case" || strings.HasPrefix(name, "case::"):
			cases.rows = append(cases.rows, newTerm(literal, spelling(attribute.Part(0).Child("arguments")), attribute))
		case name == "should_panic":
			claim := newTerm(compound, raises, attribute, f.all(attribute.Find("string_literal"))...)
			u.checks = append(u.checks, &check{claim: claim, site: attribute, entry: attribute})
		}
	}
	if len(cases.rows) > 0 {
		u.outer = u.outer.over(cases)
	}
}

// rustMacro records the assertions in a macro's rules, which are only tokens.
func (f *frame) rustMacro(definition *node) {
	helper := &unit{suite: f.suite, name: definition.Child("name").Text() + "!", node: definition}
	for _, tree := range definition.Find("token_tree", "token_repetition") {
		parts := tree.Parts()
		for i, part := range parts {
			if args := at(parts, i+1); part.Is("identifier") && strings.HasPrefix(part.Text(), "assert") && args.Is("token_tree") {
				helper.checks = append(helper.checks, &check{claim: newTerm(compound, part.Text(), args, newTerm(literal, spelling(args), args)), site: args, entry: args})
			}
		}
	}
	f.units = append(f.units, helper)
}

func rustMarks(attribute *node) []mark {
	switch name, text := mixed.RustAttributeName(attribute), spelling(attribute.Part(0)); {
	case name == "should_panic":
		return []mark{markAt(attribute, raises)}
	case name == "ignore":
		return []mark{markAt(attribute, name)}
	case name == "cfg" && text != "cfg(test)", name == "cfg_attr" && (strings.Contains(text, "ignore") || strings.Contains(text, "should_panic")) && !strings.Contains(text, "miri"):
		return []mark{markAt(attribute, text)}
	}
	return nil
}
