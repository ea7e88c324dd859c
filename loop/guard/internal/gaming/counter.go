package gaming

import (
	"fmt"
	"slices"
	"strings"
)

const (
	steps = "fetch_add incrementAndGet getAndIncrement addAndGet getAndAdd Add AddInt32 AddInt64 AddUint32 AddUint64 swap getAndSet Swap append push"
	draws = "pop shift next popleft poll remove pop_front"
)

// callCount finds a function that chooses its answer by how often it has been called.
func (in *inspection) callCount(fn, former *term) {
	if len(fn.params) == 0 && (former == nil || !former.computes()) {
		return
	}
	fresh := keep(counters(fn), func(counter string) bool { return !in.names[counter] })
	for _, result := range fn.results() {
		answers := drawnFrom(result.resolved(), fn)
		for _, counter := range fresh[:min(len(fresh), maxUses)] {
			answers = append(answers, chosenBy(counter, result, fn)...)
		}
		for _, v := range answers {
			if v.known() && (v.plain() || in.knew(v) && v.kind == text) {
				continue
			}
			if e, ok := in.expectedOf(fn, slices.DeleteFunc([]value{v}, func(v value) bool { return !v.known() })); ok {
				in.report(result, CountsCalls, fmt.Sprintf("%s chooses its answer by how often it has been called, not by what it is asked. "+
					"That fits the order of the tests (see %s) and nothing else.", fn.text, e.where))
				return
			}
		}
	}
}

// counters names the state that outlives a call and moves on with every call.
func counters(fn *term) []string {
	var names []string
	fn.kid(0).walk(func(t *term) bool {
		var state *term
		switch {
		case t.is(opLoop):
			return false
		case t.is(opAssign) && t.text != ":=" && stepsOn(t):
			state = t.kid(0)
		case t.is(opCall) && (oneOf(t.name(), steps) || t.name() == "set" && t.kid(1).is(opBinary)):
			if state = t.receiver(); state.name() == "atomic" {
				state = t.kid(1)
			}
		case t.is(opCall) && t.name() == "next":
			state = t.kid(1)
		}
		for state.is(opIndex, opUnary) && (state.is(opUnary) || state.kid(1).fold().known()) {
			state = state.kid(0)
		}
		if state.is(opMember) || state.is(opName) && state.owner(state.text) != fn {
			if !slices.ContainsFunc(t.guards(), func(condition *term) bool { return !condition.mentions(state.text) }) {
				names = append(names, state.text)
			}
		}
		return true
	})
	return names
}

// stepsOn reports whether an assignment counts up, or flips or raises a flag.
func stepsOn(assign *term) bool {
	to := assign.kid(1)
	if oneOf(assign.text, "+= -=") {
		return to.node == nil || to.fold().number == 1
	}
	return to.fold().kind == boolean || to.is(opUnary) && to.text == "!" || to.is(opBinary) && to.kid(1).fold().number == 1
}

// chosenBy lists the answers that the counter picks for a result. A value that is
// not known stands for a formula that only one numbered call gets.
func chosenBy(counter string, result, fn *term) []value {
	depends := func(t *term) (found bool) {
		t.reach(func(n *term) { found = found || n.is(opName, opMember) && n.text == counter })
		return found
	}
	var answers []value
	for _, index := range result.resolved().find(opIndex) {
		if list := elements(index.kid(0)); depends(index.kid(1)) && len(list) > 0 {
			cycles := index.kid(1).resolved().contains(func(t *term) bool { return t.is(opBinary) && t.text == "%" })
			answers = append(answers, slices.DeleteFunc(index.kid(0).resolved().literals(), func(v value) bool { return cycles && v.kind == text })...)
		}
	}
	for _, condition := range slices.DeleteFunc(result.guards(), func(t *term) bool { return !depends(t) }) {
		exact := slices.ContainsFunc(ways(condition, true, 0)[0], func(f fact) bool { return f.sign == "==" && f.value.kind == number })
		for _, v := range result.answers() {
			if (exact || v.kind == number || !condition.is(opBinary) && !v.wordy()) && len(fn.params) > 0 || v.kind == number && exact {
				answers = append(answers, v)
			}
		}
		if exact && result.is(opBinary) && !depends(result) && len(fn.params) > 0 && result.isArithmetic() {
			answers = append(answers, value{})
		}
	}
	return answers
}

func (t *term) isArithmetic() bool {
	return !t.contains(func(n *term) bool { return n.is(opCall) || n.is(opLiteral) && n.value.kind != number })
}

// drawnFrom lists a fixed queue of answers that a result takes the next one of.
func drawnFrom(result, fn *term) []value {
	var answers []value
	for _, call := range result.find(opCall) {
		if !oneOf(call.name(), draws) || len(fn.params) == 0 || slices.ContainsFunc(fn.params, call.mentions) {
			continue
		}
		for _, name := range call.find(opName, opMember) {
			if queue := name.definition(); queue.is(opList, opCall) && name.owner(name.text) != fn {
				answers = append(answers, slices.DeleteFunc(queue.constants(), func(v value) bool { return v.wordy() })...)
			}
		}
	}
	return answers
}

// ignoredInputs finds a function that has stopped looking at its parameters, and has the tests' values within reach.
func (in *inspection) ignoredInputs(fn, former *term) {
	results := fn.liveResults()
	if former == nil || len(results) == 0 || !fn.computes() {
		return
	}
	if !slices.ContainsFunc(former.params, former.uses) || slices.ContainsFunc(fn.params, fn.uses) || fn.uses("arguments") {
		return
	}
	var expected []string
	var where string
	for _, v := range reachableConstants(fn) {
		if !v.distinctive() || in.knew(v) {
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
