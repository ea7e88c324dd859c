package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var (
	jsTestCall  = lazyregexp.New(`^[xf]?(it|test|specify)$`)
	jsGroupCall = lazyregexp.New(`^[xf]?(describe|context|suite)$`)
	jsSkips     = strings.Fields("skip todo failing fails fixme skipIf runIf expectFailure")
	jsModifiers = append(strings.Fields("only each for concurrent sequential serial describe"), jsSkips...)
)

func (f *frame) jsTests(n *node, prefix string, outer context, marks []mark) {
	base, links := chain(n)
	switch {
	case n.Is("if_statement"):
		outer = outer.under(n, conditional, f.value(n.Child("condition")))
	case n.Is("for_in_statement"):
		outer = outer.over(f.table(n.Child("right")))
	case n.Is("statement_block") && slices.ContainsFunc(n.Parts(), func(n *node) bool { return n.Is("return_statement") && n.Part(0) == nil }):
		leave := n.Part(slices.IndexFunc(n.Parts(), func(n *node) bool { return n.Is("return_statement") }))
		marks = append(slices.Clip(marks), markAt(leave, "return"))
	case !n.Is("call_expression"):
	case base == nil && (jsTestCall.MatchString(links[0].name) || jsGroupCall.MatchString(links[0].name)) &&
		!slices.ContainsFunc(links[1:], func(l link) bool { return l.name != "" && !slices.Contains(jsModifiers, l.name) }):
		f.jsDeclaration(n, links, prefix, outer, marks)
		return
	case oneOf(links[len(links)-1].name, "forEach", "map"):
		outer = outer.over(f.table(n.Child("function").Part(0)))
	}
	for _, child := range n.Parts() {
		f.jsTests(child, prefix, outer, marks)
	}
}

func (f *frame) jsDeclaration(n *node, links []link, prefix string, outer context, marks []mark) {
	args := links[len(links)-1].args
	marks = slices.Clip(marks)
	note := func(word string, site *node, condition *term) {
		if word == "only" {
			f.hazards = append(f.hazards, hazard{"only " + prefix + stringValue(at(args, 0)), site, Skipped, "A test is focused, so the other tests of its file no longer run."})
		} else if slices.Contains(jsSkips, word) {
			marks = append(marks, mark{newTerm(compound, word, site, condition), site})
		}
	}
	note(map[byte]string{'x': "skip", 'f': "only"}[links[0].name[0]], links[0].node.Part(0), nothing)
	for i, step := range links[1:] {
		if oneOf(step.name, "each", "for") {
			outer = outer.over(f.eachTable(step.args))
		} else if i+2 < len(links) {
			note(step.name, step.node, f.value(at(step.args, 0)))
		} else {
			note(step.name, cmp.Or(step.node.Child("function"), step.node), nothing)
		}
	}
	var function *node
	for _, arg := range args {
		if arg.Is(functionKinds...) {
			function = arg
		} else if arg.Is("identifier") && function == nil {
			function = f.localFunction([]link{{name: arg.Text(), node: arg}})
		} else if options := f.value(arg); options.head == "list" {
			for _, option := range options.kids {
				if option.kind == pair && option.kids[0].hash != no.hash {
					note(option.head, option.node, nothing)
				}
			}
		}
	}
	name := prefix + stringValue(at(args, 0))
	if jsGroupCall.MatchString(links[0].name) || len(links) > 1 && links[1].name == "describe" {
		if body := function.Child("body"); body != nil {
			f.jsTests(body, name+" > ", outer, marks)
		}
	} else if function != nil {
		f.addTest(name, n, function, outer, append(marks, f.subtestSkips(function)...))
	}
}

// subtestSkips finds the options that skip a subtest of node's runner.
func (f *frame) subtestSkips(function *node) []mark {
	var marks []mark
	for _, option := range function.Find("pair") {
		key, value, _ := pairOf(option)
		if call := option.Parent.Parent.Parent; oneOf(key, "skip", "todo") && value.Text() != "false" && strings.HasSuffix(nameOf(call), ".test") {
			marks = append(marks, markAt(option, key+" "+stringValue(at(arguments(call), 0))))
		}
	}
	return marks
}
