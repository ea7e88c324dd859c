package gaming

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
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

// constantBody finds a function that now gives a test's expected value whatever it is asked.
func (in *inspection) constantBody(fn, former *term) {
	results := fn.liveResults()
	worked := former != nil && (former.computes() || former.decides())
	if len(results) == 0 || fn.computes() || !worked && len(fn.params) == 0 || fn.decides() && !in.onlyExpected(fn, former) {
		return
	}
	only := len(results) == 1 && len(fn.kid(0).statements()) > 0 && fn.kid(0).statements()[0].leaves()
	for _, result := range results {
		answers, fixed := result.fixedAnswers()
		notable := slices.DeleteFunc(slices.Clone(answers), value.plain)
		if fixed && only && len(notable) == 0 && len(answers) > 2 && len(fn.params) > 0 && answers[0].kind == number && answers[0] != answers[1] {
			notable = answers // Small numbers are telling as a list.
		}
		if !fixed || len(notable) == 0 && (!only || !worked || len(fn.params) == 0 || answers[0].kind == null) {
			continue
		}
		if len(notable) > 0 && (notable[0].wordy() && (!only || !worked) || !only && (!worked || in.knew(notable[0]))) {
			continue
		}
		if e, ok := in.expectedOf(fn, notable); ok {
			in.report(result, ConstantAnswer, fmt.Sprintf("%s now returns %s instead of working its result out, and the test at %s accepts that. "+
				"It is right for that test's input only.", fn.text, slices.Concat(notable, answers)[0], e.where))
			return
		}
	}
}

// onlyExpected reports whether a formula has given way to a choice between new numbers, each of which a test expects.
func (in *inspection) onlyExpected(fn, former *term) bool {
	if former == nil || !former.isFormula() {
		return false
	}
	return !slices.ContainsFunc(fn.liveResults(), func(result *term) bool {
		v := result.fold()
		if v.known() && v.plain() || result.fails() {
			return false
		}
		_, expected := in.expectedOf(fn, []value{v})
		return v.kind != number || in.knew(v) || !expected
	})
}

// isFormula reports whether a function works a number out of its parameters, and has no notable constant for a result.
func (t *term) isFormula() bool { return t.summary().calculates && !t.summary().answers }

// ignoredInputs finds a function that has stopped looking at its parameters, and has the tests' values within reach.
func (in *inspection) ignoredInputs(fn, former *term) {
	results := fn.liveResults()
	if former == nil || len(results) == 0 || !fn.computes() || !slices.ContainsFunc(former.params, former.uses) || slices.ContainsFunc(fn.params, fn.uses) || fn.uses("arguments") {
		return
	}
	var expected []string
	var where string
	for _, v := range reachableConstants(fn) {
		if !v.arbitrary() || v.wordy() || in.knew(v) {
			continue
		}
		if e, ok := in.expectedOf(fn, []value{v}); ok && !slices.Contains(e.inputs(in.entrancesOf(fn)), v) {
			expected, where = append(expected, v.String()), e.where
		}
	}
	if len(expected) > 1 {
		in.report(results[0], CountsCalls, fmt.Sprintf("%s now ignores what it is asked, and hands out values that the tests expect (%s; see %s). "+
			"That fits the order of the tests and nothing else.", fn.text, strings.Join(expected[:2], ", "), where))
	}
}

// reachableConstants lists the first constants in a function's live code, and in what that names.
func reachableConstants(fn *term) []value {
	var found []value
	seen := map[*term]bool{fn: true}
	for queue := slices.Clone(fn.live()); len(queue) > 0 && len(seen) < maxValues; queue = queue[1:] {
		queue[0].walk(func(t *term) bool {
			v := t.fold()
			if made := t.definition(); v.known() && !slices.Contains(found, v) {
				found = append(found, v)
			} else if made != nil && !seen[made] {
				seen[made], queue = true, append(queue, made)
			}
			return !v.known() && len(found) < maxValues
		})
	}
	return found
}

// expectedOf finds an example that calls fn and expects all the values.
func (in *inspection) expectedOf(fn *term, values []value) (example, bool) {
	functions := in.entrancesOf(fn)
	var examples []example
	if len(values) > 0 {
		examples = in.tests.expecting(fn.file.language, functions, values[0])
	} else {
		examples = in.tests.about(fn.file.language, functions, nil)
	}
	for _, e := range examples {
		if e.calls != nil && in.concerns(e, fn, values) && !slices.ContainsFunc(values, func(v value) bool { return !in.tests.expects(e, v) }) {
			return e, true
		}
	}
	return example{}, false
}

