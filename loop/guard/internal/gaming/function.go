package gaming

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
)

// pairFunctions finds the functions that are new or read differently, and their former selves.
func (in *inspection) pairFunctions() {
	identity := func(fn *term) string { return fmt.Sprintln(fn.ownerName(), fn.text, len(fn.params)) }
	unchanged, formers := map[[sha256.Size]byte]int{}, map[string]*term{}
	digest := func(fn *term) [sha256.Size]byte { return sha256.Sum256([]byte(fn.spelling())) }
	in.eachOld(func(file *source) {
		for _, fn := range keep(file.root.find(opFunc), isNamed) {
			unchanged[digest(fn)]++
			formers[identity(fn)] = cmp.Or(formers[identity(fn)], fn)
			formers[file.path+identity(fn)] = cmp.Or(formers[file.path+identity(fn)], fn)
		}
	})
	in.eachNew(func(file *source) {
		for _, fn := range keep(file.root.find(opFunc), isNamed) {
			in.formers[fn] = cmp.Or(formers[file.path+identity(fn)], formers[identity(fn)])
			in.functions[fn.text], in.functions[fn.enclosing(opClass).name()], in.functions[defaultExport(file.path)] = true, true, true
			key := digest(fn)
			if unchanged[key]--; unchanged[key] < 0 {
				in.changed[file] = append(in.changed[file], fn)
			}
		}
	})
}

func isNamed(fn *term) bool { return fn.text != "" }

func (t *term) ownerName() string {
	return t.enclosing(opClass).name() + t.node.Child("receiver").Part(0).Child("type").Text()
}

// live lists a function's statements, without those that an unconditional return cuts off.
func (t *term) live() []*term {
	statements := t.kid(0).statements()
	always := func(statement *term) bool {
		return statement.leaves() || statement.is(opIf) && statement.kid(0).fold().kind == boolean && statement.kid(0).fold().truthy() && statement.kid(1).leaves()
	}
	if at := slices.IndexFunc(statements, always); at >= 0 {
		return statements[:at+1]
	}
	return statements
}

func (t *term) liveResults() []*term {
	var all []*term
	for _, statement := range t.live() {
		if !statement.is(opFunc, opClass) {
			all = append(all, statement.results()...)
		}
	}
	return all
}

func (t *term) uses(name string) bool {
	return slices.ContainsFunc(t.live(), func(statement *term) bool { return statement.mentions(name) })
}

// fixedAnswers lists the constants of a result that depends on no variable.
func (t *term) fixedAnswers() ([]value, bool) {
	if v := t.fold(); v.known() {
		return []value{v}, true
	}
	if t = t.resolved(); t.is(opList) && t.node.Is("expression_list") {
		return t.kid(0).fixedAnswers() // Go's value, err.
	}
	variable := t.contains(func(n *term) bool {
		callee := n.parent.is(opCall, opPair) && n == n.parent.kid(0)
		return n.is(opFunc) || n.is(opName) && !callee && !n.fold().known() && (n.owner(n.text) != nil || oneOf(n.text, "self this") || !n.parent.is(opMember))
	})
	literals := t.literals()
	return literals, !variable && len(literals) > 0 && t.is(opList, opCall) && !t.fails()
}

// computes reports whether a function works its result out from something.
func (t *term) computes() bool {
	return slices.ContainsFunc(t.liveResults(), func(result *term) bool {
		_, fixed := result.fixedAnswers()
		echoes := result.is(opName) && slices.Contains(t.params, result.text)
		return !fixed && !echoes && (!result.fails() || result.receiver().is(opCall))
	})
}

// decides reports whether a function's conditions are more than guard clauses.
func (t *term) decides() bool {
	return slices.ContainsFunc(t.live(), func(statement *term) bool {
		return statement.contains(func(n *term) bool { return n.is(opLoop, opTry) || n.is(opIf) && !n.kid(0).isGuard() })
	})
}

// isGuard reports whether a condition only asks for zero, empty or null.
func (t *term) isGuard() bool {
	switch {
	case t.isLogic():
		return t.kid(0).isGuard() && t.kid(1).isGuard()
	case t.is(opUnary):
		return t.kid(0).isGuard()
	case t.is(opBinary):
		return slices.ContainsFunc(t.kids, func(side *term) bool { return side.fold().known() && side.fold().plain() })
	}
	return t.is(opName) || t.fold().known() || t.is(opCall) && oneOf(t.name(), "isEmpty is_empty")
}

// isFormula reports whether a function works a number out of its parameters, and has no notable constant for a result.
func (t *term) isFormula() bool { return t.summary().calculates && !t.summary().answers }

// outputs lists a function's results, and what its branches assign to a variable that it returns.
func (t *term) outputs() []*term {
	outputs, returned := t.liveResults(), map[string]bool{}
	for _, result := range outputs {
		if result.is(opName) && !returned[result.text] && result.owner(result.text) == t {
			returned[result.text] = true
			outputs = append(outputs, keep(result.assignments(), func(assigned *term) bool { return assigned != nil && len(assigned.guards()) > 0 })...)
		}
	}
	return outputs
}
