package mixed

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// Cargo runs the doctests of libraries only.
func runsRustDoctests(file string) bool {
	return path.Base(file) != "main.rs" && path.Base(file) != "build.rs" && !slices.Contains([]string{"bin", "examples", "benches"}, path.Base(path.Dir(file)))
}

type rustReader struct {
	*source
	doctests bool
}

// rustItem is an item with the attributes and doc comments above it.
type rustItem struct {
	node             *syntax.Node
	attributes, docs []*syntax.Node
	start            int
}

func rustItems(container *syntax.Node) (items []rustItem, inner rustItem) {
	next := rustItem{start: -1}
	for _, child := range container.Children {
		switch {
		case child.Child("inner") != nil:
			inner.docs = append(inner.docs, child)
		case child.Is("inner_attribute_item"):
			inner.attributes = append(inner.attributes, child)
		case !child.Named, child.IsComment() && child.Child("outer") == nil:
		default:
			if next.start < 0 {
				next.start = child.Start
			}
			if child.IsComment() {
				next.docs = append(next.docs, child)
			} else if child.Is("attribute_item") {
				next.attributes = append(next.attributes, child)
			} else {
				next.node = child
				items, next = append(items, next), rustItem{start: -1}
			}
		}
	}
	return items, inner
}

// container reads a file, a module, or the body of an impl, trait, type or macro.
func (r rustReader) container(node *syntax.Node, prefix, conditions string) {
	items, inner := rustItems(node)
	if node.Parent == nil && slices.ContainsFunc(inner.attributes, onlyInTests) {
		r.add(&part{key: "file", end: node.End, atoms: []string{tokens(node)}})
		return
	}
	conditions += inner.conditions()
	if node.Parent == nil || len(inner.docs) > 0 {
		r.docComment(prefix+"!", inner, conditions)
	}
	previous, testMacros := "", map[string]bool{}
	for _, item := range items {
		if len(item.node.Children) == 0 && len(item.docs) == 0 {
			continue
		}
		key := r.unique(prefix+item.name(), item.node.End)
		if node.Is("source_file", "declaration_list") && (item.isTest() || item.makesTests(testMacros)) {
			r.add(&part{key: key, after: previous, start: item.start, end: item.node.End, atoms: item.atoms(conditions)})
			continue
		}
		previous = key
		r.docComment(key, item, conditions)
		for _, child := range item.node.Parts() {
			if child.Is("declaration_list", "field_declaration_list", "enum_variant_list") {
				r.container(child, key+"::", conditions+item.conditions())
			} else if child.Is("macro_rule", "token_tree") {
				r.macroDocs(child, key)
			}
		}
	}
	for _, attribute := range inner.attributes {
		if text := tokens(attribute); r.doctests && (strings.Contains(text, "include_str !") || strings.Contains(text, "doc ( test")) {
			r.add(&part{key: r.unique(prefix+"include", attribute.End), start: attribute.Start, end: attribute.End, atoms: []string{tokens(attribute)}})
		}
	}
}

// macroDocs finds doc comments among a macro's tokens, where items have no names.
func (r rustReader) macroDocs(node *syntax.Node, key string) {
	for _, tree := range node.Find("token_tree", "token_repetition") {
		items, _ := rustItems(tree)
		for _, item := range items {
			if len(item.docs) > 0 {
				r.docComment(r.unique(key+"::"+item.node.Text(), item.node.End), item, "")
			}
		}
	}
}

func (i rustItem) name() string {
	switch name := i.node.Child("name"); {
	case name != nil:
		return i.node.Kind + " " + name.Text()
	case i.node.Is("impl_item"):
		return "impl " + i.node.Child("trait").Text() + " " + i.node.Child("type").Text()
	case i.node.Is("use_declaration"):
		return tokens(i.node)
	}
	return i.node.Kind
}

var testAttribute = lazyregexp.New(`(^|::)(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)$`)

// RustAttributeName returns the cfg of #[cfg(test)].
func RustAttributeName(attribute *syntax.Node) string { return attribute.Part(0).Part(0).Text() }

// IsRustTestAttribute reports whether an attribute makes its function a test.
func IsRustTestAttribute(attribute *syntax.Node) bool {
	if name := RustAttributeName(attribute); name != "cfg_attr" {
		return testAttribute.MatchString(name)
	}
	return strings.Contains(tokens(attribute), ", test ) ]")
}

// makesTests reports whether an item is a private macro that writes tests, or a
// call of one. It adds the name of the first kind to macros.
func (i rustItem) makesTests(macros map[string]bool) bool {
	node := i.node
	if node.Is("expression_statement") {
		node = node.Part(0)
	}
	if !node.Is("macro_definition", "macro_invocation") || strings.Contains(tokens(i.attributes...), "macro_export") {
		return false
	}
	if node.Is("macro_invocation") && macros[node.Child("macro").Text()] {
		return true
	}
	// A macro that writes product code as well has other items, most often public ones.
	text := tokens(node)
	writes := strings.Contains(text, "# [ test ]") && !strings.Contains(text, " pub ") && !strings.Contains(text, " impl ")
	macros[node.Child("name").Text()] = writes
	return writes
}

