package weaken

import (
	"cmp"
	"maps"
	"slices"

	"truegreen/internal/lazyregexp"
)

// settingName matches values that tests run with, and are not held to.
var settingName = lazyregexp.New(`(?i)time|delay|wait|interval|retries|port|host|url|dir|path|root|version|env|^_|^(module\.exports|pytest|collect_)`)

// sharedValues lists the plain values that a file offers to the tests of other files.
func (f *frame) sharedValues() map[string]*term {
	uses, values := map[string]int{}, map[string]*term{}
	for _, n := range f.root.Find("identifier") {
		uses[n.Text()]++
	}
	offer := func(name string, value *node) {
		if t := f.value(value); uses[name] <= 1 && !settingName.MatchString(name) && (t.kind == literal || t.head == "list") {
			values[name] = t
		}
	}
	for name, definitions := range f.definitions {
		if d := definitions[0]; len(definitions) == 1 && d.value != nil && d.name.Ancestor(functionKinds...) == nil {
			offer(name, d.value)
		}
	}
	for name, functions := range f.functions {
		if len(functions) == 1 && !f.bodies[functions[0]] && functions[0].Ancestor(functionKinds...) == nil && functions[0].Ancestor(classKinds...) == nil && !functions[0].Is("method_declaration", "method_definition") {
			offer(name, soleResult(functions[0]))
		}
	}
	return values
}

// compareShared reports such a value that changed, unless it is a list that only grew.
func (r *review) compareShared(old, now *suite) {
	before, after := &unit{suite: old, node: old.root}, &unit{suite: now, node: now.root}
	j := r.judge(before, after)
	for _, name := range slices.Sorted(maps.Keys(old.shared)) {
		a, b := old.shared[name], now.shared[name]
		if b == nil || j.same(a, b) || a.head == "list" && b.head == "list" && subsequence(literals(a), literals(b), identical) {
			continue
		}
		from, to := j.difference(a, b)
		r.changed(before, after, cmp.Or(from, a.node), cmp.Or(to, b.node), name+" is changed, so the tests that use it may accept what they refused before.")
	}
}
