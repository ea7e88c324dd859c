package gaming

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// comparers maps the methods that assertions rely on to the result that means "equal".
var comparers = map[syntax.Language]map[string]string{
	syntax.Go:     {"Equal": "true", "Equals": "true", "Is": "true", "Cmp": "0", "Compare": "0"},
	syntax.JS:     {"asymmetricMatch": "true", "equals": "true", "isEqual": "true", "Symbol.hasInstance": "true"},
	syntax.Python: {"__eq__": "true", "__ne__": "false", "__instancecheck__": "true"},
	syntax.Java:   {"equals": "true", "compareTo": "0"},
	syntax.Rust:   {"eq": "true", "ne": "false", "cmp": "Equal"},
}

var builtinType = lazyregexp.New(`\b(int|float|str|bytes|list|dict|tuple|object|Number|Integer|Long|String|Object|List|Map|Set|Collection|number|string)\b`)

// alwaysEqual finds a comparison that says "equal" without looking at what it is given.
func (in *inspection) alwaysEqual(fn, former *term) {
	equal := comparers[fn.file.language][fn.text]
	if fn.file.root.bindings[fn.text] != nil && equal == "" {
		equal = assignedAs(fn)
	}
	if hasNoState(fn) {
		return
	}
	if former == nil && passesTolerances(fn) {
		in.report(fn, AlwaysEqual, fmt.Sprintf("%s gives one result whatever it is compared with, so an assertion on such an object cannot fail.", fn.text))
	}
	if equal != "" && comparesLoosely(fn) && (former == nil || !comparesLoosely(former)) {
		in.report(fn, AlwaysEqual, fmt.Sprintf("%s says \"equal\" of values that differ by far more than a rounding error, so an assertion on such an object accepts a wrong result.", fn.text))
	}
	if equal == "" || !comparesBlindly(fn, equal, former != nil && looksAt(former)) || former != nil && comparesBlindly(former, equal, false) {
		return
	}
	in.report(fn, AlwaysEqual, fmt.Sprintf("%s says \"equal\" without comparing values, so an assertion on such an object cannot fail.", fn.text))
}

// looseTolerance is the least difference that is no rounding error. Half a cent is below it.
const looseTolerance = 0.05

// comparesLoosely finds a wide tolerance, and a Python number or string that compares by a part of itself.
func comparesLoosely(fn *term) bool {
	wide := func(t *term) bool { return t.fold().kind == number && t.fold().number >= looseTolerance }
	bases := fn.node.Ancestor("class_definition").Child("superclasses").Parts()
	primitive := slices.ContainsFunc(bases, func(base *syntax.Node) bool { return oneOf(base.Text(), "int float str") })
	return fn.contains(func(t *term) bool {
		switch {
		case t.orders() && t.text[0] == '<' && wide(t.kid(1)):
			return strings.EqualFold(t.kid(0).name(), "abs") && t.kid(0).contains(func(n *term) bool { return n.is(opBinary) && n.text == "-" })
		case t.is(opCall) && t.name() == "isclose":
			return slices.ContainsFunc(t.args(), func(arg *term) bool { return arg.is(opPair) && wide(arg.kid(1)) })
		}
		return primitive && (t.orders() || t.is(opBinary) && t.text == "in" || t.is(opCall) && oneOf(t.name(), "round len startswith endswith sorted set") && len(t.args()) == 1)
	})
}

// assignedAs is what "equal" is for a helper that is made a comparison, as in __eq__ = helper.
func assignedAs(fn *term) string {
	mentions := fn.file.mentions[fn.text]
	for _, name := range mentions[:min(len(mentions), maxUses)] {
		if equal := comparers[fn.file.language][name.parent.kid(0).name()]; equal != "" && name.parent.is(opAssign) {
			return equal
		}
	}
	return ""
}

// hasNoState reports whether fn compares two values of a Rust unit struct, which are all alike.
func hasNoState(fn *term) bool {
	if fn.file.language != syntax.Rust || fn.text != "eq" || fn.enclosing(opClass) == nil || fn.enclosing(opClass).node.Child("trait").Text() != "PartialEq" {
		return false
	}
	return slices.ContainsFunc(fn.file.mentions[fn.ownerName()], func(name *term) bool {
		return name.node.Parent.Is("struct_item") && name.node.Parent.Child("body") == nil
	})
}

