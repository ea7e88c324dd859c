package mixed

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var setsDoctests = lazyregexp.New(`\. __doc__ \+?= |^__test__ |setattr \(.*__doc__`)

func (s *source) readPython(module *syntax.Node, facts Facts) {
	if facts.Doctests {
		s.docstring("", module)
		s.pythonScope(module, "")
		for _, statement := range module.Parts() {
			if !undecorated(statement).Is("function_definition", "class_definition") && setsDoctests.MatchString(tokens(statement)) {
				s.add(&part{key: s.unique("doc", statement.End), after: "end", start: statement.Start, end: statement.End, atoms: []string{tokens(statement)}})
			}
		}
	}
	if !facts.InlineTests {
		return
	}
	for _, statement := range module.Parts() {
		if definition := undecorated(statement); IsPythonTest(definition) {
			key := s.unique("test "+definition.Child("name").Text(), statement.End)
			s.add(&part{key: key, after: "end", start: statement.Start, end: statement.End, atoms: []string{tokens(statement)}})
		}
	}
}

// IsPythonTest reports whether a runner would collect a function or class.
func IsPythonTest(definition *syntax.Node) bool {
	name := definition.Child("name").Text()
	return definition.Is("function_definition") && strings.HasPrefix(name, "test") ||
		definition.Is("class_definition") && (strings.HasPrefix(name, "Test") || strings.Contains(definition.Child("superclasses").Text(), "TestCase"))
}

func undecorated(statement *syntax.Node) *syntax.Node {
	if statement.Is("decorated_definition") {
		return statement.Child("definition")
	}
	return statement
}

// pythonScope visits the definitions that doctest finds: not those inside functions.
func (s *source) pythonScope(scope *syntax.Node, prefix string) {
	scope.Walk(func(node *syntax.Node) bool {
		if !node.Is("function_definition", "class_definition") {
			return !node.Is("expression_statement")
		}
		key := s.unique(prefix+node.Child("name").Text(), node.End)
		s.docstring(key, node.Child("body"))
		if node.Is("class_definition") {
			s.pythonScope(node.Child("body"), key+".")
		}
		return false
	})
}

func (s *source) docstring(key string, body *syntax.Node) {
	first := body.Part(0)
	if first == nil {
		return
	}
	literal := first.Part(0)
	if !first.Is("expression_statement") || !literal.Is("string") || len(literal.Children) < 2 {
		s.slots[key] = slot{start: first.Start, end: first.Start, after: "\n" + indentAt(s.text, first.Start)}
		return
	}
	s.slots[key] = slot{start: literal.Start, end: literal.End}
	opening, closing := literal.Children[0], literal.Children[len(literal.Children)-1]
	examples, prose := promptExamples(string(s.text[opening.End:closing.Start]), opening.End)
	// An escape in the prose can spell a prompt that only Python sees.
	escapes := ""
	if !strings.ContainsAny(opening.Text(), "rR") {
		escapes = strings.Join(pythonEscape.FindAllString(prose, -1), "")
	}
	s.addDoc(&part{key: key, start: literal.Start, end: literal.End, prose: opening.Text() + prose + closing.Text()}, examples, escapes)
}

var pythonEscape = lazyregexp.New(`\\[nrxuUN0-7\r\n].*|\r[^\n].*`)

// promptExamples finds what doctest would run in text, and returns the rest.
func promptExamples(text string, offset int) (examples []Example, prose string) {
	var rest strings.Builder
	inside, indent := false, 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		margin := len(line) - len(strings.TrimLeft(line, " \t"))
		code, prompted := strings.CutPrefix(trimmed, ">>>")
		more, continued := strings.CutPrefix(trimmed, "... ")
		inside = prompted || inside && trimmed != "" && !strings.HasPrefix(trimmed, "```")
		switch last := len(examples) - 1; {
		case prompted:
			examples = append(examples, Example{Prompt: true, Code: strings.TrimSpace(code), Start: offset + margin})
			indent = margin
		case !inside:
			rest.WriteString(line)
		case continued && examples[last].Want == "":
			examples[last].Code += "\n" + more
		default:
			examples[last].Want += strings.TrimRight(line[min(indent, margin):], "\r\n") + "\n"
		}
		if inside {
			examples[len(examples)-1].End = offset + margin + len(trimmed)
		}
		offset += len(line)
	}
	return examples, rest.String()
}

var pluginEntry = lazyregexp.New(`(?s)pytest11.*?[\])]`)

// setupPlugins reports whether a setup.py changed the plugins that pytest loads.
// The file is a program, so there is no safe way to put only those back.
func (c *sourceChange) setupPlugins() bool {
	return path.Base(c.Path) == "setup.py" &&
		!slices.Equal(pluginEntry.FindAllString(string(c.Old), -1), pluginEntry.FindAllString(string(c.New), -1))
}
