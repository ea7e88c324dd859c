// Package outline reads configuration files of many formats into one kind of
// tree, whose entries remember where they stand in the source.
package outline

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
)

// maxBytes is the size of the largest file that is read.
const maxBytes = 4 << 20

// maxDepth bounds recursion on hostile input.
const maxDepth = 128

// Entry is a key with its value, a section, a list item or a statement.
type Entry struct {
	// Name is the entry's key, in several steps if it is dotted. List items have none.
	Name []string
	// ID tells the entry from its siblings, in any version of the file.
	ID string
	// Value is the meaning of an entry without children, free of layout.
	Value string
	// Start and End are byte offsets. Open is where the children begin, if Nested.
	Start, Open, End int
	Nested           bool
	// Commas is true if the children are separated by commas.
	Commas   bool
	Children []*Entry

	byID map[string]*Entry
}

// Parse returns nil for a file that is malformed, too large or of an unknown format.
func Parse(file string, source []byte) *Entry {
	if len(source) > maxBytes {
		return nil
	}
	if bytes.HasPrefix(source, []byte("\ufeff")) {
		source = append([]byte("   "), source[3:]...)
	}
	root := parserFor(path.Base(file))(source)
	if root != nil {
		root.number()
	}
	return root
}

func parserFor(name string) func([]byte) *Entry {
	switch ext := path.Ext(name); {
	case ext == ".json", ext == ".jsonc", name == ".babelrc", name == ".swcrc", name == ".nycrc", name == ".c8rc":
		return parseJSON
	case ext == ".toml":
		return parseTOML
	case ext == ".xml":
		return parseXML
	case ext == ".ini", ext == ".cfg", ext == ".properties", ext == ".yml", ext == ".yaml", name == ".npmrc", name == ".coveragerc", name == ".taprc":
		return parseINI
	case IsRequirements(name):
		return parseRequirements
	case ext == ".gradle", ext == ".kts":
		return func(source []byte) *Entry { return parseStatements(source, '{') }
	case name == "go.mod", name == "go.work":
		return func(source []byte) *Entry { return parseStatements(source, '(') }
	}
	return func([]byte) *Entry { return nil }
}

func newRoot(source []byte) *Entry { return &Entry{End: len(source), Nested: true} }

// number gives each entry an ID, which counts repeats of one name.
func (e *Entry) number() {
	seen := map[string]int{}
	for _, child := range e.Children {
		child.number()
		id := child.ID
		if id == "" {
			id = strings.Join(child.Name, ".")
		}
		if id == "" && !child.Nested {
			id = child.Value
		}
		child.ID = fmt.Sprint(id, "#", seen[id])
		seen[id]++
		if e.byID == nil {
			e.byID = make(map[string]*Entry, len(e.Children))
		}
		e.byID[child.ID] = child
	}
}

// Get returns the last child with the given name, as most readers do, or nil.
func (e *Entry) Get(name string) *Entry {
	var found *Entry
	for _, child := range e.Items() {
		if strings.Join(child.Name, ".") == name {
			found = child
		}
	}
	return found
}

// ByID returns the child with the given ID, or nil.
func (e *Entry) ByID(id string) *Entry {
	if e == nil {
		return nil
	}
	return e.byID[id]
}

// Items returns the children of an entry, which may be nil.
func (e *Entry) Items() []*Entry {
	if e == nil {
		return nil
	}
	return e.Children
}

// Meaning is equal for two entries that differ only in layout and comments.
func (e *Entry) Meaning() string {
	if e == nil {
		return ""
	}
	if !e.Nested {
		return e.Value
	}
	parts := make([]string, len(e.Children))
	for i, child := range e.Children {
		parts[i] = strings.Join(child.Name, ".") + "=" + child.Meaning()
	}
	return "{" + strings.Join(parts, "\n") + "}"
}

// Leaves visits each entry without children, with the names that lead to it.
func (e *Entry) Leaves(visit func(names []string, leaf *Entry)) { e.leaves(nil, visit) }

func (e *Entry) leaves(above []string, visit func([]string, *Entry)) {
	for _, child := range e.Items() {
		names := append(slices.Clip(above), child.Name...)
		if child.Nested {
			child.leaves(names, visit)
		} else {
			visit(names, child)
		}
	}
}
