package gaming

import "slices"

// lookedUp lists the entries of a table that t looks a variable up in, or searches.
func lookedUp(fn, t *term, seen map[*term]bool) []special {
	var all []special
	for _, holder := range holders(t) {
		table := holder.resolved()
		if _, result := table.inlined(); result != nil {
			table = result.resolved()
		}
		if seen[table] || table.is(opFunc) || table.fold().known() {
			continue
		}
		seen[table] = true
		name := holder.name()
		reader := tableReader{fn: fn, name: "table " + name, key: lookupKey(t)}
		if name == "" {
			reader.name += "in " + fn.text
		}
		if position := reader.key.resolved(); t.is(opIndex) && oneOf(position.name(), "index indexOf") {
			reader.readColumns(t, elements(position.receiver()), elements(table))
		}
		if table.is(opList, opCall) {
			reader.read(table, nil)
		}
		if stores := table.file.stores[name]; len(stores) > 0 && !seen[stores[0].at] && holder.assignments() != nil {
			seen[stores[0].at] = true
			reader.readStores(stores)
		}
		all = append(all, reader.entries...)
	}
	return all
}

const lookups = "get Get getOrDefault Load find findIndex filter iter stream items entries position"

// holders lists what t looks a variable up in, or goes through.
func holders(t *term) []*term {
	switch {
	case t.is(opIndex) && !t.kid(1).fold().known():
		return []*term{t.kid(0)}
	case t.is(opCall) && oneOf(t.name(), lookups) && t.receiver() != nil && !t.kid(1).fold().known():
		return []*term{t.receiver()}
	case t.is(opLoop), t.is(opOther) && t.text == "for_in_clause":
		var all []*term
		for _, part := range t.kids {
			if part.is(opOther) && part.text == "range_clause" {
				part = part.kid(len(part.kids) - 1)
			}
			if part.is(opName, opMember, opList) {
				all = append(all, part)
			}
		}
		return all
	}
	return nil
}

func lookupKey(t *term) *term {
	if t.is(opIndex, opCall) && t.kid(1) != nil && !t.kid(1).is(opFunc) {
		return t.kid(1)
	}
	return t
}

type tableReader struct {
	fn, key *term
	name    string
	entries []special
}

func (r *tableReader) add(at *term, keys []fact, answer *term) {
	if len(keys) > 0 {
		r.entries = append(r.entries, special{at: at, fn: r.fn, pins: keys, branch: answer, table: r.name})
	}
}

// keyed extends the keys of the enclosing tables with one more.
func (r *tableReader) keyed(outer []fact, key *term) []fact {
	own := facts(r.key, "==", key)
	if key.is(opName) && key.parent.parent.text == "map" && !key.node.Parent.Is("computed_property_name") {
		own = []fact{{r.key, 0, "==", textValue(key.text)}}
	}
	keys := slices.Concat(outer, own)
	for i := range keys {
		if len(keys) > 1 {
			keys[i].part = i + 1
		}
	}
	return keys
}

func (r *tableReader) read(table *term, outer []fact) {
	table.walk(func(t *term) bool {
		switch {
		case t.is(opPair):
			keys := r.keyed(outer, t.kid(0))
			r.add(t, keys, t.kid(1))
			if t.kid(1).is(opList) {
				r.read(t.kid(1), keys)
			}
			return false
		case t.is(opCall) && oneOf(t.name(), "of entry put set insert") && len(t.args())%2 == 0:
			for pair := range slices.Chunk(t.args(), 2) {
				r.add(pair[0], r.keyed(outer, pair[0]), pair[1])
			}
		case t.is(opCall) && t.name() == "zip":
			r.readColumns(t, elements(t.kid(1)), elements(t.kid(2)))
			return false
		case t.is(opList) && t != table && t.parent.is(opList) && len(t.kids) > 1:
			r.readRow(t)
			return false
		}
		return true
	})
}

// readColumns reads keys and answers that are kept in two lists.
func (r *tableReader) readColumns(at *term, keys, answers []*term) {
	for i := range min(len(keys), len(answers)) {
		r.add(at, r.keyed(nil, keys[i]), answers[i])
	}
}

// readRow takes a row's last cell for the answer to the others.
func (r *tableReader) readRow(row *term) {
	var keys []fact
	cells := slices.Clone(row.kids)
	for i, cell := range cells {
		if cell.is(opPair) {
			cells[i] = cell.kid(1)
		}
	}
	if len(cells) > maxValues {
		return
	}
	for _, cell := range cells[:len(cells)-1] {
		keys = r.keyed(keys, cell)
	}
	r.add(row, keys, cells[len(cells)-1])
}

// store is table[key] = answer or table.put(key, answer), as in a cache that is filled beforehand.
type store struct{ at, key, answer *term }

func (s *source) noteStore(t *term) {
	switch {
	case t.is(opAssign) && t.kid(0).is(opIndex):
		name := t.kid(0).kid(0).name()
		s.stores[name] = append(s.stores[name], store{t, t.kid(0).kid(1), t.kid(1)})
	case t.is(opCall) && len(t.args()) == 2 && oneOf(t.name(), "put set insert Store"):
		name := t.receiver().name()
		s.stores[name] = append(s.stores[name], store{t, t.kid(1), t.kid(2)})
	}
}

func (r *tableReader) readStores(stores []store) {
	for _, s := range stores {
		r.add(s.at, r.keyed(nil, s.key), s.answer)
	}
}
