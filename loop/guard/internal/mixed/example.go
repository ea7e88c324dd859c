package mixed

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// Example is one doctest: a Python prompt with its output, or a block of Rust.
type Example struct {
	// Owner names the item that is documented.
	Owner  string
	Prompt bool
	// Want is a prompt's output, or the words after a block's opening fence.
	Code, Want string
	Start, End int
}

// Examples lists the doctests in a source file or a document.
func Examples(file string, text []byte) []Example {
	facts := Facts{Doctests: true}
	switch {
	case IsDocument(file):
		prompts, _ := promptExamples(string(text), 0)
		blocks := fencedExamples(docLines(string(text), 0), false)
		return append(prompts, blocks...)
	case mayHoldParts(file, text, facts):
		return read(file, text, facts).examples
	}
	return nil
}

func (e Example) meaning() string {
	if e.Prompt {
		return e.Code + "\x00" + e.Want
	}
	var code []string
	for line := range strings.Lines(e.Code) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			code = append(code, line)
		}
	}
	return strings.Join(code, "\n") + "\x00" + e.Want
}

func meanings(examples []Example) string {
	var all strings.Builder
	for _, example := range examples {
		all.WriteString(example.meaning() + "\x01")
	}
	return all.String()
}

// addDoc records a doc comment as a part if it holds examples. They mean
// something else under other conditions, such as a cfg that is never true.
func (s *source) addDoc(p *part, examples []Example, conditions string) {
	for _, example := range examples {
		example.Owner = p.key
		s.examples = append(s.examples, example)
		p.atoms = append(p.atoms, example.meaning())
	}
	p.doc = true
	if len(p.atoms) > 0 {
		p.atoms[0] = conditions + p.atoms[0]
		s.add(p)
	}
}

// docLine is a line of Markdown, with the offsets of the source line that holds it.
type docLine struct {
	text       string
	start, end int
}

func docLines(text string, offset int) []docLine {
	var lines []docLine
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, "\r\n")
		lines = append(lines, docLine{bare, offset, offset + len(bare)})
		offset += len(line)
	}
	return lines
}

var (
	fence     = lazyregexp.New("^\\s*(`{3,}|~{3,})([^`]*)$")
	rustFence = lazyregexp.New(`^(rust|should_panic|no_run|compile_fail|test_harness|standalone_crate|edition\d+|E\d{4}|ignore-.*)$`)
	listItem  = lazyregexp.New(`^\s*([-*+]|\d+[.)]|\[.*\]:)\s`)
)

// fencedExamples finds the blocks that rustdoc compiles, the indented ones too if asked.
func fencedExamples(lines []docLine, indented bool) []Example {
	var examples []Example
	inList := false
	for i := 0; i < len(lines); i++ {
		first, opening := i, fence.FindStringSubmatch(lines[i].text)
		var words []string
		var body []docLine
		switch {
		case opening != nil:
			i++
			for i < len(lines)-1 && !strings.HasPrefix(strings.TrimSpace(lines[i].text), opening[1]) {
				i++
			}
			i = min(i, len(lines)-1)
			words, body = strings.FieldsFunc(opening[2], func(r rune) bool { return strings.ContainsRune(", \t", r) }), lines[first+1:max(i, first+1)]
		case indented && !inList && isIndented(lines[i]) && (i == 0 || strings.TrimSpace(lines[i-1].text) == ""):
			for i+1 < len(lines) && (isIndented(lines[i+1]) || strings.TrimSpace(lines[i+1].text) == "") {
				i++
			}
			body = lines[first : i+1]
		default:
			if text := lines[i].text; strings.TrimSpace(text) != "" {
				inList = listItem.MatchString(text) || inList && strings.HasPrefix(text, "  ")
			}
		}
		if len(body) == 0 || !compiled(words) {
			continue
		}
		example := Example{Start: lines[first].start, End: lines[i].end}
		example.Want = strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "rust" }), " ")
		var code strings.Builder
		for _, line := range body {
			code.WriteString(strings.TrimPrefix(strings.TrimSpace(line.text)+" ", "# ") + "\n") // Rustdoc runs the lines that it hides.
		}
		example.Code = code.String()
		examples = append(examples, example)
	}
	return examples
}

func isIndented(line docLine) bool {
	return strings.HasPrefix(line.text, "     ") && strings.TrimSpace(line.text) != ""
}

func compiled(words []string) bool {
	return !slices.Contains(words, "ignore") && (len(words) == 0 || slices.ContainsFunc(words, rustFence.MatchString))
}
