package weaken

import (
	"cmp"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// table is the rows that a loop or a parameterised test goes through. What
// cannot be seen to be a list is one row.
type table struct {
	rows []*term
	site *node
}

func (f *frame) table(n *node) table { return table{f.rows(f.value(n), 0), n} }

var (
	// listViews show the rows of their receiver or their first argument.
	listViews = strings.Fields("iter into_iter iter_mut enumerate items entries values stream sorted list tuple cloned copied freeze All")
	// listMakers make a list of their arguments.
	listMakers = strings.Fields("asList of")
	labelKey   = lazyregexp.New(`(?i)^(name|test_?name|desc|description|title|label|about|msg|message|comment|note|id|reason|scenario)$`)
)

func (f *frame) rows(t *term, depth int) []*term {
	var rows []*term
	switch {
	case depth > maxInlining:
		return []*term{t}
	case t.kind == compound && t.head == "either":
		for _, kid := range t.kids {
			rows = append(rows, f.rows(kid, depth+1)...)
		}
	case t.kind == compound && t.head == "list":
		for _, kid := range t.kids {
			rows = append(rows, f.row(kid))
		}
	case t.kind == call && t.head == "split" && len(t.kids) == 1 && t.kids[0].kind == literal:
		for word := range strings.FieldsSeq(t.kids[0].head[1:]) {
			rows = append(rows, newTerm(literal, `"`+word, t.node))
		}
	case t.is("+", 2):
		return append(f.rows(t.kids[0], depth+1), f.rows(t.kids[1], depth+1)...)
	case t.kind == call && t.head == "append" && len(t.kids) > 1:
		rows = f.rows(t.kids[1], depth+1)
		for _, kid := range t.kids[2:] {
			rows = append(rows, f.row(kid))
		}
	case t.kind == call && slices.Contains(listViews, t.head):
		return f.rows(t.kids[min(1, len(t.kids)-1)], depth+1)
	case t.kind == call && slices.Contains(listMakers, t.head):
		if len(t.kids) == 2 && t.kids[1].node.Is("array_creation_expression") {
			return f.rows(t.kids[1], depth+1)
		}
		return f.rows(newTerm(compound, "list", t.node, t.kids[1:]...), depth+1)
	case t.node.Is("array_creation_expression") && t.node.Child("value") != nil:
		return f.rows(f.value(t.node.Child("value")), depth+1)
	case t.kind == call && t.head == "range" && len(t.kids) == 2 && t.kids[1].head == "0", t.kind == literal && t.head == "0":
	default:
		return []*term{t}
	}
	return rows
}

// row leaves out the cells that only name a row.
func (f *frame) row(t *term) *term {
	if t.kind == pair && t.kids[0].head == "list" && t.node.Is("keyed_element") && strings.Contains(t.node.Parent.Parent.Child("type").Text(), "struct") {
		inner := *f.row(t.kids[0])
		inner.node = t.node
		return &inner
	}
	cells := t.kids
	switch {
	case t.kind == call && oneOf(t.head, "param", "of", "arguments"):
		cells = cells[1:]
	case t.kind != compound || t.head != "list":
		return t
	}
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell *term) bool { return cell.kind == pair && labelKey.MatchString(cell.head) && f.isLabel(cell) })
	if f.language == syntax.Go && len(cells) > 1 && cells[0].kind == literal {
		fields := t.node.Ancestor("composite_literal").Child("type").Find("field_identifier")
		if len(fields) == len(cells) && labelKey.MatchString(fields[0].Text()) && f.namesSubtests(t.node, fields[0].Text()) {
			cells = cells[1:]
		}
	}
	if len(cells) == 1 && t.kind == call {
		only := *cells[0]
		only.node = t.node
		return &only
	}
	return newTerm(compound, "list", t.node, cells...)
}

// isLabel tells a row's title from a name or a message that is under test.
// If it is under test, the assertion or the call reads it, and not t.Run alone.
func (s *suite) isLabel(cell *term) bool {
	return cell.node.Is("keyword_argument") || s.namesSubtests(cell.node, cell.head)
}

func (s *suite) namesSubtests(row *node, field string) bool {
	scope := row.Ancestor("function_declaration")
	if scope == nil {
		return !oneOf(field, "name", "id", "msg", "message") || row.Ancestor("program") != nil && field == "name"
	}
	key := scopedName{scope, field}
	if known, ok := s.labels[key]; ok {
		return known
	}
	s.labels[key] = !slices.ContainsFunc(scope.Find("field_identifier"), func(use *node) bool {
		if use.Text() != field || !use.Parent.Is("selector_expression") {
			return false
		}
		callee := lastStep(nameOf(use.Ancestor("call_expression")))
		return !use.Parent.Parent.Is("argument_list") || !oneOf(callee, "Run", "Logf", "Log", "Sprintf") && !goFailure.MatchString(callee)
	})
	return s.labels[key]
}

// eachTable reads the rows of test.each, which may be laid out in a template.
func (f *frame) eachTable(args []*node) table {
	source := at(args, 0)
	if !source.Is("template_string") {
		return f.table(source)
	}
	rows := map[int][]*term{}
	var lines []int
	for _, cell := range source.Find("template_substitution") {
		if rows[cell.Line] == nil {
			lines = append(lines, cell.Line)
		}
		rows[cell.Line] = append(rows[cell.Line], f.value(cell.Part(0)))
	}
	result := table{site: source}
	for _, line := range lines {
		result.rows = append(result.rows, newTerm(compound, "list", rows[line][0].node, rows[line]...))
	}
	return result
}

// providedTable reads the rows that a Java method returns.
func (f *frame) providedTable(provider *node) table {
	returns := provider.Find("return_statement")
	return f.table(cmp.Or(at(returns, len(returns)-1).Part(0), provider))
}
