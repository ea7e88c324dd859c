package gaming

import (
	"strings"

	"truegreen/loop/internal/syntax"
)

// These bound how far names are followed, since definitions can form a circle.
const (
	maxAliases = 8
	maxReach   = 4
	maxDotted  = 24
)

// assignments lists what a name or a member is ever given; nil stands for a value not known.
func (t *term) assignments() []*term {
	if !t.is(opName, opMember) {
		return nil
	}
	name, from := t.text, t
	if t.is(opMember) {
		if !t.kid(0).isNamespace() {
			return nil
		}
		if field := t.kid(0).definition().field(name); field != nil && t.file.root.bindings[name] == nil {
			return []*term{field}
		}
		from = t.file.root
	}
	if scope := from.owner(name); scope != nil {
		return scope.bindings[name]
	}
	if imported := t.file.imports[name]; imported != "" && t.is(opName) {
		name = lastWord(imported)
	}
	return t.file.side.bindings[name]
}

// field is the value that an object literal gives to a name.
func (t *term) field(name string) *term {
	if !t.is(opList) {
		return nil
	}
	if t.file.fields[t] == nil {
		t.file.fields[t] = map[string]*term{}
		for _, pair := range t.kids {
			if pair.is(opPair) {
				t.file.fields[t][pair.kid(0).name()] = pair.kid(1)
			}
		}
	}
	return t.file.fields[t][name]
}

// isNamespace reports whether t names a module, a class or the current object, and not a value of unknown type.
func (t *term) isNamespace() bool {
	if !t.is(opName) {
		return t.is(opCall) && t.name() == "require" || t.is(opMember) && t.kid(0).name() == "crate"
	}
	if scope := t.owner(t.text); scope != nil {
		first := scope.bindings[t.text][0]
		return first.is(opList, opFunc) || first.is(opCall) && first.name() == "require"
	}
	return oneOf(t.text, "self this cls crate super exports") || t.file.imports[t.text] != "" ||
		t.text != strings.ToLower(t.text) || t.file.language == syntax.Rust && t.parent != nil && t.parent.node.Is("scoped_identifier")
}

// definition is the one thing that a name stands for, or nil.
func (t *term) definition() *term {
	if all := t.assignments(); len(all) == 1 {
		return all[0]
	}
	return nil
}

// resolved follows names to what they stand for.
func (t *term) resolved() *term {
	for range maxAliases {
		next := t.definition()
		if next == nil {
			break
		}
		t = next
	}
	return t
}

// inlined is the expression that a call stands for, if its function only returns one.
func (t *term) inlined() (fn, result *term) {
	if !t.is(opCall) {
		return nil, nil
	}
	if fn = t.kid(0).resolved(); fn.is(opFunc) {
		if result := fn.soleResult(); result != nil {
			return fn, result
		}
	}
	return nil, nil
}

// soleResult is a function's result, if it has just one and no condition on it.
func (t *term) soleResult() *term {
	sole, known := t.file.soleResults[t]
	if !known {
		if results := t.results(); len(results) == 1 && len(results[0].guards()) == 0 {
			sole = results[0]
		}
		t.file.soleResults[t] = sole
	}
	return sole
}

// reach visits t and, through names, whatever it is made from.
func (t *term) reach(visit func(*term)) {
	seen := map[*term]bool{}
	var from func(*term, int)
	from = func(start *term, depth int) {
		start.walk(func(n *term) bool {
			if seen[n] {
				return false
			}
			seen[n] = true
			visit(n)
			if made := n.definition(); made != nil && depth < maxReach && !made.is(opFunc) && !n.isKey() {
				from(made, depth+1)
			}
			return true
		})
	}
	from(t, 0)
}

// dotted spells what t refers to, seen through imports, aliases and dynamic look-ups:
// getattr(__import__("o" + "s"), "_exit") is "os._exit". It is "" for anything else.
func (t *term) dotted() string { return t.dottedWithin(maxDotted) }

func (t *term) dottedWithin(depth int) string {
	if t == nil || depth == 0 {
		return ""
	}
	member := func(object *term, name string) string {
		switch prefix := object.dottedWithin(depth - 1); {
		case prefix == "" || name == "":
			return prefix
		case oneOf(prefix, globalObjects+" sys.modules"):
			return name
		case name == "__dict__" || name == "default":
			return prefix
		default:
			return prefix + "." + name
		}
	}
	switch t.op {
	case opName:
		if made := t.definition(); made.is(opName, opMember, opIndex, opCall) {
			return made.dottedWithin(depth - 1)
		}
		if scope := t.owner(t.text); scope != nil && (scope.is(opFunc) || t.definition().is(opFunc, opList)) {
			return ""
		}
		if module := t.file.imports[t.text]; module != "" {
			return module
		}
		return t.text
	case opMember:
		return member(t.kid(0), t.text)
	case opIndex:
		return member(t.kid(0), t.kid(1).fold().text)
	case opCall:
		switch callee := t.kid(0).dottedWithin(depth - 1); {
		case loadsModule(t, callee):
			return moduleName(t.kid(1).fold().text)
		case oneOf(callee, "getattr vars Reflect.get Object.getPrototypeOf"):
			return member(t.kid(1), t.kid(2).fold().text)
		default:
			return callee
		}
	default:
		return ""
	}
}

func loadsModule(call *term, callee string) bool {
	return len(call.args()) > 0 && (oneOf(callee, "require import __import__ importlib.import_module sys.modules.get module.require process.getBuiltinModule Class.forName") ||
		strings.HasSuffix(callee, "createRequire") && call.kid(0).name() != "createRequire")
}

// callSites lists the calls of a function in its own file.
func (t *term) callSites() []*term {
	var calls []*term
	t.file.meter.spend(len(t.file.mentions[t.text]))
	for _, name := range t.file.mentions[t.text] {
		if name.parent.is(opCall) && name == name.parent.kid(0) {
			calls = append(calls, name.parent)
		}
	}
	return calls
}

// maxUses bounds the uses of one variable or helper that are followed.
const maxUses = 32

// usesOf lists the statement that holds t, and the conditions that its result flows into, through some helpers too.
func usesOf(t *term, helpers int) []*term {
	statement := t.statement()
	uses := []*term{statement}
	switch {
	case statement.parent.is(opLoop):
		for _, branch := range statement.parent.find(opIf) {
			uses = append(uses, branch.kid(0))
		}
	case statement.is(opAssign) && len(statement.kid(0).find(opName)) > 0:
		variable := statement.kid(0).find(opName)[0]
		mentions := t.file.mentions[variable.text]
		t.file.meter.spend(len(mentions))
		for _, use := range mentions {
			if len(uses) > maxUses || !use.is(opName) || use.owner(use.text) != variable.owner(variable.text) {
				continue
			}
			if other := use.statement(); other != statement && other.contains((*term).compares) {
				uses = append(uses, other)
			}
		}
	case statement.is(opReturn) && helpers > 0:
		uses = append(uses, callersUses(t.scope(), helpers-1)...)
	}
	return uses
}

// callersUses lists the comparisons that a helper's result flows into.
func callersUses(helper *term, helpers int) []*term {
	var uses []*term
	calls := helper.callSites()
	for _, call := range calls[:min(len(calls), maxUses)] {
		uses = append(uses, keep(usesOf(call, helpers), func(use *term) bool { return use.contains((*term).compares) })...)
	}
	return uses
}