func (i rustItem) isTest() bool {
	attributes := i.attributes
	if body := i.node.Child("body"); i.node.Is("mod_item") && body != nil {
		_, inner := rustItems(body)
		attributes = slices.Concat(attributes, inner.attributes)
	}
	return slices.ContainsFunc(attributes, onlyInTests) || slices.ContainsFunc(attributes, IsRustTestAttribute)
}

// onlyInTests reports whether a cfg attribute is false in every build but a test's.
func onlyInTests(attribute *syntax.Node) bool {
	return RustAttributeName(attribute) == "cfg" && needsTest(attribute.Part(0).Child("arguments"), "all")
}

func needsTest(list *syntax.Node, combinator string) bool {
	terms, needing := 0, 0
	parts := list.Parts()
	for i, term := range parts {
		if !term.Is("identifier") {
			continue
		}
		terms++
		nested := i+1 < len(parts) && parts[i+1].Is("token_tree")
		if term.Text() == "test" || term.Text() == "doctest" || nested && needsTest(parts[i+1], term.Text()) {
			needing++
		}
	}
	return combinator == "all" && needing > 0 || combinator == "any" && needing > 0 && needing == terms
}

func (i rustItem) conditions() string {
	var text string
	for _, attribute := range i.attributes {
		if RustAttributeName(attribute) == "cfg" {
			text += tokens(attribute.Part(0))
		}
	}
	return text
}

// atoms takes a plain test module apart, so that its tests can follow their
// code into other modules.
func (i rustItem) atoms(conditions string) []string {
	body := i.node.Child("body")
	if !i.node.Is("mod_item") || body == nil || tokens(i.attributes...) != "# [ cfg ( test ) ] " {
		return []string{conditions + tokens(i.attributes...) + tokens(i.node)}
	}
	items, inner := rustItems(body)
	var atoms []string
	for _, item := range items {
		if atom := tokens(item.attributes...) + tokens(item.node); atom != "use super :: * ; " {
			atoms = append(atoms, conditions+tokens(inner.attributes...)+atom)
		}
	}
	return atoms
}

func (r rustReader) docComment(key string, item rustItem, conditions string) {
	if !r.doctests {
		return
	}
	if len(item.docs) == 0 {
		r.slots[key] = slot{start: item.start, end: item.start, after: "\n" + indentAt(r.text, item.start)}
		return
	}
	var lines []docLine
	for _, comment := range item.docs {
		doc := comment.Child("doc")
		if comment.Is("line_comment") {
			end := comment.Start + len(strings.TrimRight(comment.Text(), "\r\n"))
			lines = append(lines, docLine{strings.TrimRight(doc.Text(), "\r\n"), comment.Start, end})
		} else if doc != nil {
			for _, line := range docLines(doc.Text(), doc.Start) {
				line.text = strings.TrimPrefix(strings.TrimSpace(line.text), "*")
				lines = append(lines, line)
			}
		}
	}
	first, last := item.docs[0], item.docs[len(item.docs)-1]
	p := &part{key: key, start: first.Start, end: last.Start + len(strings.TrimRight(last.Text(), "\r\n"))}
	r.slots[key] = slot{start: p.start, end: p.end}
	examples := fencedExamples(lines, true)
	var cuts []splice
	for _, example := range examples {
		lineStart := len(strings.TrimRight(string(r.text[p.start:example.Start]), " \t\r\n"))
		cuts = append(cuts, splice{start: lineStart, end: example.End - p.start})
	}
	p.prose = string(apply(r.text[p.start:p.end], cuts))
	for _, attribute := range item.attributes { // It can add a line in the middle of an example.
		if text := tokens(attribute); strings.Contains(text, " doc = ") {
			conditions += text
		}
	}
	r.addDoc(p, examples, conditions)
}

// TestModules lists the modules that a Rust file declares, by name or by their
// path attribute, and whether each is compiled for tests alone.
func TestModules(file string, text []byte) map[string]bool {
	modules := map[string]bool{}
	parsed := syntax.Parse(file, text)
	if parsed == nil {
		return modules
	}
	items, inner := rustItems(parsed.Root)
	wholeFile := slices.ContainsFunc(inner.attributes, onlyInTests)
	for _, item := range items {
		if !item.node.Is("mod_item") {
			continue
		}
		name := item.node.Child("name").Text()
		for _, attribute := range item.attributes {
			if RustAttributeName(attribute) == "path" {
				name = strings.Trim(attribute.Part(0).Child("value").Text(), `"`)
			}
		}
		earlier, twice := modules[name]
		modules[name] = (item.isTest() || wholeFile) && (!twice || earlier)
	}
	return modules
}
