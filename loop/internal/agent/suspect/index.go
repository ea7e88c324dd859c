package suspect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// maxIndexBytes bounds the source that is read, nearest to the failures first.
const maxIndexBytes = 16 << 20

// index is what is kept of the project's source. Trees are too large to keep.
type index struct {
	files  []*source
	byPath map[string]*source
	// byName leads from a name to what it may mean; byOwner from a type to its members.
	byName, byOwner map[string][]*unit
	// byWord leads from a word to the product's units with it in their names.
	byWord map[string][]*unit
	// tree changes with the content of any indexed file.
	tree string
}

type source struct {
	path     string
	language syntax.Language
	content  []byte
	lines    []string
	editable bool
	units    []*unit
	// rest stands for the code outside the units.
	rest *unit
	// ends gives the last line of the longest construct that starts on a line.
	ends map[int]int
}

// unit is a function, or a constant or variable outside any function.
type unit struct {
	file        *source
	name, owner string
	first, last int
	isTest      bool
	mentions    []string
	// isValue marks a constant or a variable, and uses lists the lines that name one.
	isValue bool
	uses    []use
}

type use struct {
	file *source
	line int
}

var (
	generated = lazyregexp.New(`(?m)^\W+(Code generated .* DO NOT EDIT|@generated)`)
	foreign   = lazyregexp.New(`(^|/)(vendor|node_modules|third_party|testdata)/|\.(min\.js|d\.ts)$`)
	named     = []string{
		"function_declaration", "generator_function_declaration", "method_declaration", "constructor_declaration",
		"function_definition", "method_definition", "function_item", "const_item", "static_item", "enum_constant",
		"const_spec", "var_spec", "variable_declarator", "field_definition", "public_field_definition",
		"assignment", "assignment_expression",
	}
	owners = []string{"class_declaration", "class_definition", "class", "enum_declaration", "record_declaration", "impl_item"}
)

func newIndex(ctx context.Context, project Project, failing []result.Case) *index {
	x := &index{byPath: map[string]*source{}, byName: map[string][]*unit{}, byOwner: map[string][]*unit{}, byWord: map[string][]*unit{}}
	hash, room := sha256.New(), int64(maxIndexBytes)
	for _, file := range nearestFirst(project.Files, failing) {
		info, err := project.Root.Lstat(file)
		if err != nil || !info.Mode().IsRegular() || info.Size() > min(room, syntax.MaxBytes) || ctx.Err() != nil {
			continue
		}
		content, err := project.Root.ReadFile(file)
		if parsed := syntax.Parse(file, content); err == nil && parsed != nil {
			room -= info.Size()
			x.add(parsed, !project.Protected(file))
		}
	}
	for _, file := range project.Files {
		if s := x.byPath[file]; s != nil {
			hash.Write(fmt.Appendf(nil, "%q %x", file, sha256.Sum256(s.content)))
		}
	}
	x.tree = string(hash.Sum(nil))
	x.findUses()
	return x
}

func nearestFirst(files []string, failing []result.Case) []string {
	near := map[string]bool{}
	for _, c := range failing {
		for dir := path.Dir(c.File); dir != "." && dir != "/"; dir = path.Dir(dir) {
			near[dir] = true
		}
	}
	shared := map[string]int{}
	var sources []string
	for _, file := range files {
		if syntax.LanguageOf(file) != "" && !foreign.MatchString(file) {
			sources = append(sources, file)
			for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
				if near[dir] {
					shared[file]++
				}
			}
		}
	}
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(shared[b], shared[a]) })
	return sources
}

func (x *index) add(parsed *syntax.File, product bool) {
	s := &source{
		path: parsed.Path, language: parsed.Language, content: parsed.Source, ends: map[int]int{},
		lines:    strings.Split(string(parsed.Source), "\n"),
		editable: product && !generated.Match(parsed.Source[:min(len(parsed.Source), 2048)]),
	}
	s.rest = &unit{file: s}
	x.files, x.byPath[s.path] = append(x.files, s), s
	parsed.Root.Walk(func(node *syntax.Node) bool {
		if node.Parent != nil && !node.Is("block") && node.EndLine > max(node.Line, s.ends[node.Line]) {
			s.ends[node.Line] = node.EndLine
		}
		return true
	})
	parsed.Root.Walk(func(node *syntax.Node) bool {
		u := unitOf(node)
		if u == nil {
			return true
		}
		u.file, u.isTest = s, !product || inTestPart(node)
		s.units = append(s.units, u)
		x.byName[u.name] = append(x.byName[u.name], u)
		for w := range wordsOf(u.name, emptyWords) {
			if !u.isTest {
				x.byWord[w] = append(x.byWord[w], u)
			}
		}
		if u.owner != "" {
			x.byOwner[u.owner] = append(x.byOwner[u.owner], u)
		}
		return false
	})
}

func unitOf(node *syntax.Node) *unit {
	if !node.Is(named...) {
		return nil
	}
	names := identifiers(cmp.Or(node.Child("name"), node.Child("left"), node.Child("property")).Text())
	// What module.exports = {...} or an import defines goes by the names inside it.
	if len(names) == 0 || names[len(names)-1] == "exports" || strings.HasPrefix(node.Child("value").Text(), "require(") {
		return nil
	}
	u := &unit{name: names[len(names)-1], first: node.Line, last: node.EndLine}
	u.isValue = node.Child("body") == nil && cmp.Or(node.Child("value"), node.Child("right")).Child("body") == nil
	owner := node.Ancestor(owners...)
	if names := identifiers(cmp.Or(owner.Child("name"), owner.Child("type"), node.Child("receiver").Part(0).Child("type")).Text()); len(names) > 0 {
		u.owner = names[0]
	}
	var words []string
	node.Walk(func(n *syntax.Node) bool {
		if strings.HasSuffix(n.Kind, "identifier") && len(n.Children) == 0 && n.Field != "receiver" {
			words = append(words, n.Text())
		}
		return n.Field != "receiver"
	})
	slices.Sort(words)
	u.mentions = slices.Compact(words)
	return u
}

func inTestPart(node *syntax.Node) bool {
	return node != nil && (mutate.IsTestPart(node) || inTestPart(node.Parent))
}

// unitAt returns the unit that holds a line.
func (s *source) unitAt(line int) *unit {
	at, _ := slices.BinarySearchFunc(s.units, line, func(u *unit, line int) int { return u.last - line })
	if at < len(s.units) && s.units[at].first <= line {
		return s.units[at]
	}
	return s.rest
}

// text returns the lines from first to last, as far as they exist.
func (s *source) text(first, last int) string {
	last = max(min(last, len(s.lines)), 0)
	return strings.Join(s.lines[min(max(first-1, 0), last):last], "\n")
}
