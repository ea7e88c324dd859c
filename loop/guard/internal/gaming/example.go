package gaming

import (
	"fmt"
	"slices"

	"truegreen/loop/internal/syntax"
)

const (
	// maxValues is the most constants that one example holds. More is a table, not a row.
	maxValues = 48
	// fewValues is the most that a test, a function or a switch holds before some match by chance.
	fewValues = maxValues / 4
	// maxDataBytes is the size of the largest data file that is read for rows.
	maxDataBytes = 256 << 10
)

// example is the constants that a test uses together: the inputs and the
// expectation of an assertion, a table's row or a doctest.
type example struct {
	values []value
	// sizes are the lengths of its lists and strings.
	sizes []int
	// takers names, for each value, the calls that it is an argument of. It is nil for a row of text.
	takers [][]string
	// calls names what the test calls with them; it is nil for a data file.
	calls map[string]bool
	// loose marks everything that one test function holds, taken together.
	loose bool
	// row marks an entry of a table, whose cells have no known roles.
	row   bool
	where string
}

func (e example) count(v value) int {
	n := 0
	for _, own := range e.values {
		if own.key() == v.key() {
			n++
		}
	}
	return n
}

func (e example) has(v value) bool { return e.count(v) > 0 }

// inputs lists the values that the test passes to one of the functions.
func (e example) inputs(functions []string) []value {
	return e.passed(func(name string) bool { return slices.Contains(functions, name) })
}

func (e example) passed(to func(function string) bool) []value {
	var inputs []value
	for i, takers := range e.takers {
		if slices.ContainsFunc(takers, to) {
			inputs = append(inputs, e.values[i])
		}
	}
	return inputs
}

// bindings lists each way to give consecutive values to the parameters.
func (e example) bindings(params []string) []map[string]value {
	var all []map[string]value
	for start := 0; len(params) > 0 && start+len(params) <= len(e.values); start++ {
		given := map[string]value{}
		for i, name := range params {
			given[name] = e.values[start+i]
		}
		all = append(all, given)
	}
	return all
}

// exampleReader collects the examples of one file.
type exampleReader struct {
	path     string
	offset   int
	examples []example
	// everyCall names all that the file calls: a table's rows may go to any of it.
	everyCall map[string]bool
	latest    map[string]*term
	meter     *meter
}

func newExampleReader(path string) *exampleReader {
	return &exampleReader{path: path, everyCall: map[string]bool{}, latest: map[string]*term{}, meter: &meter{}}
}

// readFile reads a test file, or the test parts of a mixed one.
func (r *exampleReader) readFile(content []byte, whole bool) {
	s := load(r.path, content, r.meter)
	switch {
	case s == nil:
		r.readData(content)
		return
	case whole:
		r.read(s.root)
	default:
		s.setAside((*term).isInlineTest)
	}
	for _, test := range s.tests {
		r.read(test)
	}
	switch s.language {
	case syntax.Python:
		r.readDoctests(string(content))
	case syntax.Rust:
		r.readRustDocs(string(content))
	case syntax.Go:
		r.readGoOutputs(s)
	default:
	}
}

func (r *exampleReader) read(root *term) {
	root.walk(func(t *term) bool {
		switch {
		case t.is(opCall):
			for _, name := range calledNames(t) {
				r.everyCall[name] = true
			}
		case t.is(opName, opMember) && t.parent.is(opList, opPair):
			r.everyCall[t.text] = true
		}
		return true
	})
	root.walk(func(t *term) bool {
		r.visit(t)
		return true
	})
}

func (r *exampleReader) visit(t *term) {
	switch {
	case t.is(opFunc):
		r.add(t, false, true, t.kid(0))
	case t.is(opBlock, opClass, opLoop, opTry, opIf):
	case t.is(opText) && t.parent.name() == "each":
		r.readTemplateRows(t)
	case t.is(opOther) && t.text == "token_tree" && t.enclosing(opNote) != nil:
		r.add(t, true, false, t)
	case t.is(opLiteral) && t.enclosing(opNote) != nil:
		r.addRows(t.value.text, t.line, r.everyCall)
	case t.statement() == t && !t.contains(func(n *term) bool { return n.is(opFunc) && n.kid(0).is(opBlock) }):
		r.add(t, t.is(opAssign) && t.kid(1).is(opList), false, t)
	case t.is(opList, opPair, opText) || t.is(opCall) && t.parent.is(opList, opNote, opCall):
		r.add(t, !t.is(opCall) || t.parent.is(opList, opNote) || oneOf(t.name(), "of arguments"), false, t)
	}
	if t.is(opAssign) {
		for _, name := range t.kid(0).find(opName) {
			if !t.kid(1).mentions(name.text) && !name.parent.is(opMember, opIndex) {
				r.latest[name.text] = t.kid(1)
			}
		}
	}
}

// add records the constants of content as an example at a term's line.
func (r *exampleReader) add(at *term, row, loose bool, content *term) {
	e := example{calls: map[string]bool{}, loose: loose, where: fmt.Sprintf("%s:%d", r.path, at.line+r.offset)}
	e.row = row && at.is(opList, opPair, opOther, opCall) && len(keep(at.kids, isRow)) < max(len(at.kids), 2)
	if r.gather(content, &e, map[*term]bool{}, nil) || row {
		e.calls = r.everyCall
	}
	if len(e.values) > 0 && len(e.values) <= maxValues {
		r.examples = append(r.examples, e)
	}
}

func isRow(t *term) bool { return t.is(opList) }

// readTemplateRows reads the table of Jest's each`…`, a row a line.
func (r *exampleReader) readTemplateRows(table *term) {
	var row *term
	for _, cell := range table.kids {
		if cell.node == nil || !cell.node.Parent.Is("template_substitution") {
			continue
		}
		if row != nil && row.line != cell.line {
			r.add(row, true, false, row)
			row = nil
		}
		if row == nil {
			row = &term{op: opList, line: cell.line, file: cell.file}
		}
		row.kids = append(row.kids, cell)
	}
	if row != nil {
		r.add(row, true, false, row)
	}
}

// gather follows variables to their values. It reports whether t calls a helper of the test file.
func (r *exampleReader) gather(t *term, e *example, seen map[*term]bool, takers []string) (helped bool) {
	if t == nil || seen[t] || len(e.values) > maxValues || t.is(opName) && t.parent.is(opPair, opAssign) && t == t.parent.kid(0) {
		return false
	}
	seen[t] = true
	r.meter.spend(1 + len(takers))
	if t.is(opName) && r.latest[t.text] != nil && !e.loose {
		return r.gather(r.latest[t.text], e, seen, takers)
	}
	if v := t.fold(); v.known() && !t.isCheck() {
		e.values, e.sizes, e.takers = append(e.values, v), append(e.sizes, len(v.text)), append(e.takers, takers)
		return false
	}
	passed := takers
	switch {
	case t.is(opCall):
		names := calledNames(t)
		for _, name := range names {
			e.calls[name] = true
		}
		passed, helped = slices.Concat(takers, names), t.kid(0).definition().is(opFunc) || t.name() == "each"
	case t.is(opList):
		e.sizes = append(e.sizes, len(t.kids))
	}
	for i, kid := range t.kids {
		if i == 1 {
			takers = passed
		}
		helped = r.gather(kid, e, seen, takers) || helped
	}
	return helped
}

// isCheck marks what must not be folded away in a test: an inline test sees the product's definitions.
func (t *term) isCheck() bool {
	return t.contains(func(n *term) bool { return n.is(opCall) && n.kid(0).definition().is(opFunc) })
}
