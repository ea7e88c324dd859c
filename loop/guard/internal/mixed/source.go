package mixed

import (
	"bytes"
	"strconv"
	"strings"

	"truegreen/loop/internal/syntax"
)

// part is test code in a source file, or a doc comment that holds examples.
type part struct {
	// key names the item, or the item that is documented, within its file.
	key        string
	start, end int
	text       string
	doc        bool
	// prose is a doc comment without its examples.
	prose string
	// atoms are the tests, examples or helpers in it, free of layout.
	atoms []string
	// after is the key of what precedes test code, where it is put back.
	after string
	// twin is the same part in the other version, perhaps in another file.
	twin *part
}

func (p *part) meaning() string { return strings.Join(p.atoms, "\x00") }

// slot is where an item's doc comment stands, or would with this text after it.
type slot struct {
	start, end int
	after      string
}

// source is one version of a source file.
type source struct {
	text  []byte
	parts []*part
	slots map[string]slot
	// ends holds the offset after each item, by key.
	ends, repeats map[string]int
	// docs holds the keys of the items that have doctests.
	docs     map[string]bool
	examples []Example
	// broken is true for a syntax error, and unread for a file too large to parse.
	broken, unread bool
}

func read(file string, text []byte, facts Facts) *source {
	s := &source{text: text, slots: map[string]slot{}, ends: map[string]int{}, repeats: map[string]int{}, docs: map[string]bool{}}
	parsed := syntax.Parse(file, text)
	if parsed == nil {
		s.unread = true
		return s
	}
	s.broken = parsed.Broken
	switch parsed.Language {
	case syntax.Rust:
		rustReader{s, runsRustDoctests(file)}.container(parsed.Root, "", "")
	case syntax.Python:
		s.readPython(parsed.Root, facts)
	default:
		s.readVitest(parsed.Root)
	}
	return s
}

func (s *source) add(p *part) {
	p.text = string(s.text[p.start:p.end])
	s.parts = append(s.parts, p)
	s.docs[p.key] = s.docs[p.key] || p.doc
}

// unique returns key, or a variant of it that the file has not used yet.
func (s *source) unique(key string, end int) string {
	if s.repeats[key]++; s.repeats[key] > 1 {
		key += "#" + strconv.Itoa(s.repeats[key])
	}
	s.ends[key] = end
	return key
}

// tokens spells nodes without layout, comments or trailing commas.
func tokens(nodes ...*syntax.Node) string {
	var out strings.Builder
	for _, node := range nodes {
		node.Walk(func(n *syntax.Node) bool {
			whole := len(n.Children) == 0 || strings.Contains(n.Kind, "string")
			if whole && !n.IsComment() {
				out.WriteString(n.Text() + " ")
			}
			if n.Kind == "block" && n.Parent != nil && len(n.Children) > 0 && n.Children[0].Named {
				out.WriteString(strings.Repeat(">", len(n.Parts())) + " ") // Python's blocks have no braces.
			}
			return !whole && !n.IsComment()
		})
	}
	return strings.NewReplacer(", ) ", ") ", ", ] ", "] ", ", } ", "} ").Replace(out.String())
}

// indentAt returns the white space between the start of a line and offset.
func indentAt(text []byte, offset int) string {
	line := text[bytes.LastIndexByte(text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}
