package weaken

import (
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// matcher is what a library's assertion claims about its first arguments.
type matcher struct {
	// operator compares two arguments, or one with operand. Empty means "is true".
	operator string
	operand  *term
	negated  bool
	strict   strictness
}

// matchers is keyed by names in lower case, without "assert", "is", "to" and "be".
var matchers = func() map[string]matcher {
	table := map[string]matcher{}
	for names, m := range map[string]matcher{
		"equal equals eq eql equalto strictequal deepstrictequal deepequal dictequal listequal tupleequal setequal " +
			"sequenceequal multilineequal arrayequals iterableequals be is": {operator: "=="},
		"same sameas exactly": {operator: "==", strict: exacting},
		"equalvalues":         {operator: "==", strict: coercing},
		"notequal notequals ne notequalto notstrictequal notdeepequal notdeepstrictequal isnot notsame": {operator: "==", negated: true},
		"true ok truthy assert":         {},
		"false falsy notok":             {negated: true},
		"nil none null noerror iferror": {operator: "==", operand: null},
		"notnil notnone notnull error":  {operator: "==", operand: null, negated: true},
		"greater greaterthan above":     {operator: ">"},
		"less lessthan below":           {operator: "<"},
		"in":                            {operator: "in"},
		"notin":                         {operator: "in", negated: true},
		"greaterequal greaterorequal greaterthanorequal greaterthanorequalto": {operator: ">="},
		"lessequal lessorequal lessthanorequal lessthanorequalto":             {operator: "<="},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = m
		}
	}
	return table
}()

// matcherKey is the name under which matchers would know an assertion.
func matcherKey(name string) string {
	lower := strings.TrimSuffix(strings.ToLower(name), "_")
	key := matcherPrefix.ReplaceAllString(lower, "")
	if key == "" || key == "not" {
		key = strings.TrimPrefix(strings.TrimPrefix(lower, "to"), "assert")
	}
	if key == "" || strings.HasSuffix(lower, "_assert") {
		return "assert"
	}
	if _, known := matchers[strings.TrimSuffix(key, "f")]; known {
		return strings.TrimSuffix(key, "f") // Testify's variants with a format.
	}
	return key
}

// withoutMessage drops the arguments that only describe a failure.
func (f *frame) withoutMessage(name string, args []*node) []*node {
	args = slices.DeleteFunc(slices.Clone(args), func(arg *node) bool {
		key, _, _ := pairOf(arg)
		return oneOf(key, "msg", "message", "err_msg")
	})
	key, arity := matcherKey(name), len(args)
	switch m, known := matchers[key]; {
	case known && (m.operator == "" || m.operand != nil), takesOne.MatchString(key):
		arity = 1
	case known, takesTwo.MatchString(key), raisingName.MatchString(name) && f.language != syntax.Python:
		arity = 2
	case key == "indelta":
		arity = 3
	}
	if len(args) <= arity {
		return args
	}
	if f.language != syntax.Java {
		return args[:arity]
	}
	jupiter := f.words["jupiter"] || f.words["testng"]
	if isMessage(args[0]) && !jupiter {
		return args[1:]
	} else if isMessage(args[len(args)-1]) {
		return args[:len(args)-1]
	}
	return args
}

func isMessage(n *node) bool {
	return n.Is("lambda_expression") || isString(n) || n.Is("binary_expression", "method_invocation") && len(n.Find("string_literal")) > 0 ||
		oneOf(n.Text(), "msg", "message")
}

// match turns the named matcher and its arguments into claims.
func (f *frame) match(name string, args []*term, holds bool, n *node) []*term {
	key := matcherKey(name)
	m, known := matchers[key]
	if m.operand != nil {
		args = append(args, m.operand)
	}
	switch {
	case known && m.operator == "" && len(args) == 1:
		return relations(args[0], holds != m.negated, n)
	case known && m.operator != "" && len(args) == 2:
		t := operation(m.operator, n, args[0], args[1])
		t.strict = m.strict
		if name == "toStrictEqual" {
			t.strict = exacting
		}
		return relations(t, holds != m.negated, n)
	case raisingName.MatchString(name) && holds:
		key = raises
	case !holds:
		key = "not " + key
	}
	if alias, found := matcherAliases[key]; found {
		key = alias
	}
	return []*term{newTerm(compound, key, n, args...)}
}

// raises is the head of a claim that code fails. More arguments make it stricter.
const raises = "raises"

var matcherAliases = map[string]string{
	"not throwerror": "not throw", "called": "havebeencalled", "calledwith": "havebeencalledwith", "calledtimes": "havebeencalledtimes",
	"extend": "matchtypeof", "almostequals": "almostequal", "regexpmatches": "regex",
}
