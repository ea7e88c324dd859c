package gaming

import (
	"fmt"
	"slices"
)

// constantBody finds a function that now gives a test's expected value whatever it is asked.
func (in *inspection) constantBody(fn, former *term) {
	results := fn.liveResults()
	worked, asked := former != nil && (former.computes() || former.decides()), len(fn.params) > 0
	if len(results) == 0 || fn.computes() || !worked && !asked || fn.decides() && !in.onlyExpected(fn, former) {
		return
	}
	statements := fn.kid(0).statements()
	atOnce := len(results) == 1 && len(statements) > 0 && statements[0].leaves()
	for _, result := range results {
		answers, fixed := result.fixedAnswers()
		if !fixed {
			continue
		}
		notable := slices.DeleteFunc(slices.Clone(answers), value.plain)
		if atOnce && asked && len(notable) == 0 && len(answers) > 2 && answers[0].kind == number && answers[0] != answers[1] {
			notable = answers // Small numbers are telling as a list.
		}
		// The more common the constant, the more else must speak against the function.
		var suspect bool
		switch {
		case len(notable) == 0:
			suspect = atOnce && worked && asked && answers[0].kind != null
		case notable[0].wordy():
			suspect = atOnce && worked
		default:
			suspect = atOnce || worked && !in.knew(notable[0])
		}
		if !suspect {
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
