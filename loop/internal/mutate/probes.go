package mutate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"truegreen/loop/internal/syntax"
)

// Stretch is a run of a file's bytes.
type Stretch struct{ Start, End int }

// Probed rewrites a JavaScript, Python, Java or Rust file so that each statement
// of a function tells when it first runs: it makes the folder marks+N, where N
// is its place in the list returned. That needs no plug-in, and outlasts
// transpilers, sandboxes and subprocesses. Serial tells the project's files apart.
func Probed(file *syntax.File, marks string, serial int) ([]byte, []Stretch) {
	p := &prober{file: file, marks: marks, name: "truegreenReach" + strconv.Itoa(serial)}
	for _, function := range Functions(file) {
		function.node.Walk(p.visit)
	}
	if len(p.stretches) > 0 {
		p.declare()
	}
	slices.SortStableFunc(p.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var probed []byte
	copied := 0
	for _, in := range p.insertions {
		probed, copied = append(append(probed, file.Source[copied:in.at]...), in.text...), in.at
	}
	return append(probed, file.Source[copied:]...), p.stretches
}

type insertion struct {
	at   int
	text string
}

type prober struct {
	file        *syntax.File
	marks, name string
	insertions  []insertion
	stretches   []Stretch
}

func (p *prober) insert(at int, text string) {
	p.insertions = append(p.insertions, insertion{at, text})
}

func (p *prober) visit(node *syntax.Node) bool {
	parent := node.Parent
	switch {
	case !node.Named || node.IsComment(), node.Is("const_item", "static_item", "const_block"), node.Is("function_item") && isConstFunction(node):
		return false
	case parent.Is(blocks...) && node.Field != "value" && takesProbe(node):
		p.before(node)
	case node.Is(blocks...) || p.file.Language == syntax.Python:
	case parent.Is("arrow_function") && node.Field == "body":
		p.insert(node.Start, "("+strings.TrimSuffix(p.probe(node), ";")+", ")
		p.insert(node.End, ")")
	case parent.Is("match_arm") && node.Field == "value",
		strings.HasSuffix(node.Kind, "_statement") && (parent.Is("if_statement", "else_clause") || parent.Is(loops...) && node.Field == "body"):
		p.insert(node.Start, "{ "+p.probe(node)+" ")
		p.insert(node.End, " }")
	}
	return true
}

func isConstFunction(function *syntax.Node) bool {
	return slices.ContainsFunc(function.Parts(), func(part *syntax.Node) bool {
		return part.Is("function_modifiers") && strings.Contains(part.Text(), "const")
	})
}

// takesProbe is false for what must come first in its block, or stay beside what is before it.
func takesProbe(statement *syntax.Node) bool {
	siblings := statement.Parent.Parts()
	place := slices.Index(siblings, statement)
	return !isProse(statement) && (place == 0 || !siblings[place-1].Is("attribute_item")) &&
		!statement.Is("explicit_constructor_invocation", "switch_label", "attribute_item", "inner_attribute_item", "label", "case_clause", "empty_statement")
}

// isProse reports whether a statement is a docstring or a directive.
func isProse(statement *syntax.Node) bool {
	return statement.Is("expression_statement") && statement.Part(0).Is("string", "concatenated_string")
}

func (p *prober) before(statement *syntax.Node) {
	source, gap := p.file.Source, " "
	if indent := source[bytes.LastIndexByte(source[:statement.Start], '\n')+1 : statement.Start]; p.file.Language == syntax.Python && len(bytes.TrimSpace(indent)) == 0 {
		gap = "\n" + string(indent)
	}
	p.insert(statement.Start, p.probe(statement)+gap)
}

func (p *prober) probe(node *syntax.Node) string {
	number := len(p.stretches)
	p.stretches = append(p.stretches, Stretch{node.Start, node.End})
	switch p.file.Language {
	case syntax.Rust:
		return fmt.Sprintf("{ extern crate std as truegreen_std; static SEEN: truegreen_std::sync::Once = truegreen_std::sync::Once::new(); "+
			"SEEN.call_once(|| { let _ = truegreen_std::fs::create_dir(%q); }); }", p.marks+strconv.Itoa(number))
	case syntax.Java:
		return fmt.Sprintf("%s.mark(%d);", p.name, number)
	case syntax.Python:
		return fmt.Sprintf("_%s(%d);", p.name, number)
	}
	return fmt.Sprintf("%s(%d);", p.name, number)
}

const (
	javaMarker = `
final class %[1]s {
  private %[1]s() {}
  private static final boolean[] SEEN = new boolean[%[3]d];
  static void mark(int n) { if (!SEEN[n]) { SEEN[n] = true; new java.io.File(%[2]q + n).mkdir(); } }
}
`
	jsMarker = `
function %[1]s(n) {
  if (%[1]s[n]) return;
  %[1]s[n] = true;
  try { (process.getBuiltinModule ? process.getBuiltinModule("fs") : require("fs")).mkdirSync(%[2]q + n); } catch (_) {}
}
`
	pythonMarker = `def _%[1]s(n, seen=set(), mkdir=__import__("os").mkdir):
    if n not in seen:
        seen.add(n)
        try:
            mkdir(%[2]q + "%%d" %% n)
        except OSError:
            pass
`
)

// declare adds what the probes call.
func (p *prober) declare() {
	source, top := p.file.Source, p.file.Root.Parts()
	switch p.file.Language {
	case syntax.Java:
		p.insert(len(source), fmt.Sprintf(javaMarker, p.name, p.marks, len(p.stretches)))
	case syntax.JS:
		first := top[slices.IndexFunc(top, func(n *syntax.Node) bool { return !n.Is("hash_bang_line") })]
		p.insertions = slices.Insert(p.insertions, 0, insertion{first.Start, "// @ts-nocheck\n"})
		p.insert(len(source), fmt.Sprintf(jsMarker, p.name, p.marks))
	case syntax.Python:
		first := top[slices.IndexFunc(top, func(n *syntax.Node) bool { return !isProse(n) && !n.Is("future_import_statement") })]
		p.insert(first.Start, fmt.Sprintf(pythonMarker, p.name, p.marks))
	default:
	}
}