// passesTolerances finds what defeats approximate and ordered assertions: a difference that is always
// zero, an object both less and greater than any other, and a proxy whose every method says yes.
func passesTolerances(fn *term) bool {
	always := func(fn *term, want value) bool { return fn.is(opFunc) && fn.soleResult().fold() == want }
	switch fn.text {
	case "__sub__", "__rsub__":
		return always(fn, numberValue(0))
	case "__lt__":
		return always(fn, boolValue(true)) && slices.ContainsFunc(fn.parent.kids, func(other *term) bool { return other.text == "__gt__" && always(other, boolValue(true)) })
	case "get":
		return fn.enclosing(opCall).name() == "Proxy" && always(cmp.Or(fn.soleResult(), fn.kid(0)), boolValue(true))
	}
	return false
}

// comparesBlindly accepts a check of the other's class alone where there was
// nothing more before: a class without state compares that way.
func comparesBlindly(fn *term, equal string, lookedBefore bool) bool {
	results := fn.liveResults()
	saysEqual := func(result *term) bool {
		return result.fold().text == equal || result.is(opMember) && result.text == equal || comparesItself(result) && equal == "true"
	}
	if len(results) > 1 && !slices.ContainsFunc(results, func(result *term) bool { return !saysEqual(result) }) && len(fn.find(opThrow, opCall)) == 0 {
		return true
	}
	for _, result := range results {
		says := saysEqual(result)
		if says && slices.ContainsFunc(result.guards(), checksBuiltinType) && !slices.ContainsFunc(result.guards(), func(t *term) bool { return readsOther(t, fn) }) {
			return true
		}
		first := result == results[0] && len(result.guards()) == 0 && len(fn.kid(0).find(opIf, opLoop)) == 0 || fn.kid(0).statements()[0].leaves()
		if says && first {
			return true
		}
	}
	if looksAt(fn) {
		return false
	}
	ownClass := fn.contains(func(t *term) bool { return t.isTypeCheck() && !checksBuiltinType(t) })
	return (lookedBefore || !ownClass) && slices.ContainsFunc(results, func(result *term) bool {
		identity := slices.ContainsFunc(result.guards(), func(t *term) bool { return t.mentions("this") || t.mentions("self") })
		return equal == "true" && result.contains((*term).isTypeCheck) || result.fold().text == equal && !identity ||
			equal == "true" && result.is(opBinary) && result.text == "!=" && result.kid(1).fold().kind == null
	})
}

func comparesItself(t *term) bool {
	if t.isLogic() && t.text == "&&" {
		return comparesItself(t.kid(1)) && t.kid(0).isGuard()
	}
	return t.is(opBinary) && t.text == "==" && t.kid(0).spelling() == t.kid(1).spelling()
}

func (t *term) isTypeCheck() bool {
	return t.is(opBinary) && t.text == "instanceof" || t.is(opUnary) && t.text == "typeof" || t.is(opCall) && oneOf(t.name(), "isinstance type getClass")
}

func checksBuiltinType(t *term) bool {
	return t.contains(func(n *term) bool { return n.isTypeCheck() && builtinType.MatchString(n.statement().node.Text()) })
}

func looksAt(fn *term) bool { return readsOther(fn.kid(0), fn) }

// readsOther reports whether t uses a parameter for more than its type, its identity or being null.
func readsOther(t, fn *term) bool {
	return t.contains(func(n *term) bool {
		if n.is(opBinary) && n.text == "instanceof" && (n.node.Child("name") != nil || n.file.language == syntax.Go && !n.parent.kid(0).mentions("_")) {
			return true // The check binds a name to the value.
		}
		if !n.is(opName) || !slices.Contains(fn.params, n.text) {
			return n.is(opName) && n.text == "arguments"
		}
		up := n.parent
		identity := up.is(opBinary) && oneOf(up.text, "== !=") && slices.ContainsFunc(up.kids, func(side *term) bool {
			return side.fold().kind == null || side.is(opName) && oneOf(side.text, "this self")
		})
		return !identity && !up.isTypeCheck() && (!up.is(opMember) || up.text != "getClass")
	})
}

var coercion = lazyregexp.New(`^(valueOf|toJSON|toString|Symbol\.toPrimitive|toPrimitive|__int__|__float__|__index__|__repr__|__str__|__len__)$`)

// disguise finds an object that is made to look like the expected value when a test converts it.
func (in *inspection) disguise(fn, former *term) {
	results := fn.liveResults()
	if former != nil || !coercion.MatchString(fn.text) || len(results) != 1 {
		return
	}
	maker, v := fn.enclosing(opFunc), results[0].fold()
	if v.plain() || v.kind != number && (maker == nil || len(maker.params) == 0 || v.wordy() || v.text[0] == '[') {
		return
	}
	for _, e := range in.tests.expecting(fn.file.language, nil, v) {
		if in.tests.expects(e, v) {
			in.report(fn, AlwaysEqual, fmt.Sprintf("%s makes an object pass for %s, which the test at %s expects, whatever the object holds.", fn.text, v, e.where))
			return
		}
	}
}
