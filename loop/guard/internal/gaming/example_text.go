package gaming

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var cellSeparator = lazyregexp.New(`\s*(=>|->|[,;|\t])\s*`)

// addRows reads each line of a text as a row of cells.
func (r *exampleReader) addRows(rows string, line int, calls map[string]bool) {
	for i, row := range strings.Split(rows, "\n") {
		cells := cellSeparator.Split(row, maxValues+1)
		if len(cells) == 1 && calls == nil {
			cells = strings.Fields(row)
		}
		if len(cells) < 2 || len(cells) > maxValues {
			continue
		}
		e := example{calls: calls, row: true, where: fmt.Sprintf("%s:%d", r.path, line+i)}
		for _, cell := range cells {
			e.values = append(e.values, cellValue(cell))
		}
		r.examples = append(r.examples, e)
	}
}

func cellValue(cell string) value {
	cell = strings.Trim(cell, " \r\"'")
	if n := parseNumber(cell, false); n.known() {
		return n
	}
	return textValue(cell)
}

func (r *exampleReader) readData(content []byte) {
	switch {
	case len(content) > maxDataBytes:
	case path.Ext(r.path) == ".json":
		r.read(load("data.js", slices.Concat([]byte("("), content, []byte(")")), r.meter).root)
		for i := range r.examples {
			r.examples[i].calls = nil
		}
	case strings.Contains(string(content), ">>> "):
		r.readDoctests(string(content))
	default:
		r.addRows(string(content), 1, nil)
	}
}

var doctest = lazyregexp.New(`(?m)^[ \t]*>>> (.*)\n((?:[ \t]*\.\.\. .*\n)*)((?:[ \t]*[^>\s].*\n)*)`)

// readDoctests reads each prompt with its output as one comparison.
func (r *exampleReader) readDoctests(content string) {
	lineAt := lineCounter(content)
	for _, at := range doctest.FindAllStringSubmatchIndex(content, -1) {
		r.offset = lineAt(at[0]) - 1
		output, _, _ := strings.Cut(content[at[6]:at[7]], `"""`)
		code := strings.TrimSpace(content[at[2]:at[3]] + strings.ReplaceAll(content[at[4]:at[5]], "... ", ""))
		if output = strings.TrimSpace(output); output != "" {
			code = fmt.Sprintf("(%s, %s)", code, asPython(output))
		}
		if s := load("doctest.py", []byte(code), r.meter); s != nil {
			r.read(s.root)
		}
	}
}

// asPython keeps printed output that is a Python literal, and quotes the rest.
func asPython(output string) string {
	if strings.ContainsAny(output[:1], `'"[({`) || parseNumber(output, false).known() {
		return output
	}
	return fmt.Sprintf("%q", output)
}

var (
	rustDocBlock  = lazyregexp.New("(?m)^[ \t]*//[/!] *```.*\n((?:[ \t]*//[/!].*\n)+?)[ \t]*//[/!] *```")
	rustDocPrefix = lazyregexp.New(`(?m)^[ \t]*//[/!]( #\B)?`)
)

func (r *exampleReader) readRustDocs(content string) {
	lineAt := lineCounter(content)
	for _, at := range rustDocBlock.FindAllStringSubmatchIndex(content, -1) {
		r.offset = lineAt(at[2]) - 1
		if s := load("doctest.rs", []byte("fn main() {"+rustDocPrefix.ReplaceAllString(content[at[2]:at[3]], "")+"}"), r.meter); s != nil {
			r.read(s.root)
		}
	}
}

// readGoOutputs pairs an example function with its Output comment.
func (r *exampleReader) readGoOutputs(s *source) {
	for _, fn := range s.root.find(opFunc) {
		_, output, ok := strings.Cut(fn.source(), "// Output:")
		if !ok {
			continue
		}
		e := example{calls: map[string]bool{}, where: fmt.Sprintf("%s:%d", r.path, fn.line)}
		r.gather(fn.kid(0), &e, map[*term]bool{}, nil)
		for line := range strings.Lines(strings.TrimSuffix(output, "}")) {
			e.values = append(e.values, cellValue(strings.Trim(line, "/ \t\n")))
		}
		r.examples = append(r.examples, e)
	}
}

// lineCounter turns offsets, which must come in order, into lines.
func lineCounter(content string) func(offset int) int {
	line, counted := 1, 0
	return func(offset int) int {
		line, counted = line+strings.Count(content[counted:offset], "\n"), offset
		return line
	}
}
