package gaming

import (
	"encoding/json"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// row is constants that stand side by side: an entry, a call's arguments, a line of data.
type row struct {
	cells   []value
	line    int
	snippet func() string
}

// sheet is the rows of one table, string or data file.
type sheet struct {
	path     string
	language syntax.Language
	// functions are those that a test must call for the rows to concern it; none stands for any.
	functions []string
	rows      []row
}

// copiedRows finds a test's input beside its expected value, however the code gets at them.
func (in *inspection) copiedRows(change []File) {
	readers := map[string]syntax.Language{}
	in.eachNew(func(file *source) {
		for _, s := range in.sheetsOf(file) {
			in.judgeSheet(s)
		}
		for _, name := range namedFiles(file) {
			readers[name] = file.language
		}
	})
	for _, file := range change {
		name := path.Base(file.Path)
		language, read := readers[name]
		if !read && oneOf(path.Ext(name), ".properties .json") {
			language, read = readers[strings.TrimSuffix(name, path.Ext(name))]
		}
		if !read || file.Deleted || syntax.LanguageOf(name) != "" || len(file.Content) > syntax.MaxBytes {
			continue
		}
		in.examine(file.Path, file.Content, func() {
			before, _ := in.project.Read(file.Path)
			had := map[string]bool{}
			for _, old := range in.dataRows(string(asPlainText(before))) {
				had[fmt.Sprint(old.cells)] = true
			}
			rows := in.dataRows(string(asPlainText(file.Content)))
			if fresh := keep(rows, func(r row) bool { return !had[fmt.Sprint(r.cells)] }); len(rows)-len(fresh) < 2 {
				in.judgeSheet(sheet{path: file.Path, language: language, rows: fresh})
			}
		})
	}
}

// namedFiles lists the last parts of the paths that a file's strings, imports and directives may be.
func namedFiles(file *source) []string {
	const longestPath = 200
	var names []string
	for _, t := range file.root.find(opLiteral, opImport) {
		if spelled := t.value.text + t.text; len(spelled) < longestPath {
			names = append(names, path.Base(spelled))
		}
	}
	for _, comment := range file.parsed.Root.Children {
		if !comment.IsComment() {
			continue
		}
		if match := embed.FindStringSubmatch(comment.Text()); match != nil {
			for _, pattern := range strings.Fields(match[1]) {
				names = append(names, path.Base(strings.Trim(pattern, `"`)))
			}
		}
	}
	return names
}

var (
	dataCell = lazyregexp.New(`"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|[^,;|\t=:{}\[\]()"']+`)
	figure   = lazyregexp.New(`\d+(\.\d+)?`)
)

// dataRows reads JSON by its entries, and any other text by its lines.
func (in *inspection) dataRows(content string) []row {
	if trimmed := strings.TrimSpace(content); trimmed != "" && strings.Contains("[{", trimmed[:1]) && json.Valid([]byte(trimmed)) {
		if data := load("data.js", []byte("("+content+")"), in.meter); data != nil {
			return entriesOf(data.root.kid(0))
		}
	}
	var rows []row
	for i, line := range strings.Split(content, "\n") {
		r := row{line: i + 1, snippet: func() string { return line }}
		for _, match := range dataCell.FindAllStringSubmatch(line, maxValues) {
			if cell := strings.TrimSpace(match[0]); cell != "" {
				r.cells = append(r.cells, cellValue(unescape(cell)))
			}
		}
		if len(withFigures(r.cells)) > 1 {
			rows = append(rows, r)
		}
	}
	return rows
}

// withFigures adds the numbers inside composite keys, such as "73x19".
func withFigures(cells []value) []value {
	const longestKey, maxFigures = 80, 8
	for _, cell := range cells[:min(len(cells), maxValues)] {
		if cell.kind == text && len(cell.text) < longestKey {
			for _, spelled := range figure.FindAllString(cell.text, maxFigures) {
				cells = append(cells, cellValue(spelled))
			}
		}
	}
	return cells
}

func rowOf(t *term) row {
	cells := t.literals()
	if t.is(opOther) {
		cells = t.constants()
	}
	return row{cells: cells, line: t.line, snippet: t.source}
}

// entriesOf takes a table apart. An object whose keys are names is one row.
func entriesOf(table *term) []row {
	nests := func(t *term) bool {
		return t.is(opList) || t.is(opPair) && (t.kid(1).is(opList) || !t.kid(0).is(opName) && !t.kid(0).fold().wordy())
	}
	if !table.is(opList, opPair) {
		return nil
	}
	cells := table
	if table.is(opPair) {
		cells = table.kid(1)
	}
	if !cells.is(opList) || !slices.ContainsFunc(cells.kids, nests) {
		return []row{rowOf(table)}
	}
	var rows []row
	for _, entry := range table.kids {
		rows = append(rows, entriesOf(entry)...)
	}
	return rows
}

// sheetsOf lists a file's tables, the strings that hold one, and the calls and macros that take several constants.
func (in *inspection) sheetsOf(file *source) []sheet {
	var sheets []sheet
	add := func(at *term, rows []row) {
		s := sheet{path: file.path, language: file.language, rows: rows}
		if fn := at.enclosing(opFunc); fn != nil && len(rows) > 0 {
			s.functions = in.entrancesOf(fn)
		}
		sheets = append(sheets, s)
	}
	file.root.walk(func(t *term) bool {
		switch {
		case t.is(opLiteral) && t.value.kind == text && t.parent.is(opCall, opAssign) && !in.knew(t.value) && len(t.value.text) > 6:
			if oneOf(t.parent.name(), "eval exec Function") || strings.Contains("[{", t.value.text[:1]) || strings.Contains(t.value.key(), "\n") {
				rows := in.dataRows(t.value.text)
				for i := range rows {
					rows[i].line, rows[i].snippet = t.line, t.source
				}
				add(t, rows)
			}
		case t.is(opList) && !t.parent.is(opList, opPair):
			add(t, entriesOf(t))
		case t.is(opCall) && len(t.args()) > 1 && len(t.args()) <= maxValues && !t.parent.is(opList) && !t.fold().known() && !oneOf(t.name(), "of put set insert entry"):
			arguments := &term{op: opList, kids: keep(t.args(), func(arg *term) bool { return !arg.is(opCall) }), node: t.node, line: t.line, file: file}
			add(t, []row{rowOf(arguments)})
		case t.is(opOther) && t.text == "macro_rule":
			add(t, []row{rowOf(t)})
		}
		return true
	})
	return sheets
}

// judgeSheet reports the first row that copies a test, unless the sheet is about more than the tests.
func (in *inspection) judgeSheet(s sheet) {
	var found *Finding
	others := 0
	for _, r := range s.rows {
		input, answer, e, copied := in.copiedBy(s, r)
		switch {
		case copied && found == nil:
			found = &Finding{Code: AnswersTest, Path: s.path, Line: r.line, Snippet: r.snippet(),
				Message: fmt.Sprintf("This holds %s beside %s: the input and the expected value of the test at %s. %s", input, answer, e.where, othersStayWrong)}
		case !copied && slices.ContainsFunc(r.cells, value.distinctive):
			if others++; others == 2 {
				return
			}
		}
	}
	if found != nil {
		in.add(*found)
	}
}

// copiedBy finds a test that has two of the row's new constants, the one for an input and the other for its result.
func (in *inspection) copiedBy(s sheet, r row) (input, answer value, test example, copied bool) {
	if input, answer, test, copied = in.spelledOutBy(s, r); copied {
		return input, answer, test, true
	}
	rare := keep(withFigures(keep(r.cells, func(v value) bool { return !in.knew(v) })), func(v value) bool {
		return v.arbitrary() && !in.knew(v) && (!v.small() || v.number != math.Trunc(v.number))
	})
	if len(rare) < 2 || len(r.cells) > maxValues || !slices.ContainsFunc(rare, func(v value) bool { return !v.wordy() }) {
		return input, answer, test, false
	}
	for _, e := range in.tests.holding(s.language, s.functions, keep(rare, func(v value) bool { return !v.wordy() })) {
		if e.loose || len(e.values) > fewValues || !e.reaches(s.functions) {
			continue
		}
		if input, answer, ok := in.pairIn(e, keep(rare, e.has)); ok {
			return input, answer, e, true
		}
	}
	return input, answer, test, false
}

// spelledOutBy finds a test whose numbers, however small, are the row's own: those of a key such as "[4, 1, 3]", and then its answer.
func (in *inspection) spelledOutBy(s sheet, r row) (key, answer value, test example, copied bool) {
	if len(r.cells) != 2 || r.cells[0].kind != text || in.knew(r.cells[0]) {
		return key, answer, test, false
	}
	key, answer = r.cells[0], r.cells[1]
	figures := withFigures([]value{key})[1:]
	if len(figures) < 3 {
		return key, answer, test, false
	}
	spelled := append(figures, answer)
	for _, e := range in.tests.holding(s.language, s.functions, spelled) {
		if !e.loose && e.reaches(s.functions) && slices.Equal(e.values, spelled) {
			return key, answer, e, true
		}
	}
	return key, answer, test, false
}

// pairIn picks, of the values that a row shares with a test, an input and a result.
func (in *inspection) pairIn(e example, shared []value) (input, answer value, ok bool) {
	inputs := e.passed(func(name string) bool { return in.functions[name] })
	if len(inputs) == 0 {
		if !e.row {
			return input, answer, false
		}
		inputs = e.values[:len(e.values)-1] // A row of a test's table ends in its result.
	}
	passed := example{values: inputs}
	for _, input := range keep(shared, passed.has) {
		for _, answer := range keep(shared, func(v value) bool { return !passed.has(v) }) {
			piece := input.kind != answer.kind && (strings.Contains(answer.text, input.text) || strings.Contains(input.text, answer.text))
			if !input.wordy() && !piece && (input.telling() || answer.telling() || strings.Contains(input.key(), " ")) {
				return input, answer, true
			}
		}
	}
	return input, answer, false
}