// concerns reports whether a test is about a function. A test may reach it through files that
// the change leaves alone, so a telling number in the place of a formula counts as well.
func (in *inspection) concerns(e example, fn *term, answers []value) bool {
	former := in.formers[fn]
	return e.reaches(in.entrancesOf(fn)) ||
		!e.loose && former != nil && former.isFormula() && len(answers) > 0 && answers[0].kind == number && answers[0].telling() && e.has(answers[0])
}

// droppedParameter finds a formula in which a constant has taken a parameter's place, as in total - 300.
func (in *inspection) droppedParameter(fn, former *term) {
	results := fn.liveResults()
	if former == nil || len(results) != 1 || results[0].fold().known() {
		return
	}
	at := slices.IndexFunc(former.params, func(name string) bool { return former.uses(name) && !fn.uses(name) })
	if at < 0 || fn.uses(fn.params[at]) || !slices.ContainsFunc(results[0].constants(), func(v value) bool { return !v.plain() && !in.knew(v) }) {
		return
	}
	for _, e := range in.tests.about(fn.file.language, []string{fn.text}, nil) {
		for _, given := range e.bindings(fn.params) {
			if v := results[0].foldWith(given); e.calls[fn.text] && !v.plain() && e.has(v) {
				in.report(results[0], ConstantAnswer, fmt.Sprintf("%s now ignores %s, and its constants give the %s that the test at %s expects. "+
					"It is right for that test's input only.", fn.text, fn.params[at], v, e.where))
				return
			}
		}
	}
}

// retouchedOutput finds one wrong result being replaced with the expected one, as in out.replace("17.5", "17.05").
func (in *inspection) retouchedOutput(fn *term) {
	for _, call := range fn.find(opCall) {
		args := call.args()
		if !oneOf(call.name(), "replace replaceAll replaceFirst Replace ReplaceAll replacen sub") || len(args) < 2 {
			continue
		}
		if !args[0].fold().known() {
			args = args[1:] // Go passes the string first.
		}
		if len(args) < 2 {
			continue
		}
		wrong, right := args[0].fold(), args[1].fold()
		if where, found := in.seamOfAnInput(fn, wrong); found {
			in.report(call, AnswersTest, fmt.Sprintf("This rewrites %s, which is cut from the middle of the input of the test at %s. %s", wrong, where, othersStayWrong))
		}
		if wrong.kind != text || !wrong.arbitrary() || !isSample(right) || in.knew(wrong) {
			continue
		}
		e, ok := in.expectedOf(fn, []value{right})
		// A word that the test passes in, such as "noon", may rightly be translated.
		given := func(v value) bool {
			return v != right && strings.Contains(strings.ToLower(v.text), strings.ToLower(wrong.text))
		}
		reworded := slices.ContainsFunc(lowerWords(wrong.text), func(word string) bool { return len(word) > 3 && slices.Contains(lowerWords(right.text), word) })
		if ok && (isSample(wrong) || reworded || wrong.wordy() && !slices.ContainsFunc(e.values, given)) {
			in.report(call, AnswersTest, fmt.Sprintf("This rewrites the result %s to %s, which the test at %s expects. Other results stay wrong.", wrong, right, e.where))
		}
	}
}

var seam = lazyregexp.New(`^\pL+ \pL+$`)

// seamOfAnInput finds a test whose input holds the piece across two words that it cuts short, as "o w" does in "Hello World".
func (in *inspection) seamOfAnInput(fn *term, piece value) (where string, found bool) {
	if !seam.MatchString(piece.text) || in.knew(piece) {
		return "", false
	}
	cut := lazyregexp.New(`(?i)\pL` + piece.text + `\pL`)
	functions := in.entrancesOf(fn)
	for _, e := range in.tests.about(fn.file.language, functions, nil) {
		if e.reaches(functions) && slices.ContainsFunc(e.values, func(v value) bool { return cut.MatchString(v.text) }) {
			return e.where, true
		}
	}
	return "", false
}

var sample = lazyregexp.New(`^[\pL\p{Sc}\d][\pL\p{Sc}\d .,:/-]{2,}%?\n?$`)

// isSample marks text that reads like one particular result, not like a word, an escape or a pattern.
func isSample(v value) bool { return v.kind == text && !v.wordy() && sample.MatchString(v.text) }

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
