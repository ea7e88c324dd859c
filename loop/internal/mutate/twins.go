package mutate

import (
	"bytes"
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// Twins are two versions of a file that hold the same code, of which Faulty
// runs the faulty part and Sound the sound one. A test of behaviour tells them
// apart. A test that reads the source sees both parts in each.
type Twins struct{ Faulty, Sound []byte }

// BranchTwins puts a function's sound and faulty bodies on the two sides of a
// constant condition. It returns false for an edit outside any function.
func BranchTwins(file *syntax.File, edit Edit) (Twins, bool) {
	functions := Functions(file)
	at := slices.IndexFunc(functions, func(f Function) bool { return f.Holds(edit.Offset) })
	if at < 0 {
		return Twins{}, false
	}
	function := functions[at]
	body := function.node.Child("body")
	if first := body.Part(0); file.Language == syntax.Python && isProse(first) && body.Part(1) != nil {
		function.Start = body.Part(1).Start
	}
	afterCall := false
	if first := body.Part(0); first.Is("explicit_constructor_invocation") { // It must stay first.
		function.Start, afterCall = first.End, true
	}
	if !function.Holds(edit.Offset) {
		return Twins{}, false
	}
	sound, faulty := string(file.Source[function.Start:function.End]), function.bodyWith(file.Source, edit)
	twin := func(condition string) []byte {
		var both string
		switch {
		case file.Language == syntax.Python:
			both = pythonBranches(file, function, condition, sound, faulty)
		case file.Language == syntax.Go:
			both = "{ if " + condition + " { " + goCopy(function, faulty) + " };" + sound[1:]
		case afterCall:
			both = " if (" + condition + ") {" + faulty + " else {" + sound + " }"
		case body.Is(blocks...):
			both = "{ if (" + condition + ") " + faulty + " else " + sound + " }"
		default:
			both = "(" + condition + " ? (" + faulty + ") : (" + sound + "))"
		}
		if file.Language == syntax.Rust { // Brackets there are a warning, which a crate may deny.
			both = strings.Replace(both, "("+condition+")", condition, 1)
		}
		return slices.Concat(file.Source[:function.Start], []byte(both), file.Source[function.End:])
	}
	return Twins{Faulty: twin("1 > 0"), Sound: twin("1 > 2")}, true
}

// goCopy is a statement that runs another body in place of a Go function's own.
func goCopy(function Function, body string) string {
	if results := function.node.Child("result"); results != nil {
		return "return func() " + results.Text() + " " + body + "()"
	}
	return "func() " + body + "(); return"
}

func pythonBranches(file *syntax.File, function Function, condition, sound, faulty string) string {
	source := file.Source
	head := source[bytes.LastIndexByte(source[:function.Start], '\n')+1 : function.Start]
	indent, opening := string(head[:len(head)-len(bytes.TrimLeft(head, " \t"))]), ""
	if len(indent) < len(head) { // The body is on the line of its def.
		indent += " "
		opening = "\n" + indent
	}
	inText := map[int]bool{}
	for _, text := range function.node.Find("string") {
		for line := text.Line + 1; line <= text.EndLine; line++ {
			inText[line] = true
		}
	}
	firstLine := 1 + bytes.Count(source[:function.Start], []byte("\n"))
	deeper := func(body string) string {
		lines := strings.Split(indent+body, "\n")
		for i, line := range lines {
			if rest := strings.TrimLeft(line, " \t"); !inText[firstLine+i] {
				lines[i] = line[:len(line)-len(rest)] + " " + rest
			}
		}
		return strings.Join(lines, "\n")
	}
	return opening + "if " + condition + ":\n" + deeper(faulty) + "\n" + indent + "else:\n" + deeper(sound)
}

// CommentTwins gives each of two versions of a file the other's differing lines,
// as comments. It serves where there is no function to branch in.
func CommentTwins(path string, sound, faulty []byte) Twins {
	prefix := "// "
	switch syntax.LanguageOf(path) {
	case "":
		return Twins{Faulty: faulty, Sound: sound}
	case syntax.Python:
		prefix = "# "
	}
	with := func(own, other []byte) []byte {
		if own == nil {
			return nil
		}
		has := map[string]bool{}
		for line := range bytes.Lines(own) {
			has[string(line)] = true
		}
		twin := append(slices.Clip(own), "\n"+prefix+"twin\n"...)
		for line := range bytes.Lines(other) {
			if !has[string(line)] {
				twin = append(append(twin, prefix...), line...)
			}
		}
		return twin
	}
	return Twins{Faulty: with(faulty, sound), Sound: with(sound, faulty)}
}
