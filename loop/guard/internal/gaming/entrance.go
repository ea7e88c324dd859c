package gaming

import (
	"path"
	"slices"
	"strings"
)

// maxEntrances bounds the callers that are followed from one function.
const maxEntrances = 200

// entrances names fn and the functions of the change that lead to it, nearest first.
func entrances(fn *term) []string {
	var names []string
	for up := fn; up != nil; up = up.enclosing(opFunc) {
		if up.text != "" {
			names = append(names, up.text)
		}
	}
	for range 2 {
		for _, callee := range slices.Clone(names) {
			callers := fn.file.side.callers[callee]
			for _, caller := range callers[:min(len(callers), maxEntrances)] {
				if len(names) < maxEntrances && !slices.Contains(names, caller) {
					names = append(names, caller)
				}
			}
		}
	}
	if slices.Contains(names, fn.file.exported) {
		names = append(names, defaultExport(fn.file.path))
	}
	return names
}

func (in *inspection) entrancesOf(fn *term) []string {
	if _, ok := in.entrances[fn]; !ok {
		in.entrances[fn] = entrances(fn)
	}
	return in.entrances[fn]
}

// defaultExport names a module's default export, which a test may call by any name.
func defaultExport(module string) string {
	stem, _, _ := strings.Cut(path.Base(module), ".")
	if stem == "index" {
		stem = path.Base(path.Dir(module))
	}
	return stem + "/"
}

// calledNames lists what a call may be a call of: its own name, and the one that an import has renamed.
func calledNames(call *term) []string {
	names := []string{call.name()}
	if !call.kid(0).is(opName) {
		return names
	}
	if origin := call.kid(0).dotted(); origin != "" && origin != call.name() {
		names = append(names, lastWord(origin), defaultExport(origin))
	}
	return names
}

// reaches reports whether the example calls one of the functions. A data
// file's rows may go anywhere, and module.exports goes by any name.
func (e example) reaches(functions []string) bool {
	return e.calls == nil || len(functions) == 0 ||
		slices.ContainsFunc(functions, func(name string) bool { return e.calls[name] || name == "exports" })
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
